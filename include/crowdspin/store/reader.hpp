#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crowdspin/core/archive.hpp"
#include "crowdspin/tasks/array.hpp"

namespace crowdspin::store {

/// `FILE.h5:/path`, taken apart. `dataset` is empty for anything else, such as an existing file.
struct Location {
  std::string file;
  std::string dataset;
};
Location locate(const std::string& text);

bool is_hdf5_file(const std::string& file);
std::string hdf5_version();

/// Reads any HDF5 file. Whatever is missing, of the wrong type or too large is an InputError.
class Reader {
 public:
  explicit Reader(std::string file);
  ~Reader();

  /// Whether there is a dataset or a group at `path`.
  [[nodiscard]] bool has(const std::string& path) const;
  /// Of a dataset; empty for a scalar.
  [[nodiscard]] tasks::Shape shape(const std::string& path) const;
  [[nodiscard]] bool holds_text(const std::string& path) const;

  // Flattened in row-major order.
  [[nodiscard]] std::vector<double> numbers(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> texts(const std::string& path) const;
  [[nodiscard]] Bytes bytes(const std::string& path) const;

  /// A numeric attribute, if the object has one of that name.
  [[nodiscard]] std::optional<double> attribute(const std::string& path,
                                                const std::string& name) const;

 private:
  struct File;
  std::unique_ptr<File> file_;
};

}  // namespace crowdspin::store
