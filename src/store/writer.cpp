#include "crowdspin/store/writer.hpp"

#include <fmt/format.h>
#include <hdf5_hl.h>

#include "store/hdf5.hpp"

namespace crowdspin::store {
namespace {

/// xarray decodes text that has this attribute, which h5netcdf needs and which fails on netCDF's
/// own strings. As an array type, h5netcdf reads it and netCDF passes it over.
void mark_encoding(hid_t dataset) {
  const Array name("utf-8");
  const hsize_t one = 1;
  const Handle type(H5Tarray_create2(type_of(name.element()), 1, &one));
  const Handle attribute(
      H5Acreate2(dataset, "_Encoding", type, space_of({}), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute, type, name.bytes().data()));
}

Handle write_dataset(hid_t output, const std::string& path, const Array& values) {
  if (!values.has_values()) return Handle(H5Dopen2(output, path.c_str(), H5P_DEFAULT));
  Handle dataset = create_dataset(output, path, values.element(), values.shape());
  if (values.size() > 0) {
    checked(H5Dwrite(dataset, type_of(values.element()), H5S_ALL, H5S_ALL, H5P_DEFAULT,
                     values.bytes().data()));
  }
  if (values.is_text()) mark_encoding(dataset);
  return dataset;
}

Handle write_scale(hid_t output, const std::string& path, const Array& values) {
  if (values.has_values()) {
    Handle scale = write_dataset(output, path, values);
    checked(H5DSset_scale(scale, &path[path.rfind('/') + 1]));
    return scale;
  }
  // This is how netCDF stores an axis without coordinates. It takes no space.
  Handle scale =
      create_dataset(output, path, values.element(), values.shape(), H5D_ALLOC_TIME_LATE);
  const std::string name =
      fmt::format("This is a netCDF dimension but not a netCDF variable.{:10}", values.size());
  checked(H5DSset_scale(scale, name.c_str()));
  return scale;
}

}  // namespace

void write_results(const std::string& file, const tasks::Results& results) {
  const auto lock = lock_hdf5();
  Handle output = open_or_create(file);
  {
    std::map<std::string, Handle> scales;
    for (const auto& [path, values] : results.datasets()) {
      if (results.coordinate_paths(path) != std::vector{path}) continue;
      scales.emplace(path, write_scale(output, path, values));
    }
    for (const auto& [path, values] : results.datasets()) {
      if (scales.contains(path)) continue;
      const Handle dataset = write_dataset(output, path, values);
      unsigned axis = 0;
      for (const std::string& scale : results.coordinate_paths(path)) {
        checked(H5DSattach_scale(dataset, scales.at(scale), axis++));
      }
      if (values.size() > 1 << 17) start_flushing(file);
    }
  }
  for (const auto& [path, attributes] : results.attributes()) {
    const Handle object(H5Oopen(output, path.c_str(), H5P_DEFAULT));
    for (const auto& [name, value] : attributes) write_attribute(object, name, value);
  }
  output.close_file();
}

}  // namespace crowdspin::store
