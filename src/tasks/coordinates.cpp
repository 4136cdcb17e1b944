// The parts of Results that label axes.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <stdexcept>

#include "crowdspin/tasks/results.hpp"

namespace crowdspin::tasks {
namespace {

/// netCDF takes texts of one byte for the letters of a single word.
Array as_labels(const Array& values) {
  if (!values.is_text() || values.element().bytes > 1) return values;
  std::string bytes;
  for (const char letter : values.bytes()) bytes += {letter, '\0'};
  return {{Element::Kind::text, 2}, values.shape(), bytes};
}

}  // namespace

void Results::add_coordinates(const std::vector<Axis>& axes) {
  for (const auto& [path, values] : std::map(datasets_)) {
    const std::vector<std::string> wanted = coordinate_paths(path);
    for (std::size_t k = 0; k < wanted.size(); ++k) {
      const std::string name = wanted[k].substr(wanted[k].rfind('/') + 1);
      const auto axis = std::ranges::find(axes, name, &Axis::name);
      const std::size_t length = values.shape()[k];
      if (!has(wanted[k]))
        put_coordinates(wanted[k], axis == axes.end() ? Axis{name} : *axis, length);
      if (at(wanted[k]).shape() != Shape{length} || coordinate_paths(wanted[k])[0] != wanted[k]) {
        throw std::logic_error(wanted[k] + " cannot be an axis of " + path);
      }
    }
  }
}

void Results::put_coordinates(const std::string& path, const Axis& axis, std::size_t length) {
  Dataset dataset{path, axis.name, "index", Drift::label, ""};
  if (axis.kind == Axis::Kind::none) return put(dataset, {element_of<std::uint8_t>, {length}});
  if (axis.kind == Axis::Kind::times) {
    return put_times(dataset, axis.source.empty() ? 1 : number(axis.source), length);
  }
  if (axis.kind == Axis::Kind::names) {
    dataset.unit = "text";
    return put(dataset, as_labels(axis.names));
  }
  if (axis.kind == Axis::Kind::values && !axis.source.empty()) {
    dataset.unit = unit_of(axis.source);
    return put(dataset, as_labels(at(axis.source)));
  }
  std::vector<std::int64_t> counted(length);
  std::iota(counted.begin(), counted.end(), axis.kind == Axis::Kind::from_one ? 1 : 0);
  put(dataset, counted);
}

void Results::put_times(Dataset dataset, double stride, std::size_t length) {
  // The clock stands still between segments, so only the samples can be counted.
  const bool has_clock = unit_of("/series/step") != "samples" && !has("/series/segment_start");
  const double start = has_clock ? number("/series/start") : 0;
  const double step = stride * (has_clock ? number("/series/step") : 1);
  const bool has_dates = has_clock && unit_of("/series/start") == date_unit;
  dataset.unit = has_clock ? unit_of("/series/start") : "samples";
  if (has_clock && !has_dates) {
    std::vector<double> seconds(length);
    for (std::size_t t = 0; t < length; ++t) seconds[t] = start + step * static_cast<double>(t);
    return put(dataset, seconds);
  }
  // Whole numbers, which readers turn into dates without rounding.
  const bool is_fine = start != std::floor(start) || step != std::floor(step);
  const double ticks = is_fine ? 1e6 : 1;
  std::vector<std::int64_t> times(length, std::llround(ticks * start));
  for (std::size_t t = 0; t < length; ++t) {
    times[t] += std::llround(ticks * step * static_cast<double>(t));
  }
  if (is_fine) dataset.unit.insert(0, "u");
  put(dataset, times);
  if (!has_dates) return;
  annotate(dataset.path, "units",  // As the CF conventions have it.
           is_fine ? "microseconds since 1970-01-01" : "seconds since 1970-01-01");
  annotate(dataset.path, "calendar", "proleptic_gregorian");
}

}  // namespace crowdspin::tasks
