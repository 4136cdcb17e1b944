#pragma once

#include <fmt/ranges.h>

#include <deque>

#include "crowdspin/inputs/series.hpp"
#include "support/text_file.hpp"

namespace crowdspin::inputs {

/// Reads files a.csv, b.csv, ... with these contents.
inline SeriesInput series_in(std::initializer_list<std::string_view> texts,
                             SeriesRequest request = {}) {
  std::deque<testing::TextFile> files;
  for (const std::string_view text : texts) {
    files.emplace_back(text, fmt::format("{:c}.csv", 'a' + files.size()));
    request.files.push_back(files.back().path());
  }
  return read_series(request);
}

/// "60+30: a 1 2; b 3 nan": start and step if there are times, then the channels.
inline std::string in_short(const SeriesInput& input) {
  const Series& series = input.series;
  std::vector<std::string> rows;
  for (std::size_t c = 0; c < series.channels(); ++c) {
    rows.push_back(fmt::format("{} {}", series.names[c], fmt::join(series.values.row(c), " ")));
  }
  return (series.has_clock ? fmt::format("{}+{:g}: ", series.start, series.step) : "") +
         fmt::format("{}", fmt::join(rows, "; "));
}

inline std::string brief(std::string_view text, const SeriesRequest& request = {}) {
  return in_short(series_in({text}, request));
}

inline Duration lasting(double seconds) { return {seconds, true}; }

}  // namespace crowdspin::inputs
