#include "crowdspin/inputs/series.hpp"

#include <cmath>

#include "fuzz.hpp"

void crowdspin::fuzz::read(Case& input) {
  using Text = std::string;
  using Texts = std::vector<std::string>;
  inputs::SeriesRequest request{
      .files = input.files(),
      .format = input.format(),
      .time_column = input.pick<Texts>({{}, {"1"}, {"1", "2"}, {"none"}}),
      .time_unit = input.pick<std::optional<double>>({std::nullopt, 1e-3, 86'400.0, 0.0}),
      .channel_column = input.pick<Texts>({{}, {"2"}, {"c"}, {"2", "3"}}),
      .value_column = input.pick<Text>({"", "3", "none"}),
      .columns = input.pick<Texts>({{}, {"a"}, {"2:3"}}),
      .segment_column = input.pick<Text>({"", "4"}),
      .bin_width = input.pick<std::optional<Duration>>(
          {std::nullopt, Duration{2, false}, Duration{3600, true}, Duration{1e-6, true}}),
      .bin_mean = input.pick({false, true}),
      .absent_as_zero = input.pick({false, true}),
      .top = input.pick<std::optional<std::size_t>>({std::nullopt, 2}),
      .from = input.pick<Text>({"", "2", "2011-05-18"}),
      .to = input.pick<Text>({"", "5min", "2011-05-19"}),
      .transpose = input.pick({false, true}),
      .expects_spins = input.pick({false, true})};
  std::string* const side_file =
      input.pick<std::string*>({nullptr, &request.channel_map, &request.names});
  if (side_file != nullptr && request.files.size() > 1) {
    *side_file = request.files.back();
    request.files.pop_back();
  }
  const inputs::SeriesInput result = inputs::read_series(request);
  const Series& series = result.series;
  expect(series.channels() > 0 && series.samples() > 0 && series.names.size() == series.channels());
  expect(series.step > 0 && std::isfinite(series.start));
  expect(series.segment_starts.empty() || series.segment_starts.back() < series.samples());
  expect(!describe(result).empty());
}
