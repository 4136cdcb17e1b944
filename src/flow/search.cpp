#include "crowdspin/flow/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "flow/regression_fit.hpp"

namespace crowdspin::flow {
namespace {

constexpr std::ptrdiff_t most_own_lags = 24;
constexpr std::ptrdiff_t most_source_lags = 4;

std::vector<std::size_t> sources_of(std::size_t target, const Record& record) {
  std::vector<std::size_t> sources;
  for (std::size_t c = 0; c < record.channels(); ++c) {
    if (c != target && record[c].varies()) sources.push_back(c);
  }
  return sources;
}

}  // namespace

Lags::Lags(std::vector<std::size_t> ascending) : values(std::move(ascending)) {
  const auto weight = [](std::size_t place) { return 1 / (place + 4.0); };
  double total = 0;
  for (std::size_t k = 0; k < values.size(); ++k) total += weight(k);
  for (std::size_t k = 0; k < values.size(); ++k) log_shares.push_back(std::log(weight(k) / total));
}

Lags Lags::from_to(std::size_t first, std::size_t last) {
  std::vector<std::size_t> lags(last - first + 1);
  std::iota(lags.begin(), lags.end(), first);
  return Lags(std::move(lags));
}

float Lags::log_share_of(std::size_t lag) const {
  return log_shares.at(std::ranges::lower_bound(values, lag) - values.begin());
}

Search Search::of_past(const Record& record, std::size_t target, const Reach& reach,
                       bool by_regression) {
  std::vector<Variable> given;
  for (std::size_t lag = 1; lag <= reach.history.value_or(1); ++lag) given.push_back({target, lag});
  for (std::size_t c = record.channels(); c < record.with_covariates(); ++c) {
    if (record[c].varies()) given.push_back({c, 0});
  }
  return {target, std::move(given), false, by_regression};
}

Search Search::of_sources(std::size_t target, std::vector<Variable> past) {
  return {target, std::move(past), true, false};
}

std::vector<Variable> Search::proposals(const Fit& fit, const Record& record,
                                        const Reach& reach) const {
  std::vector<Variable> proposed;
  const auto add = [&](std::vector<std::size_t> channels, std::ptrdiff_t most, const Lags& lags,
                       std::size_t each) {
    std::erase_if(channels, [&](std::size_t c) {
      return !record[c].varies() || std::ranges::count(chosen_, c, &Variable::channel) >= most;
    });
    for (const Variable variable : fit.propose(channels, lags, each)) {
      if (std::ranges::count(chosen_, variable) == 0) proposed.push_back(variable);
    }
  };
  std::vector<std::size_t> covariates(record.with_covariates() - record.channels());
  std::iota(covariates.begin(), covariates.end(), record.channels());
  if (!reach.history) add({target_}, most_own_lags, reach.own, 6);
  add(covariates, most_own_lags, reach.covariates, 2);
  if (seeks_sources_) add(sources_of(target_, record), most_source_lags, reach.sources, 1);
  return proposed;
}

std::vector<Search::Candidate> Search::weigh(const Fit& fit, std::span<const Variable> variables,
                                             const Record& record, const Reach& reach) const {
  const std::vector<double> evidence = fit.evidence(variables);
  std::vector<Candidate> candidates;
  for (std::size_t k = 0; k < variables.size(); ++k) {
    const auto [channel, lag] = variables[k];
    const bool of_source = record.is_source(channel, target_);
    const Lags& lags = of_source            ? reach.sources
                       : channel == target_ ? reach.own
                                            : reach.covariates;
    // Chance then admits a source in about one search of ten. The test comes later.
    const double rivals = of_source ? record.channels() - 1 : bears_many(record) ? 1 : 50;
    candidates.push_back(
        {variables[k], evidence[k] + lags.log_share_of(lag) - std::log(2 * rivals)});
  }
  return candidates;
}

bool Search::advance(const Record& record, const Reach& reach) {
  if (has_ended_ || !record[target_].varies()) return true;
  std::unique_ptr<Fit> fit = by_regression_ ? regression_fit(Regression(record, target_, chosen_))
                                            : fit_target(record, target_, chosen_);
  int room = fit->room();
  is_crowded_ = room < 0;
  if (is_crowded_) return has_ended_ = true;
  std::vector<Candidate> candidates = weigh(*fit, proposals(*fit, record, reach), record, reach);
  std::erase_if(candidates, [](const Candidate& candidate) { return !(candidate.surplus > 0); });
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::surplus);

