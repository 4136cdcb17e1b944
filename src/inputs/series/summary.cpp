#include <fmt/format.h>

#include <algorithm>

#include "crowdspin/core/text.hpp"
#include "inputs/series/records.hpp"

namespace crowdspin::inputs {
namespace {

std::optional<std::string> describe_missing(const Series& series) {
  std::size_t total = 0;
  std::vector<std::string> channels;
  for (std::size_t channel = 0; channel < series.channels(); ++channel) {
    const auto count =
        static_cast<std::size_t>(std::ranges::count_if(series.values.row(channel), is_missing));
    if (count > 0)
      channels.push_back(fmt::format("{} ({})", series.names[channel], with_commas(count)));
    total += count;
  }
  if (total == 0) return std::nullopt;
  return fmt::format("{}, from empty cells or gaps in time: {}", count_of(total, "missing value"),
                     list_names(channels));
}

}  // namespace

std::vector<std::string> describe(const SeriesInput& input) {
  const Series& series = input.series;
  std::string span = count_of(series.samples(), "sample");
  if (series.has_clock) span += fmt::format(" with a step of {}", describe_seconds(series.step));
  if (!series.segment_starts.empty()) {
    span += fmt::format(", in {} segments", with_commas(series.segment_starts.size() + 1));
  } else if (series.has_clock) {
    span += fmt::format(", from {} to {}", series.describe_sample(0),
                        series.describe_sample(series.samples() - 1));
  }
  std::vector<std::string> lines{
      fmt::format("Read {}{}.", series.synthetic ? "synthetic data: " : "", input.layout),
      fmt::format("{}: {}.", count_of(series.channels(), "channel"), list_names(series.names, 20)),
      span + "."};
  if (series.channels() > series.samples() && !series.has_clock) {
    lines.back() += " If the file's rows are the channels, give --transpose.";
  }
  if (const auto gaps = describe_missing(series)) lines.push_back(*gaps + ".");
  for (const std::string& item : input.left_out)
    lines.push_back(fmt::format("Left out: {}.", item));
  return lines;
}

}  // namespace crowdspin::inputs
