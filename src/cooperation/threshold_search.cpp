#include "crowdspin/cooperation/threshold_search.hpp"

#include <algorithm>
#include <cmath>

namespace crowdspin::cooperation {

ThresholdSearch::Trial ThresholdSearch::Trial::mirrored() const {
  if (verdict == Verdict::undecided) return {verdict, 1 - peak};
  return {verdict == Verdict::burst ? Verdict::fizzle : Verdict::burst, 1 - peak};
}

ThresholdSearch::ThresholdSearch(std::size_t nodes)
    : resolution_(nodes / 500), trials_{{nodes, {Verdict::fizzle, 0}}} {}

std::size_t ThresholdSearch::lowest() const {
  std::size_t lowest = 0;
  for (const auto& [defectors, trial] : trials_) {
    if (trial.verdict == Verdict::burst) lowest = defectors + 1;
  }
  return lowest;
}

std::size_t ThresholdSearch::highest() const {
  return std::find_if(trials_.lower_bound(lowest()), trials_.end(),
                      [](const auto& entry) { return entry.second.verdict == Verdict::fizzle; })
      ->first;
}

std::vector<std::size_t> ThresholdSearch::next() const {
  const std::size_t low = lowest();
  const std::size_t high = highest();
  const std::size_t first_tried = trials_.lower_bound(low)->first;
  std::vector<std::size_t> counts;
  if (first_tried == high) {
    const std::size_t untried = high - low;
    if (untried > resolution_) counts = {low + untried / 3, low + 2 * untried / 3};
    if (untried == 1) counts.resize(counts.size() / 2);
    return counts;
  }
  // Undecided trials lie between the ends, so each end is sought in its own gap.
  const std::size_t after_tried = std::prev(trials_.find(high))->first + 1;
  if (first_tried - low > resolution_) counts.push_back((low + first_tried) / 2);
  if (high - after_tried > resolution_) counts.push_back((after_tried + high) / 2);
  return counts;
}

std::size_t ThresholdSearch::estimate() const {
  const auto blocked =
      std::find_if(trials_.lower_bound(lowest()), trials_.end(),
                   [](const auto& entry) { return entry.second.peak < burst_share; });
  if (blocked == trials_.begin()) return blocked->first;
  const auto& [count, trial] = *std::prev(blocked);
  const double way = (trial.peak - burst_share) / (trial.peak - blocked->second.peak);
  return count + 1 + static_cast<std::size_t>(way * static_cast<double>(blocked->first - count));
}

std::vector<double> temperatures_below(double ceiling) {
  constexpr std::size_t points = 32;
  std::vector<double> temperatures(points);
  for (std::size_t t = 0; t < points; ++t) {
    temperatures[t] = 0.999 * ceiling * static_cast<double>(t + 1) / points;
  }
  return temperatures;
}

}  // namespace crowdspin::cooperation
