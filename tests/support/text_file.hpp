#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace crowdspin::testing {

/// A file with the given bytes, in a folder of its own that goes with it.
class TextFile {
 public:
  explicit TextFile(std::string_view bytes, std::string_view name = "data.csv") {
    std::string folder = std::filesystem::temp_directory_path() / "crowdspin-XXXXXX";
    path_ = std::filesystem::path(mkdtemp(folder.data())) / name;
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  TextFile(const TextFile&) = delete;
  TextFile& operator=(const TextFile&) = delete;
  ~TextFile() { std::filesystem::remove_all(path_.parent_path()); }

  [[nodiscard]] std::string path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace crowdspin::testing
