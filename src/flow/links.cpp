#include "crowdspin/flow/links.hpp"

#include <algorithm>
#include <set>

#include "crowdspin/rhythms/robust.hpp"

namespace crowdspin::flow {
namespace {

/// A source also carries whatever drives it. Where the target's model has such a driver wrong, the
/// source could stand in for it. So its drivers become conditions too (Runge et al. 2019).
std::vector<Variable> drivers_of(Variable source, const std::vector<Variable>& its_conditions,
                                 const Record& record) {
  constexpr std::size_t most = 4;
  std::vector<Variable> drivers;
  for (const auto [channel, lag] : its_conditions) {
    const bool is_within = 3 * (source.lag + lag) < 2 * record.schedule.longest_segment();
    if (channel == source.channel || drivers.size() == most || !is_within) continue;
    drivers.push_back({channel, source.lag + lag});
  }
  return drivers;
}

}  // namespace

std::vector<Link> weigh_links(const Record& record, std::size_t target,
                              const std::vector<std::vector<Variable>>& chosen, const Lags& lags) {
  const std::vector<Variable>& conditions = chosen[target];
  std::set<std::size_t> sources;
  for (const auto [channel, lag] : conditions) {
    if (channel != target && channel < record.channels()) sources.insert(channel);
  }
  if (sources.empty()) return {};
  const std::unique_ptr<Fit> fit = fit_target(record, target, conditions);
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
    std::vector<Variable> guarded = conditions;
    for (const Variable driver : drivers_of(strongest, chosen[source], record)) {
      if (std::ranges::count(guarded, driver) == 0) guarded.push_back(driver);
    }
    // Other estimators lose too much with each further condition.
    if (record.method.is_regression() && guarded.size() > conditions.size()) {
      evidence = best_given(*fit_target(record, target, guarded)).second;
    }
    Signal local = fit->local_bits(own);
    local.resize(record.samples());
    const double bits = rhythms::observed_mean(std::vector<double>(local.begin(), local.end()));
    links.push_back({source, target, strongest.lag, evidence, bits, std::move(local)});
  }
  return links;
}

}  // namespace crowdspin::flow
