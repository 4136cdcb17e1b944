#include "store/hdf5.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <stdexcept>

namespace crowdspin::store {

std::unique_lock<std::recursive_mutex> lock_hdf5() {
  static std::recursive_mutex mutex;
  return std::unique_lock(mutex);
}

hid_t checked(hid_t status) {
  if (status >= 0) return status;
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) {
    throw std::runtime_error(std::strerror(errno));
  }
  std::string cause = "HDF5 failed";
  const auto keep_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_innermost, &cause);
  throw std::runtime_error(cause);
}

Handle file_access() {
  H5dont_atexit();  // Its clean-up crashes on a file that could not be closed, as on a full disk.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_file_locking(access, false, true));  // Some Lustre and NFS mounts refuse locks.
  checked(H5Pset_sieve_buf_size(access, 0));  // So that a write fails at once, not at a close.
  return access;
}

Handle open_or_create(const std::string& file) {
  const Handle access = file_access();
  return Handle(std::filesystem::exists(file) && !std::filesystem::is_empty(file)
                    ? H5Fopen(file.c_str(), H5F_ACC_RDWR, access)
                    : H5Fcreate(file.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

void start_flushing(const std::string& file) {
  const int descriptor = open(file.c_str(), O_RDONLY);
  sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);  // The final sync reports any error.
  close(descriptor);
}

Handle type_of(Element element) {
  if (element.kind == Element::Kind::real) {
    return Handle(H5Tcopy(element.bytes == sizeof(float) ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE));
  }
  if (element.kind == Element::Kind::text) {
    Handle type(H5Tcopy(H5T_C_S1));
    checked(H5Tset_size(type, element.bytes));
    checked(H5Tset_cset(type, H5T_CSET_UTF8));
    checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
    return type;
  }
  Handle type(
      H5Tcopy(element.kind == Element::Kind::integer ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64));
  checked(H5Tset_size(type, element.bytes));
  return type;
}

Handle space_of(const Shape& shape) {
  const std::vector<hsize_t> extent(shape.begin(), shape.end());
  return Handle(shape.empty()
                    ? H5Screate(H5S_SCALAR)
                    : H5Screate_simple(static_cast<int>(extent.size()), extent.data(), nullptr));
}

bool exists(hid_t file, const std::string& path) {
  return H5Oexists_by_name(file, path.c_str(), H5P_DEFAULT) > 0;
}

Handle create_dataset(hid_t file, const std::string& path, Element element, const Shape& shape,
                      H5D_alloc_time_t allocation) {
  const Handle links(H5Pcreate(H5P_LINK_CREATE));
  checked(H5Pset_create_intermediate_group(links, 1));
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_alloc_time(creation, allocation));
  checked(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
  return Handle(H5Dcreate2(file, path.c_str(), type_of(element), space_of(shape), links, creation,
                           H5P_DEFAULT));
}

void write_attribute(hid_t object, const std::string& name, const Array& value) {
  const Handle type = type_of(value.element());
  const Handle attribute(
      H5Acreate2(object, name.c_str(), type, space_of(value.shape()), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, value.bytes().data()));
}

}  // namespace crowdspin::store
