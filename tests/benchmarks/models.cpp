#include <benchmark/benchmark.h>

#include "../maxent/plain.hpp"
#include "crowdspin/information/transfer.hpp"
#include "crowdspin/maxent/fit.hpp"
#include "crowdspin/maxent/heat_capacity.hpp"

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
  for ([[maybe_unused]] auto turn : state) {
    maxent::Fitter fitter(spins, moments, settings);
    while (fitter.advance()) {
    }
    if (!fitter.result().converged()) state.SkipWithError("the fit did not converge");
  }
  state.SetItemsProcessed(state.iterations());
}

/// What `rhythms` does for each band of each surrogate.
void band_model(benchmark::State& state, std::size_t channels, std::size_t bursts) {
  const maxent::Spins spins = maxent::plain::linked(channels, paper_samples, 0.01, bursts, 1);
  const std::vector<double> temperatures = maxent::default_temperatures();
  for ([[maybe_unused]] auto turn : state) {
    const maxent::Model model = fit(spins.patterns(), ridge_settings(spins, RandomKey())).model;
    benchmark::DoNotOptimize(heat_capacity(model, temperatures, RandomKey()).peak());
    benchmark::DoNotOptimize(information::classify(sample_energies(model, spins), 3));
  }
  state.SetItemsProcessed(state.iterations());
}

/// One ordered pair at the lags 1 to 100.
void transfer(benchmark::State& state, std::size_t samples, std::size_t classes,
              std::size_t history) {
  Random random;
  information::Symbols source{std::vector<std::uint8_t>(samples), classes};
  information::Symbols target = source;
  for (std::uint8_t& value : source.values) value = random.below(classes);
  for (std::uint8_t& value : target.values) value = random.below(classes);
  std::vector<std::size_t> lags;
  for (std::size_t lag = 1; lag <= 100; ++lag) lags.push_back(lag);
  information::Embedding embedding;
  embedding.history = history;
  for ([[maybe_unused]] auto turn : state) {
    benchmark::DoNotOptimize(transfer_entropy(source, target, lags, embedding));
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(lags));
}

BENCHMARK_CAPTURE(exact_fit, 15, 15)->Name("maxent-15");
BENCHMARK_CAPTURE(exact_fit, 20, 20)->Name("maxent-20");
BENCHMARK_CAPTURE(exact_fit, 25, 25)->Name("maxent-25");
BENCHMARK_CAPTURE(band_model, noise, 15, 0)->Name("band-model-15");
BENCHMARK_CAPTURE(band_model, bursts, 15, 20)->Name("band-model-15/bursts");
BENCHMARK_CAPTURE(band_model, wide, 64, 0)->Name("band-model-64");
BENCHMARK_CAPTURE(transfer, paper, paper_samples, 3, 1)->Name("transfer");
BENCHMARK_CAPTURE(transfer, classes, paper_samples, 6, 1)->Name("transfer-6-classes");
BENCHMARK_CAPTURE(transfer, history, paper_samples, 3, 3)->Name("transfer-history-3");
BENCHMARK_CAPTURE(transfer, deep, paper_samples, 3, 6)->Name("transfer-history-6");
BENCHMARK_CAPTURE(transfer, long, 1'000'000, 3, 1)->Name("transfer-1000000-samples");

}  // namespace
}  // namespace crowdspin
