#include "crowdspin/flow/links.hpp"

#include <algorithm>
#include <set>

#include "crowdspin/rhythms/robust.hpp"
#include "flow/regression_fit.hpp"

namespace crowdspin::flow {
namespace {

/// A source also carries whatever drives it. Where the target's model has such a driver wrong, the
/// source could stand in for it. So its drivers become conditions too (Runge et al. 2019).
std::vector<Variable> drivers_of(Variable source, const std::vector<Variable>& its_conditions,
                                 const Record& record) {
  constexpr std::size_t most = 3;
  std::vector<Variable> drivers;
  for (const auto [channel, lag] : its_conditions) {
    const bool is_within = 3 * (source.lag + lag) < 2 * record.schedule.longest_segment();
    if (channel == source.channel || drivers.size() == most || !is_within) continue;
    drivers.push_back({channel, source.lag + lag});
  }
  return drivers;
}

/// Whether the source drives one of the target's other conditions, or is driven by one.
bool is_entangled(std::size_t source, std::size_t target,
                  const std::vector<std::vector<Variable>>& chosen) {
  const auto drives = [&](std::size_t from, std::size_t to) {
    return to < chosen.size() && std::ranges::count(chosen[to], from, &Variable::channel) > 0;
  };
  return std::ranges::any_of(chosen[target], [&](Variable other) {
    return other.channel != source && other.channel != target &&
           (drives(source, other.channel) || drives(other.channel, source));
  });
}

/// Whether a source's recent level tells nearly as much as its chosen `lags`, or clearly adds to
/// them.
bool level_matters(const Regression& plain, const Regression& with_level,
                   std::span<const Variable> lags) {
  const Regression before = plain.without(lags);
  const auto gains = [&](const Regression& after) {
    const std::span<const Signal> responses = before.responses();
    std::vector<double> explained = after.space().explain(responses).squares;
    for (std::size_t r = 0; r < responses.size(); ++r) {
      explained[r] =
          -before.rows() * std::log1p(-explained[r] / inner_product(responses[r], responses[r]));
    }
    return explained;
  };
  const std::vector<double> of_lags = gains(plain);
  // The residual's value, unless the flow is one into its size.
  const bool is_into_size =
      of_lags.size() > Regression::size && of_lags[Regression::size] > of_lags.front();
  const std::size_t r = is_into_size ? Regression::size : Regression::residual;
  constexpr double beyond_chance = 13;  // Chi-squared, for four means.
  return gains(with_level)[r] - of_lags[r] > beyond_chance ||
         gains(with_level.without(lags))[r] > 0.75 * of_lags[r];
}

}  // namespace

std::vector<Link> weigh_links(const Record& record, std::size_t target,
                              const std::vector<std::vector<Variable>>& chosen, const Lags& lags) {
  const std::vector<Variable>& conditions = chosen[target];
  std::set<std::size_t> sources;
  for (const auto [channel, lag] : conditions) {
    if (record.is_source(channel, target)) sources.insert(channel);
  }
  if (sources.empty()) return {};
  const Regression regression(record, target, conditions);
  const std::unique_ptr<Fit> fit = record.method.is_regression()
                                       ? regression_fit(regression)
                                       : fit_target(record, target, conditions);
  std::vector<Link> links;
  for (const std::size_t source : sources) {
    std::vector<Variable> own = conditions;
    std::erase_if(own, [&](Variable variable) { return variable.channel != source; });
    const auto best_given = [&](const Fit& given) {
      std::vector<double> evidence = given.without(own)->evidence(own);
      for (std::size_t k = 0; k < own.size(); ++k) evidence[k] += lags.log_share_of(own[k].lag);
      const auto best = std::ranges::max_element(evidence);
      return std::pair(own[best - evidence.begin()], *best);
    };
    auto [strongest, evidence] = best_given(*fit);
    std::vector<Variable> drivers = drivers_of(strongest, chosen[source], record);
    std::erase_if(drivers,
                  [&](Variable driver) { return std::ranges::count(conditions, driver) > 0; });
    const Regression guarded = regression.with(drivers);
    // Neighbours and classes condition only coarsely, and let through some of an indirect path.
    if (record.method.is_regression() ? !drivers.empty() : is_entangled(source, target, chosen)) {
      evidence = std::min(evidence, best_given(*regression_fit(guarded)).second);
    }
    Regression with_level = guarded.with_level_of(source);
    const double sharp =
        level_matters(guarded, with_level, own)
            ? std::min(evidence, best_given(*regression_fit(std::move(with_level))).second)
            : evidence;
    Signal local = fit->local_bits(own);
    local.resize(record.samples());
    const double bits = rhythms::observed_mean(std::vector<double>(local.begin(), local.end()));
    links.push_back({source, target, strongest.lag, evidence, sharp, bits, std::move(local)});
  }
  return links;
}

}  // namespace crowdspin::flow
