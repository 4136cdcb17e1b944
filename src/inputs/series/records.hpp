#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crowdspin/inputs/series.hpp"
#include "crowdspin/table/time_column.hpp"

namespace crowdspin::inputs {

using table::Axis;
using table::Microseconds;

/// The clock that --rate gives to numbered samples. They keep their numbers while they are read,
/// since a step such as 1/128 s is no whole number of microseconds.
struct Rate {
  double step = 1;        ///< Seconds.
  Microseconds zero = 0;  ///< The number of the sample at time 0.

  [[nodiscard]] double seconds_at(Microseconds number) const {
    return static_cast<double>(number - zero) / table::one_second * step;
  }
};

/// The times that --from and --to keep, the bins of --bin-width, and the time of --split.
struct Window {
  Window() = default;
  /// `default_width` stands in for --bin-width; 0 for none.
  Window(const SeriesRequest& request, const table::TimeFormat& format, bool times_are_row_numbers,
         Microseconds default_width = 0);

  [[nodiscard]] bool holds(Microseconds time) const { return time >= first && time <= last; }
  [[nodiscard]] std::int64_t bin_of(Microseconds time) const {
    const Microseconds offset = time - origin;
    return offset / width - (offset % width < 0 ? 1 : 0);
  }
  [[nodiscard]] Microseconds start_of(std::int64_t bin) const { return origin + bin * width; }

  Microseconds first = std::numeric_limits<Microseconds>::min();
  Microseconds last = std::numeric_limits<Microseconds>::max();
  Microseconds origin = 0;
  Microseconds width = 0;
  std::optional<Microseconds> split;
  std::optional<Rate> rate;
};

/// Rows that share their times: a wide table, a file, or a channel of a long table.
struct Block {
  std::string path;
  std::size_t segment = 0;
  std::vector<Microseconds> times = {};
  std::vector<std::size_t> lines = {};           ///< Empty if the times come from no lines.
  std::vector<std::size_t> channels = {};        ///< Indices into `Records::names`.
  std::vector<std::vector<double>> values = {};  ///< For each of those channels.
  std::vector<std::int8_t> conditions = {};      ///< Empty without --condition-column.

  /// "FILE, line 12".
  [[nodiscard]] std::string where(std::size_t row) const;
};

/// What the files hold, before it is put on an even grid.
struct Records {
  enum class Shape : std::uint8_t { wide, long_table, files };

  /// Takes the kind of time from the first file, and refuses later files with another.
  void agree_on_times(const std::string& path, Axis file_axis, bool file_has_zone);
  /// Notes a comment that calls the data synthetic.
  void read_comments(const table::Reader& reader);
  /// Adds to `left_out` what was counted while reading.
  void count_left_out(std::size_t count, std::string_view noun, std::string_view why);

  Shape shape = Shape::wide;
  std::vector<std::string> names;
  std::vector<Block> blocks;
  std::size_t segments = 1;
  std::vector<std::string> condition_names;
  /// The reader has applied --columns, and put the columns of --covariates last.
  bool columns_are_chosen = false;
  Axis axis = Axis::samples;
  bool has_read_a_file = false;
  bool times_are_row_numbers = false;
  bool has_zone = false;
  Window window;
  bool synthetic = false;
  std::string layout;
  std::string repeat_hint;  ///< A further remedy for repeated times.
  std::vector<std::string> left_out;
  std::vector<std::string> notes;

  /// A result with everything but names and values.
  [[nodiscard]] SeriesInput result(Microseconds start, double step) const;
};

std::string describe_time(Microseconds time, Axis axis);
std::string describe_step(double step, Axis axis);

/// Refuses a series beyond the limits or the memory.
void require_room(std::size_t channels, std::size_t samples, const std::string& where);

/// Refuses a record that a stray time stretches: one that passes the limit of samples, or is long
/// and nearly all one gap. Both count steps, and `ends` names its first and last rows.
void require_sound_span(double samples, double longest_gap, double step, const std::string& ends);

// One reader for each layout.
Records read_wide(table::Reader& reader, const SeriesRequest& request);
Records read_transposed(table::Reader& reader, const SeriesRequest& request);
Records read_long(table::Reader reader, const SeriesRequest& request);
Records read_files(table::Reader reader, const SeriesRequest& request);
Records read_stored(const SeriesRequest& request);
SeriesInput read_event_log(table::Reader reader, const SeriesRequest& request);

/// Applies --from and --to to one block that was read whole. Samples without times get their
/// numbers.
void keep_window(Records& records, const SeriesRequest& request, const table::TimeFormat& format);

/// The step of the blocks' sorted times, in microseconds, whether or not all of them keep to it.
std::optional<double> likely_step(std::span<const Block> blocks);
/// The place of `time` on a grid, if it is within a quarter of a step of one.
std::optional<std::int64_t> place_on_grid(Microseconds time, Microseconds origin, double step);

/// Replaces the rows of sorted blocks with their bins.
void put_in_bins(Records& records, const SeriesRequest& request);

/// Chooses the channels, and puts their values on one grid.
SeriesInput assemble(Records records, const SeriesRequest& request);

}  // namespace crowdspin::inputs
