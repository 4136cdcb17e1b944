#include <benchmark/benchmark.h>

#include "../maxent/plain.hpp"
#include "crowdspin/rhythms/band_models.hpp"
#include "crowdspin/core/vector_target.hpp"
#include "crowdspin/information/transfer.hpp"
#include "crowdspin/maxent/fit.hpp"

namespace crowdspin {
namespace {

constexpr std::size_t paper_samples = 24'480;

/// An exact fit to 1e-6, from the independent model.
void exact_fit(benchmark::State& state, std::size_t spins) {
  const maxent::Model truth = maxent::plain::random_model(spins, 1);
  const std::vector<double> moments =
      maxent::moments_of(spins <= 20 ? maxent::plain::distribution(truth)
                                     : maxent::plain::sample(truth, 100'000, 1, 1).patterns());
  maxent::FitSettings settings;
  settings.tolerance = 1e-6;
  double passes = 0;
  for ([[maybe_unused]] auto turn : state) {
    maxent::Fitter fitter(spins, moments, settings);
    passes = 1;
    while (fitter.advance()) ++passes;
    if (!fitter.result().converged()) state.SkipWithError("the fit did not converge");
  }
  // In each pass, 8 states take 2 products for their weights, and 12 additions for the levels of
  // the transform. Each Cholesky factor of P parameters takes P^3 / 6 multiply-adds.
  const auto parameters = static_cast<double>(maxent::parameter_count(spins));
  state.counters["multiply-add"] =
      (passes * 14 * std::exp2(spins) + (passes - 1) * std::pow(parameters, 3) / 6) / 8;
  state.SetItemsProcessed(state.iterations());
}

/// What `rhythms` does for each band of each surrogate.
void band_model(benchmark::State& state, std::size_t channels, std::size_t bursts) {
  const maxent::Spins spins = maxent::plain::linked(channels, paper_samples, 0.01, bursts, 1);
  for ([[maybe_unused]] auto turn : state) {
    rhythms::BandFitter fitter({spins}, {}, RandomKey());
    while (fitter.advance()) {
    }
    benchmark::DoNotOptimize(fitter.models()[0].peak_height());
    benchmark::DoNotOptimize(fitter.models()[0].energy_classes(3));
  }
  state.SetItemsProcessed(state.iterations());
}

/// One ordered pair at the lags 1 to 100, or at the default ones.
void transfer(benchmark::State& state, std::size_t samples, std::size_t classes,
              std::size_t history, bool default_grid = false) {
  Random random;
  information::Symbols source{std::vector<std::uint8_t>(samples), classes};
  information::Symbols target = source;
  for (std::uint8_t& value : source.values) value = random.below(classes);
  for (std::uint8_t& value : target.values) value = random.below(classes);
  std::vector<std::size_t> lags;
  for (std::size_t lag = 1; lag <= 100; ++lag) lags.push_back(lag);
  if (default_grid) lags = information::default_lags();
  information::Embedding embedding;
  embedding.history = history;
  for ([[maybe_unused]] auto turn : state) {
    const information::TransferSources sources({&source, 1}, {&target, 1}, lags.size(), embedding);
    benchmark::DoNotOptimize(sources.entropies(target, lags));
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(lags));
  if (classes != 3 || history != 1 || default_grid) return;
  // With vector popcount, 512 times take one for each of the table's 27 cells. With lags in the
  // lanes instead, a time takes a comparison and an addition for each class and 64 lags.
  if (vector_target_name(current_vector_target()).starts_with("AVX3_")) {
    state.counters["popcount"] = 27.0 * samples / 512;
  } else {
    state.counters["logic"] = 2.0 * classes * samples / 64;
  }
}

BENCHMARK_CAPTURE(exact_fit, 15, 15)->Name("maxent-15");
BENCHMARK_CAPTURE(exact_fit, 20, 20)->Name("maxent-20");
BENCHMARK_CAPTURE(exact_fit, 25, 25)->Name("maxent-25");
BENCHMARK_CAPTURE(band_model, noise, 15, 0)->Name("band-model-15");
BENCHMARK_CAPTURE(band_model, bursts, 15, 20)->Name("band-model-15/bursts");
BENCHMARK_CAPTURE(band_model, wide, 64, 0)->Name("band-model-64");
BENCHMARK_CAPTURE(transfer, paper, paper_samples, 3, 1)->Name("transfer");
BENCHMARK_CAPTURE(transfer, grid, paper_samples, 3, 1, true)->Name("transfer/default-lags");
BENCHMARK_CAPTURE(transfer, classes, paper_samples, 6, 1)->Name("transfer-6-classes");
BENCHMARK_CAPTURE(transfer, history, paper_samples, 3, 3)->Name("transfer-history-3");
BENCHMARK_CAPTURE(transfer, deep, paper_samples, 3, 6)->Name("transfer-history-6");
BENCHMARK_CAPTURE(transfer, long, 1'000'000, 3, 1)->Name("transfer-1000000-samples");
BENCHMARK_CAPTURE(transfer, large, 1'000'000, 6, 2, true)
    ->Name("transfer-1000000-samples/1296-cells");

}  // namespace
}  // namespace crowdspin