  const std::size_t before = chosen_.size();
  for (const auto& [variable, surplus] : candidates) {
    const bool is_new_source =
        std::ranges::count(chosen_, variable.channel, &Variable::channel) == 0;
    // Further lags leave half of the room to new sources.
    if (room < (is_new_source ? 1 : static_cast<int>(chosen_.size()))) {
      is_crowded_ |= is_new_source && chosen_.size() == before;
      continue;
    }
    const bool is_first = chosen_.size() == before;
    if (!is_first && (!bears_many(record) || surplus < candidates.front().surplus / 4)) break;
    chosen_.push_back(variable);
    --room;
  }
  if (chosen_.size() > before) return false;
  if (seeks_sources_) prune(std::move(fit), record, reach);
  // Fewer conditions may show a source that many have hidden.
  const bool tries_again =
      chosen_.size() < before && !bears_many(record) && !std::exchange(has_pruned_, true);
  return has_ended_ = !tries_again;
}

void Search::prune(std::unique_ptr<Fit> fit, const Record& record, const Reach& reach) {
  // A regression keeps or drops all lags of a source together.
  struct Group {
    std::vector<Variable> variables;
    double surplus = 0;
  };
  std::map<std::pair<std::size_t, std::size_t>, Group> groups;
  for (const Variable variable : chosen_) {
    const bool is_given =
        variable.lag <= (variable.channel == target_ ? reach.history.value_or(1) : 0);
    if (is_given || (bears_many(record) && !record.is_source(variable.channel, target_))) continue;
    groups[{variable.channel, bears_many(record) ? 0 : variable.lag}].variables.push_back(variable);
  }
  const auto surplus_of = [&](const Group& group, const Fit& rest) {
    return std::ranges::max(weigh(rest, group.variables, record, reach), {}, &Candidate::surplus)
        .surplus;
  };
  std::vector<Group> doubtful;
  for (auto& [first, group] : groups) {
    group.surplus = surplus_of(group, *fit->without(group.variables));
    if (!(group.surplus > 0)) doubtful.push_back(group);
  }
  // Of two that stand in for each other, the weaker goes, and the other is then needed again.
  std::ranges::stable_sort(doubtful, {}, &Group::surplus);
  for (const Group& group : doubtful) {
    std::unique_ptr<Fit> rest = fit->without(group.variables);
    if (surplus_of(group, *rest) > 0) continue;
    for (const Variable variable : group.variables) std::erase(chosen_, variable);
    fit = std::move(rest);
  }
}

std::vector<Peak> find_peaks(const Record& record, std::size_t target, std::vector<Variable> past,
                             const Lags& lags) {
  const std::unique_ptr<Fit> fit = regression_fit(Regression(record, target, std::move(past)));
  const std::vector<Variable> proposed = fit->propose(sources_of(target, record), lags, 1);
  const std::vector<double> evidence = fit->evidence(proposed);
  std::vector<Peak> peaks;
  for (std::size_t k = 0; k < proposed.size(); ++k) {
    const Peak peak{proposed[k].lag, evidence[k] + lags.log_share_of(proposed[k].lag)};
    if (k == 0 || proposed[k].channel != proposed[k - 1].channel) peaks.push_back(peak);
    if (peak.evidence > peaks.back().evidence) peaks.back() = peak;
  }
  return peaks;
}

}  // namespace crowdspin::flow
