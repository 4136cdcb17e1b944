#pragma once

#include <pybind11/numpy.h>
#include <pybind11/stl.h>

#include "crowdspin/tasks/results.hpp"

namespace crowdspin::python {

namespace py = pybind11;

template <class T>
using Contiguous = py::array_t<T, py::array::c_style | py::array::forcecast>;

template <class T>
std::span<const T> values_of(const Contiguous<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

// Both share the elements. They need the GIL, and so does the end of an Array made from NumPy's.
py::array to_numpy(const tasks::Array& array);
tasks::Array from_numpy(const py::array& array);

/// The datasets and the attributes, each in a dict by path. Texts among attributes are bytes.
py::tuple to_python(const tasks::Results& results);
tasks::Results from_python(const py::dict& datasets, const py::dict& attributes);

}  // namespace crowdspin::python
