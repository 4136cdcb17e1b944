// crowdspin._native, which postprocess/crowdspin/_native.pyi describes.

#include "crowdspin/commands/version.hpp"
#include "crowdspin/core/error.hpp"
#include "crowdspin/rhythms/flows.hpp"
#include "crowdspin/table/time_column.hpp"
#include "python/call.hpp"

namespace crowdspin::python {
namespace {

using commands::CommandEntry;

const CommandEntry& entry_named(std::string_view name) {
  for (const CommandEntry& entry : commands::phase_commands()) {
    if (entry.name == name) return entry;
  }
  return commands::find_command(name);
}

std::vector<std::string> command_names() {
  std::vector<std::string> names;
  for (const CommandEntry& entry : commands::all_commands()) names.push_back(entry.name);
  return names;
}

py::tuple declaration(std::string_view command) {
  constexpr std::array type_names{"flag", "choice", "whole",      "real",      "duration",
                                  "text", "texts",  "whole_grid", "real_grid", "duration_grid"};
  commands::Invocation declared(entry_named(command), "");
  py::list all;
  for (const settings::Setting& setting : declared.settings().all()) {
    all.append(py::make_tuple(setting.name(), type_names.at(static_cast<int>(setting.type())),
                              setting.description(), setting.default_words(), setting.choices(),
                              setting.is_required(), setting.is_file(),
                              setting.is_comma_separated()));
  }
  return py::make_tuple(declared.entry().summary, declared.entry().write_table != nullptr, all);
}

/// `stored` has each dataset's unit, and its values or else only its shape.
py::tuple labels(std::string_view command, const std::map<std::string, py::tuple>& stored) {
  const tasks::Catalogue& catalogue = entry_named(command).datasets();
  tasks::Results results;
  for (tasks::Dataset dataset : catalogue.datasets) {
    const auto found = stored.find(dataset.path);
    if (found == stored.end()) continue;
    dataset.unit = found->second[0].cast<std::string>();
    const py::object values = found->second[1];
    results.put(dataset,
                py::isinstance<py::array>(values)
                    ? from_numpy(values)
                    : tasks::Array(tasks::element_of<double>, values.cast<tasks::Shape>()));
  }
  results.add_coordinates(catalogue.axes);
  return to_python(results);
}

void write_result(std::string_view command, const py::dict& datasets, const py::dict& attributes,
                  const std::string& file) {
  // It keeps the GIL, since h5py may use the same HDF5 library, which is not thread-safe.
  entry_named(command).write(from_python(datasets, attributes), file);
}

py::tuple flows_by_distance(const Contiguous<double>& flows) {
  if (flows.ndim() != 2 || flows.shape(0) != flows.shape(1)) {
    throw py::value_error("flows must be square");
  }
  auto [upward, downward] = rhythms::flows_by_distance(values_of(flows), flows.shape(0));
  return py::make_tuple(to_numpy(std::move(upward)), to_numpy(std::move(downward)));
}

std::string_view time_kind(std::string_view cell) {
  const table::Kind kind = table::kind_of(cell);
  return kind == table::Kind::date ? "date" : kind == table::Kind::clock ? "clock" : "";
}

/// Whether numbers under this name are something other than seconds.
bool names_other_unit(std::string_view name) {
  const auto format = table::TimeFormat::infer(name, {}, {});
  return format.axis == table::Axis::samples || format.unit != 1;
}

void raise_failure(int status, const std::string& message) {
  const py::object failure = py::module_::import("crowdspin.errors").attr("failure");
  const py::object error = failure(status, py::bytes(message));
  PyErr_SetObject(py::type::of(error).ptr(), error.ptr());
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature.
void translate(std::exception_ptr thrown) {
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const runner::Failure& failure) {
    raise_failure(failure.status, failure.message);
  } catch (const InputError& error) {
    raise_failure(runner::Failure::bad_input, error.what());
  }
}

void define(py::module_& native) {
  py::register_local_exception_translator(translate);
  native.attr("version") = commands::build.version;
  native.def("command_names", command_names);
  native.def("declaration", declaration);
  native.def("labels", labels);
  native.def("write_result", write_result);
  native.def("flows_by_distance", flows_by_distance);
  native.def("is_time_name", table::is_time_name);
  native.def("time_kind", time_kind);
  native.def("names_other_unit", names_other_unit);

  py::class_<Call>(native, "Call")
      .def(
          py::init([](std::string_view name) { return std::make_unique<Call>(entry_named(name)); }))
      .def("assign", &Call::assign)
      .def("lend_frame", &Call::lend_frame)
      .def("lend_graph", &Call::lend_graph)
      .def("complete",
           [](Call& call) {
             const commands::RunOptions& options = call.complete();
             return py::make_tuple(py::bytes(options.dry_run ? "" : options.output), options.quiet);
           })
      .def("lent_checksums", &Call::lent_checksums)
      .def("execute", &Call::execute)
      .def("stop", &Call::stop)
      .def("news", &Call::news);
}

}  // namespace
}  // namespace crowdspin::python

PYBIND11_MODULE(_native, native) { crowdspin::python::define(native); }
