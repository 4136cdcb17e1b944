#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "../support/text_file.hpp"
#include "crowdspin/core/random.hpp"
#include "crowdspin/inputs/network_file.hpp"
#include "crowdspin/inputs/series.hpp"
#include "crowdspin/table/times.hpp"

namespace crowdspin {
namespace {

/// One value of a wide table of counts from 0 to 19, with a date in each row.
void read_counts(benchmark::State& state, int channels, int samples) {
  Random random{RandomKey()};
  std::string text = "time";
  for (int channel = 0; channel < channels; ++channel) text += fmt::format(",city_{}", channel);
  for (int sample = 0; sample < samples; ++sample) {
    text += "\n" + format_date(60 * table::one_second * sample);
    for (int channel = 0; channel < channels; ++channel) {
      text += fmt::format(",{}", random.below(20));
    }
  }
  const testing::TextFile file(text);
  for ([[maybe_unused]] auto turn : state) {
    benchmark::DoNotOptimize(inputs::read_series({{file.path()}}));
  }
  state.SetItemsProcessed(state.iterations() * channels * samples);
}

/// One tie of an edge list with a million nodes.
void read_ties(benchmark::State& state, std::string_view prefix) {
  constexpr int nodes = 1'000'000;
  constexpr int ties = 5 * nodes;
  Random random{RandomKey()};
  std::string text = "source,target\n";
  for (int tie = 0; tie < ties; ++tie) {
    text += fmt::format("{0}{1},{0}{2}\n", prefix, tie % nodes, random.below(nodes));
  }
  const testing::TextFile file(text);
  text = std::string();
  for ([[maybe_unused]] auto turn : state) {
    benchmark::DoNotOptimize(inputs::read_network(file.path(), {}));
  }
  state.SetItemsProcessed(state.iterations() * ties);
}

BENCHMARK_CAPTURE(read_counts, paper, 15, 24'480)->Name("read-counts");
BENCHMARK_CAPTURE(read_counts, long, 15, 1'000'000)->Name("read-counts/million-samples");
BENCHMARK_CAPTURE(read_counts, wide, 448, 24'480)->Name("read-counts/448-channels");
BENCHMARK_CAPTURE(read_ties, numbers, "")->Name("read-ties");
BENCHMARK_CAPTURE(read_ties, names, "user_")->Name("read-ties/names");

}  // namespace
}  // namespace crowdspin
