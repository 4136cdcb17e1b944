#pragma once

#include <map>
#include <string>
#include <vector>

#include "crowdspin/tasks/array.hpp"
#include "crowdspin/tasks/catalogue.hpp"

namespace crowdspin::tasks {

/// The unit of /series/start if the times are dates.
inline constexpr std::string_view date_unit = "s since 1970-01-01 UTC";

/// What a study found, as datasets and attributes under paths such as "/bands/p_value".
class Results {
 public:
  using Attributes = std::map<std::string, Array>;

  Results() = default;
  /// From what `datasets` and `attributes` gave.
  Results(std::map<std::string, Array> datasets, std::map<std::string, Attributes> attributes)
      : datasets_(std::move(datasets)), attributes_(std::move(attributes)) {}

  /// Stores the declaration too, as the attributes unit, axes, drift and description.
  void put(const Dataset& dataset, Array values);
  /// An attribute of a dataset, of a group, or of "/".
  void annotate(const std::string& path, const std::string& name, Array value);
  /// Gives each group the coordinates of all its datasets' axes, as the datasets GROUP/AXIS.
  void add_coordinates(const std::vector<Axis>& axes);

  [[nodiscard]] bool has(const std::string& path) const { return datasets_.contains(path); }
  /// Refuses a path that it does not have.
  [[nodiscard]] const Array& at(const std::string& path) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& path) const {
    return at(path).numbers();
  }
  [[nodiscard]] double number(const std::string& path) const { return numbers(path).at(0); }
  [[nodiscard]] std::vector<std::string> texts(const std::string& path) const {
    return at(path).texts();
  }
  [[nodiscard]] std::string text(const std::string& path) const { return texts(path).at(0); }
  /// The paths of the coordinates of each of a dataset's axes.
  [[nodiscard]] std::vector<std::string> coordinate_paths(const std::string& path) const;

  [[nodiscard]] const std::map<std::string, Array>& datasets() const { return datasets_; }
  [[nodiscard]] const std::map<std::string, Attributes>& attributes() const { return attributes_; }

  std::string summary;  ///< The findings, in lines of plain words.

 private:
  [[nodiscard]] std::string unit_of(const std::string& path) const;
  void put_coordinates(const std::string& path, const Axis& axis, std::size_t length);
  void put_times(Dataset dataset, double stride, std::size_t length);

  std::map<std::string, Array> datasets_;
  std::map<std::string, Attributes> attributes_;
};

}  // namespace crowdspin::tasks
