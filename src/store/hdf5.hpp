#pragma once

#include <hdf5.h>

#include <mutex>
#include <string>
#include <utility>

#include "crowdspin/tasks/array.hpp"

namespace crowdspin::store {

using tasks::Array;
using tasks::Element;
using tasks::element_count;
using tasks::Shape;

/// Parallel HDF5 is not thread-safe, and several threads may each run a command.
std::unique_lock<std::recursive_mutex> lock_hdf5();

/// Throws with the cause of HDF5's last failure if `status` is negative.
hid_t checked(hid_t status);

/// Owns an HDF5 identifier of any kind.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

  /// Closes a file, and reports what the destructor cannot: that its last writes failed.
  void close_file() { checked(H5Fclose(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_;
};

/// The access settings for every file. Call it before anything else of HDF5's.
Handle file_access();
Handle open_or_create(const std::string& file);
/// Sets the disk to work on what has been written, so that the final sync finds little left.
void start_flushing(const std::string& file);

Handle type_of(Element element);
Handle space_of(const Shape& shape);
bool exists(hid_t file, const std::string& path);
/// With any missing parent groups. Space that is allocated now and never filled lets ranks write
/// later without touching metadata.
Handle create_dataset(hid_t file, const std::string& path, Element element, const Shape& shape,
                      H5D_alloc_time_t allocation = H5D_ALLOC_TIME_EARLY);
void write_attribute(hid_t object, const std::string& name, const Array& value);

}  // namespace crowdspin::store
