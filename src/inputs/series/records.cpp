#include "inputs/series/records.hpp"

#include <cmath>
#include <utility>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/frequency.hpp"
#include "crowdspin/core/memory.hpp"
#include "crowdspin/core/text.hpp"
#include "inputs/synthetic_mark.hpp"

namespace crowdspin::inputs {

using table::one_second;

std::string Block::where(std::size_t row) const {
  return lines.empty() ? path : fmt::format("{}, line {}", path, lines[row]);
}

void Records::agree_on_times(const std::string& path, Axis file_axis, bool file_has_zone) {
  if (std::exchange(has_read_a_file, true) && (axis != file_axis || has_zone != file_has_zone)) {
    throw InputError("{} has {} than the files before it: write times alike in all files", path,
                     axis != file_axis ? "another kind of time"
                     : file_has_zone   ? "more zones in its times"
                                       : "fewer zones in its times");
  }
  axis = file_axis;
  has_zone = file_has_zone;
}

void Records::read_comments(const table::Reader& reader) {
  synthetic = synthetic || is_marked_synthetic(reader.layout());
}

void Records::count_left_out(std::size_t count, std::string_view noun, std::string_view why) {
  if (count > 0) left_out.push_back(fmt::format("{} {}", count_of(count, noun), why));
}

SeriesInput Records::result(Microseconds start, double step) const {
  SeriesInput input;
  Series& series = input.series;
  series.has_clock = axis != Axis::samples;
  series.has_dates = axis == Axis::dates;
  series.start = series.has_clock ? static_cast<double>(start) / one_second : 0;
  series.step = series.has_clock ? step / one_second : 1;
  series.synthetic = synthetic;
  input.layout = layout + (has_zone ? ", converted to UTC" : "");
  if (const std::optional<Rate>& rate = window.rate) {
    series.has_clock = true;
    series.start = rate->seconds_at(start);
    series.step = step / one_second * rate->step;
    input.layout += ", at a rate of " + describe_hertz(1 / rate->step);
  }
  input.left_out = left_out;
  input.notes = notes;
  return input;
}

std::string describe_time(Microseconds time, Axis axis) {
  if (axis == Axis::dates) return format_date(time);
  const double seconds = static_cast<double>(time) / one_second;
  return axis == Axis::samples ? fmt::format("sample {}", seconds) : fmt::format("{} s", seconds);
}

std::string describe_step(double step, Axis axis) {
  return axis == Axis::samples ? fmt::format("{:g} samples", step / one_second)
                               : describe_seconds(step / one_second);
}

void require_room(std::size_t channels, std::size_t samples, const std::string& where) {
  if (channels > max_channels) {
    throw InputError(
        "{}: there are more than {} channels, which is the limit: choose some with "
        "--top or --columns, or give --transpose if the rows are the channels",
        where, with_commas(max_channels));
  }
  if (samples > max_samples) {
    throw InputError(
        "{}: there are more than {} samples, which is the limit: choose a part with "
        "--from and --to",
        where, with_commas(max_samples));
  }
  // The values as they were read, and on the grid.
  require_memory(
      2.0 * sizeof(double) * static_cast<double>(channels + 1) * static_cast<double>(samples),
      fmt::format("{}: reading {} of {}", where, count_of(channels, "channel"),
                  count_of(samples, "sample")),
      "Choose a part with --from, --to, --top or --columns, or a longer --bin-width.");
}

void require_sound_span(double samples, double longest_gap, double step, const std::string& ends) {
  constexpr double twenty_years = 7305.0 * table::one_day;
  const bool is_long = samples > 1e5 || (samples > 1e3 && samples * step > twenty_years);
  const bool is_hollow = is_long && longest_gap > 0.95 * samples;
  if (!is_hollow && samples <= max_samples) return;
  throw InputError(
      "{}, which makes {} samples, {}: correct a stray time, choose a part with "
      "--from and --to, or give a longer --bin-width",
      ends, with_commas(static_cast<std::size_t>(samples)),
      is_hollow ? "nearly all in one gap" : "past the limit of " + with_commas(max_samples));
}

}  // namespace crowdspin::inputs
