#include "studies/maxent/study.hpp"

#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/maxent/held_out.hpp"
#include "studies/common/grids.hpp"

namespace crowdspin::studies {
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
        series.describe_sample(between - values.begin()));
  }
  return low < high ? (low + high) / 2 : 0;  // Ones alone are up, and zeros alone are down.
}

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
  return study.spins.block_length();
}

/// Refuses the settings that do not apply to this many spins.
Solver choose_solver(std::optional<Solver> solver, const settings::Given& given,
                     std::size_t spins) {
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
  if (!is_exact(chosen))
    given.refuse({"tolerance"}, fmt::format("to --solver {}", name_of(chosen)));
  if (small)
    given.refuse({"replicas", "sweeps"}, "where the heat capacity is exact, up to 28 spins");
  return chosen;
}

}  // namespace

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

MaxentStudy::MaxentStudy(Job& job, const MaxentSettings& options, Series data)
    : settings(options),
      series(std::move(data)),
      solver(choose_solver(options.solver, job.given(), series.channels())),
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
  if ((settings.choose_penalty || settings.folds > 0U) &&
      patterns().samples() < maxent::Folds::fewest_samples) {
    throw InputError("--{} needs at least {} samples, so that some can be held out.",
                     settings.choose_penalty ? "choose-penalty" : "folds",
                     maxent::Folds::fewest_samples);
  }
  if (settings.k_pairwise && solver == Solver::coordinate) {
    throw InputError("--solver coordinate fits only the pairwise model. Leave out --solver.");
  }
  independent_samples = patterns().samples() / spins.correlation_time();
  if (!settings.fit_only) block_length = choose_block_length(*this);
  job.say("{} in {}, with {}.", count_of(size(), "spin"), count_of(kept, "sample"),
          count_of(patterns().size(), "distinct state"));
  if (kept < spins.length()) {
    job.say("Left out for a missing value: {}.", count_of(spins.length() - kept, "sample"));
  }
}

maxent::FitSettings MaxentStudy::settings_like(const maxent::Fit& fit, double share) const {
  return {.solver = is_exact(solver) ? Solver::newton : solver,
          .ridge = std::max(fit.ridge, 1 / patterns().samples()) / share,
          .coupling_ridge = fit.coupling_ridge / share,
          .with_potential = fit.model.has_potential(),
          .independent_samples = share * independent_samples};
}

Stage MaxentStudy::fit_stage(std::string name, Solver with) const {
  const auto count = static_cast<double>(patterns().size());
  return {.name = std::move(name),
          .task_seconds = fit_seconds(size(), count, with),
          .task_bytes = fit_bytes(size(), count, with),
          .row_bytes = 8.0 * static_cast<double>(maxent::parameter_count(size())),
          .threads_inside = true};
}

}  // namespace crowdspin::studies
