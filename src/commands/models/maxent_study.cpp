#include "commands/models/maxent_study.hpp"

#include "commands/models/grids.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/inputs/series.hpp"

namespace crowdspin::commands::models {
namespace {

using maxent::Solver;

/// The value between the two that the whole input is made of.
double threshold_of_binary(const Series& series) {
  double low = INFINITY;
  double high = -INFINITY;
  for (const double value : series.values.flat()) {
    low = value < low ? value : low;
    high = value > high ? value : high;
  }
  for (std::size_t channel = 0; channel < series.channels(); ++channel) {
    const std::span values = series.values.row(channel);
    const auto between =
        std::ranges::find_if(values, [&](double x) { return x > low && x < high; });
    if (between == values.end()) continue;
    throw InputError(
        "The input is not binary: it runs from {} to {}, and {} is {} at {}. Give "
        "--threshold mean, median or a number, or choose the spins with --columns.",
        low, high, quote(series.names[channel]), *between,
        inputs::describe_sample(series, between - values.begin()));
  }
  return low < high ? (low + high) / 2 : 0;  // Ones alone are up, and zeros alone are down.
}

std::vector<double> choose_thresholds(const Series& series, const std::string& rule) {
  if (rule.empty()) return std::vector(series.channels(), threshold_of_binary(series));
  if (const auto number = parse_number(rule)) return std::vector(series.channels(), *number);
  if (rule != "mean" && rule != "median") {
    throw InputError("--threshold: {} is not mean, median or a number.", quote(rule));
  }
  std::vector<double> thresholds;
  for (std::size_t channel = 0; channel < series.channels(); ++channel) {
    std::vector values(series.values.row(channel).begin(), series.values.row(channel).end());
    std::erase_if(values, is_missing);
    thresholds.push_back(rule == "mean" ? mean(values) : quantile(std::move(values), 0.5));
  }
  return thresholds;
}

maxent::Spins spins_of(const Series& series, std::span<const double> thresholds) {
  Matrix<std::int8_t> signs(series.channels(), series.samples());
  for (std::size_t channel = 0; channel < series.channels(); ++channel) {
    if (std::ranges::all_of(series.values.row(channel), is_missing)) {
      throw InputError("{} has no values. Leave it out with --columns.",
                       quote(series.names[channel]));
    }
    const double threshold = thresholds[channel];
    std::ranges::transform(series.values.row(channel), signs.row(channel).begin(),
                           [=](double x) { return int{x > threshold} - int{x <= threshold}; });
  }
  return maxent::Spins(signs);
}

/// The best length for a first-order autoregression (Politis and White 2004), but no less than the
/// cube root of the samples, in case of longer memory.
std::size_t choose_block_length(const MaxentStudy& study) {
  const double samples = study.patterns().samples();
  if (study.settings.block_length) {
    const double length = study.series.to_samples(*study.settings.block_length, "--block-length");
    if (length < 1 || length > samples / 2) {
      throw InputError("--block-length must be from {} to {}, half of the samples.",
                       study.series.describe_length(1), study.series.describe_length(samples / 2));
    }
    return std::llround(length);
  }
  const double time = study.spins.correlation_time();
  const double memory = (time - 1 / time) / 2;
  const double length = std::cbrt(samples * std::max(1.5 * memory * memory, 1.0));
  return std::llround(std::max(std::min(length, samples / 10), 1.0));
}

}  // namespace

void MaxentSettings::declare(options::Set& set) {
  set.add("threshold", threshold,
          "For input that is not binary: a spin is up above its channel's mean or median, or above "
          "a number")
      .shown_as("mean|median|X");
  std::vector<std::pair<std::string, std::optional<Solver>>> solvers{{"auto", std::nullopt}};
  for (const Solver choice :
       {Solver::newton, Solver::coordinate, Solver::pseudolikelihood, Solver::monte_carlo}) {
    solvers.emplace_back(name_of(choice), choice);
  }
  set.add("solver", solver, solvers, "auto is newton up to 28 spins and monte-carlo beyond")
      .fallback("auto");
  set.add("penalty", penalty,
          "The ridge on the mean log-likelihood; by default 0 where an exact finite fit exists, "
          "and otherwise 1/samples")
      .within(0, 1e6);
  set.add("tolerance", tolerance, "The largest error in a moment that an exact solver leaves")
      .fallback("1e-8")
      .within(1e-12, 1e-3);
  set.add("max-iterations", max_iterations, "By default the solver's own limit").at_least(1);
  set.add("until", fit_only, {{"fit", true}, {"all", false}}, "fit stops after the parameters")
      .fallback("all");
  set.add("bootstrap", bootstrap,
          "Block-bootstrap replicates for the parameters' errors; 0 for none")
      .fallback("100")
      .within(0, 1e6);
  set.add("block-length", block_length,
          "Of the bootstrap; by default from the spins' autocorrelation");
  set.add("temperatures", temperatures,
          "Of the heat capacity; by default 0.25 to 3.4 in steps of 0.05")
      .above(0);
  set.add("replicas", replicas, "Independent runs of the heat capacity, beyond 28 spins")
      .fallback("16")
      .within(3, 1e6);
  set.add("sweeps", sweeps, "The length of each of those runs").fallback("6000").within(100, 1e12);
  set.add("subsets", subsets, "Random subsets of spins to refit, of each size; 0 for none")
      .fallback("100")
      .within(0, 1e5);
}

Solver MaxentSettings::resolve(const options::Set& set, std::size_t spins) const {
  if (spins > maxent::max_spins) {
    throw InputError(
        "The input has {} channels, and a model can have {}. Use --transpose if each "
        "row is a channel, or choose some with --columns or --top.",
        with_commas(spins), with_commas(maxent::max_spins));
  }
  const bool small = spins <= maxent::max_exact_spins;
  const Solver chosen = solver.value_or(small ? Solver::newton : Solver::monte_carlo);
  if (is_exact(chosen) && !small) {
    throw InputError(
        "--solver {} sums over all 2^{} states, and can do so for at most {} spins. Use "
        "--solver monte-carlo, or choose spins with --columns or --top.",
        name_of(chosen), spins, maxent::max_exact_spins);
  }
  if (!is_exact(chosen)) set.refuse({"tolerance"}, fmt::format("to --solver {}", name_of(chosen)));
  if (fit_only) {
    set.refuse({"bootstrap", "block-length", "temperatures", "replicas", "sweeps", "subsets"},
               "with --until fit");
  }
  if (small) set.refuse({"replicas", "sweeps"}, "where the heat capacity is exact, up to 28 spins");
  if (bootstrap == 0) set.refuse({"block-length"}, "with --bootstrap 0");
  if (bootstrap == 1) throw InputError("--bootstrap: an error needs at least 2 replicates.");
  return chosen;
}

MaxentStudy::MaxentStudy(Job& job, const MaxentSettings& options, Series data)
    : settings(options),
      series(std::move(data)),
      solver(options.resolve(job.options(), series.channels())),
      temperatures(temperature_grid(options.temperatures)),
      thresholds(choose_thresholds(series, options.threshold)),
      spins(spins_of(series, thresholds)) {
  const auto kept = static_cast<std::size_t>(patterns().samples());
  if (kept < 2) {
    throw InputError(
        "A fit needs at least 2 samples in which no channel is missing, and there {}. "
        "Leave out the channels with many gaps by --columns.",
        kept == 1 ? "is one" : "are none");
  }
  if (!settings.fit_only) block_length = choose_block_length(*this);
  job.say("{} in {}, with {}.", count_of(size(), "spin"), count_of(kept, "sample"),
          count_of(patterns().size(), "distinct state"));
  if (kept < spins.length()) {
    job.say("Left out for a missing value: {}.", count_of(spins.length() - kept, "sample"));
  }
}

Stage MaxentStudy::fit_stage(std::string name, Solver with) const {
  const auto count = static_cast<double>(patterns().size());
  return {.name = std::move(name),
          .task_seconds = fit_seconds(size(), count, with),
          .task_bytes = fit_bytes(size(), count, with),
          .row_bytes = 8.0 * static_cast<double>(maxent::parameter_count(size())),
          .threads_inside = true};
}

}  // namespace crowdspin::commands::models
