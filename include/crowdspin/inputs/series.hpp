#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "crowdspin/core/duration.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::inputs {

inline constexpr std::size_t max_samples = 100'000'000;
inline constexpr std::size_t max_channels = 100'000;

/// The series options; each member is the option of that name. Empty means not given.
struct SeriesRequest {
  std::vector<std::string> files = {};
  table::Format format = {};
  std::vector<std::string> time_column = {};  ///< one column, a date and a time of day, or "none"
  std::optional<double> time_unit = {};       ///< seconds
  std::vector<std::string> channel_column = {};
  std::string value_column = {};  ///< "none" insists on an event log
  std::vector<std::string> columns = {};
  std::string segment_column = {};
  std::optional<Duration> bin_width = {};
  bool bin_mean = false;
  bool absent_as_zero = false;
  std::optional<std::size_t> top = {};
  std::string channel_map = {};
  std::string from = {};
  std::string to = {};
  bool transpose = false;
  std::string names = {};
  std::optional<Duration> rate = {};  ///< The step, or hertz if it has no unit.
  std::vector<std::string> covariates = {};
  std::string condition_column = {};
  std::string split = {};
  /// The caller expects spins, so that even a lone column of 10 and 11 is rows of digits.
  bool expects_spins = false;
};

/// A series, and how its files were understood.
struct SeriesInput {
  Series series;
  std::string layout;                 ///< "a wide table, with times in column 1 ('time')"
  std::vector<std::string> left_out;  ///< A sentence for each thing that was not used.
  std::vector<std::string> notes;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(series, layout, left_out, notes);
  }
};

/// Reads wide tables, long tables, event logs, one file per channel, and FILE.h5:/path.
SeriesInput read_series(const SeriesRequest& request);

/// Lines that state the layout, the channels, the span and step, and what is missing or left out.
std::vector<std::string> describe(const SeriesInput& input);

}  // namespace crowdspin::inputs
