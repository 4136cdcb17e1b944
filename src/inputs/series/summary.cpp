#include <fmt/format.h>

#include <algorithm>

#include "crowdspin/core/text.hpp"
#include "inputs/series/conditions.hpp"

namespace crowdspin::inputs {
namespace {

std::optional<std::string> describe_missing(const Series& series) {
  std::size_t total = 0;
  std::vector<std::string> channels;
  const auto add = [&](const Matrix<double>& values, const std::vector<std::string>& names) {
    for (std::size_t row = 0; row < values.rows(); ++row) {
      const auto count =
          static_cast<std::size_t>(std::ranges::count_if(values.row(row), is_missing));
      if (count > 0) channels.push_back(fmt::format("{} ({})", names[row], with_commas(count)));
      total += count;
    }
  };
  add(series.values, series.names);
  add(series.covariates, series.covariate_names);
  if (total == 0) return std::nullopt;
  return fmt::format("{}, from empty cells or gaps in time: {}", count_of(total, "missing value"),
                     list_names(channels));
}

std::string describe_conditions(const Conditions& conditions) {
  const auto samples_in = [&](std::int8_t condition) {
    return static_cast<std::size_t>(std::ranges::count(conditions.of_sample, condition));
  };
  const std::size_t neither = samples_in(no_condition);
  return fmt::format("Conditions: {} ({}) and {} ({}){}.", quote(conditions.names[0]),
                     count_of(samples_in(0), "sample"), quote(conditions.names[1]),
                     count_of(samples_in(1), "sample"),
                     neither > 0 ? fmt::format("; {} in neither", with_commas(neither)) : "");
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
  if (!series.covariate_names.empty()) {
    lines.push_back(fmt::format("{}: {}.", count_of(series.covariate_names.size(), "covariate"),
                                list_names(series.covariate_names, 20)));
  }
  if (!series.conditions.names.empty()) lines.push_back(describe_conditions(series.conditions));
  if (const auto gaps = describe_missing(series)) lines.push_back(*gaps + ".");
  for (const std::string& item : input.left_out)
    lines.push_back(fmt::format("Left out: {}.", item));
  return lines;
}

}  // namespace crowdspin::inputs
