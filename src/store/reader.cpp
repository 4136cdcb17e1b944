#include "crowdspin/store/reader.hpp"

#include <cstring>
#include <filesystem>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/memory.hpp"
#include "crowdspin/core/text.hpp"
#include "store/hdf5.hpp"

namespace crowdspin::store {
namespace {

/// With a driver of its own, this does not clash with h5py's having the file open under locks.
hid_t open_to_read(const std::string& file) {
  const Handle access = file_access();
  checked(H5Pset_fapl_stdio(access));
  return H5Fopen(file.c_str(), H5F_ACC_RDONLY, access);
}

}  // namespace

Location locate(const std::string& text) {
  const std::size_t colon = text.rfind(":/");
  std::error_code ignored;
  if (colon == text.npos || std::filesystem::exists(text, ignored)) return {text, ""};
  return {text.substr(0, colon), text.substr(colon + 1)};
}

bool is_hdf5_file(const std::string& file) {
  const auto lock = lock_hdf5();
  const hid_t id = open_to_read(file);
  return id >= 0 && H5Fclose(id) >= 0;
}

std::string hdf5_version() {
  return fmt::format("{}.{}.{}", H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE);
}

struct Reader::File {
  std::unique_lock<std::recursive_mutex> lock;
  std::string name;
  Handle handle;

  [[nodiscard]] std::vector<std::string> dataset_paths() const {
    std::vector<std::string> paths;
    const auto collect = [](hid_t group, const char* path, const H5L_info_t*, void* list) {
      if (const hid_t id = H5Dopen2(group, path, H5P_DEFAULT); id >= 0 && H5Dclose(id) >= 0) {
        static_cast<std::vector<std::string>*>(list)->push_back(std::string("/") + path);
      }
      return herr_t{0};
    };
    H5Lvisit(handle, H5_INDEX_NAME, H5_ITER_INC, collect, &paths);
    std::erase_if(paths, [](const std::string& path) { return path.starts_with("/provenance/"); });
    return paths;
  }

  [[nodiscard]] Handle dataset(const std::string& path) const {
    const hid_t id = H5Dopen2(handle, path.c_str(), H5P_DEFAULT);
    if (id >= 0) return Handle(id);
    const std::vector<std::string> paths = dataset_paths();
    throw InputError("{} has no dataset {}.{} It has {}.", name, quote(path),
                     suggestion(path, paths), paths.empty() ? "none" : list_names(paths));
  }

  /// All elements of a dataset as `type`, which takes `per_element` of T.
  template <class T>
  std::vector<T> read(const std::string& path, hid_t type, std::size_t per_element = 1) const {
    const Handle data = dataset(path);
    const auto count =
        static_cast<std::size_t>(H5Sget_simple_extent_npoints(Handle(H5Dget_space(data))));
    require_memory(2.0 * count * per_element * sizeof(T), name + ":" + path,
                   "Store a smaller part of it.");
    std::vector<T> values(count * per_element);
    if (count > 0 && H5Dread(data, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0) {
      throw InputError("cannot read {}:{}. It must hold plain {}, compressed with gzip at most.",
                       name, path, H5Tget_class(type) == H5T_STRING ? "text" : "numbers");
    }
    return values;
  }
};

Reader::Reader(std::string file) {
  auto lock = lock_hdf5();
  const hid_t id = open_to_read(file);
  if (id < 0) {
    throw InputError(
        "cannot open {}: {}.", file,
        std::filesystem::exists(file) ? "it is not a readable HDF5 file" : "there is no such file");
  }
  file_ = std::make_unique<File>(File{std::move(lock), std::move(file), Handle(id)});
}

Reader::~Reader() = default;

bool Reader::has(const std::string& path) const { return exists(file_->handle, path); }

Shape Reader::shape(const std::string& path) const {
  const Handle space(H5Dget_space(file_->dataset(path)));
  std::vector<hsize_t> extent(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, extent.data(), nullptr));
  return {extent.begin(), extent.end()};
}

bool Reader::holds_text(const std::string& path) const {
  return H5Tget_class(Handle(H5Dget_type(file_->dataset(path)))) == H5T_STRING;
}

std::vector<double> Reader::numbers(const std::string& path) const {
  return file_->read<double>(path, H5T_NATIVE_DOUBLE);
}

Bytes Reader::bytes(const std::string& path) const {
  const std::vector<char> values = file_->read<char>(path, H5T_NATIVE_UCHAR);
  return {values.begin(), values.end()};
}

std::vector<std::string> Reader::texts(const std::string& path) const {
  if (!holds_text(path)) throw InputError("{}:{} must hold text.", file_->name, path);
  const Handle type(H5Dget_type(file_->dataset(path)));
  std::vector<std::string> result;
  if (H5Tis_variable_str(type) > 0) {
    for (char* const text : file_->read<char*>(path, type)) {
      result.emplace_back(text == nullptr ? "" : text);
      H5free_memory(text);
    }
    return result;
  }
  const std::size_t width = H5Tget_size(type);
  const std::vector<char> padded = file_->read<char>(path, type, width);
  return Array({Element::Kind::text, width}, {padded.size() / width},
               std::string(padded.begin(), padded.end()))
      .texts();
}

std::optional<double> Reader::attribute(const std::string& path, const std::string& name) const {
  const hid_t file = file_->handle;
  if (H5Aexists_by_name(file, path.c_str(), name.c_str(), H5P_DEFAULT) <= 0) return std::nullopt;
  const Handle found(H5Aopen_by_name(file, path.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  double value = 0;
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(found))) != 1 ||
      H5Aread(found, H5T_NATIVE_DOUBLE, &value) < 0) {
    return std::nullopt;
  }
  return value;
}

}  // namespace crowdspin::store
