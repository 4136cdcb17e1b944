#include "python/arrays.hpp"

namespace crowdspin::python {
namespace {

/// NumPy's letter for each Element::Kind.
constexpr std::string_view kind_letters = "fiuS";

}  // namespace

py::array to_numpy(const tasks::Array& array) {
  const auto [kind, bytes] = array.element();
  const py::dtype type(kind_letters[static_cast<std::size_t>(kind)] + std::to_string(bytes));
  const py::capsule owner(new tasks::Array(array),
                          [](void* kept) { delete static_cast<tasks::Array*>(kept); });
  py::array view(type, array.shape(), array.bytes().data(), owner);
  view.attr("setflags")(false);  // Read-only, so that a result is saved as it was found.
  return view;
}

tasks::Array from_numpy(const py::array& array) {
  const py::array plain = py::array::ensure(array, py::array::c_style);
  const std::size_t kind = kind_letters.find(plain.dtype().attr("kind").cast<char>());
  if (kind == std::string_view::npos) throw py::value_error("a dataset holds numbers or bytes");
  return {{static_cast<tasks::Element::Kind>(kind), static_cast<std::size_t>(plain.itemsize())},
          {plain.shape(), plain.shape() + plain.ndim()},
          std::shared_ptr<const char>(static_cast<const char*>(plain.data()),
                                      [plain](const char* /*elements*/) {})};
}

py::tuple to_python(const tasks::Results& results) {
  py::dict datasets;
  py::dict attributes;
  for (const auto& [path, values] : results.datasets()) {
    if (values.has_values()) datasets[path.c_str()] = to_numpy(values);
  }
  for (const auto& [path, own] : results.attributes()) {
    const py::dict entries;
    attributes[path.c_str()] = entries;
    for (const auto& [name, value] : own) {
      entries[name.c_str()] = value.is_text() ? py::object(py::bytes(value.texts().front()))
                                              : py::object(to_numpy(value));
    }
  }
  return py::make_tuple(datasets, attributes);
}

tasks::Results from_python(const py::dict& datasets, const py::dict& attributes) {
  const auto converted = [](const py::dict& values) {
    std::map<std::string, tasks::Array> arrays;
    for (const auto& [name, value] : values) {
      arrays.emplace(name.cast<std::string>(), py::isinstance<py::bytes>(value)
                                                   ? tasks::Array(value.cast<std::string>())
                                                   : from_numpy(value.cast<py::array>()));
    }
    return arrays;
  };
  std::map<std::string, tasks::Results::Attributes> by_path;
  for (const auto& [path, own] : attributes) {
    by_path[path.cast<std::string>()] = converted(own.cast<py::dict>());
  }
  return {converted(datasets), std::move(by_path)};
}

}  // namespace crowdspin::python
