#include "crowdspin/fieldstudy/best_threshold.hpp"

#include <algorithm>

namespace crowdspin::fieldstudy {

ThresholdSearch::ThresholdSearch(std::span<const Group> groups) {
  // Division is correctly rounded, so 1/3 and 2/6 are the same share.
  for (const Group& group : groups) shares_.push_back(group.defector_share());
  std::ranges::sort(shares_);
  shares_.erase(std::unique(shares_.begin(), shares_.end()), shares_.end());
  for (const auto& members : groups_by_clip(groups)) {
    auto& cases = clips_.emplace_back();
    for (const std::size_t index : members) {
      const auto place = std::ranges::lower_bound(shares_, groups[index].defector_share());
      cases.push_back({static_cast<std::size_t>(place - shares_.begin()), groups[index].burst});
    }
  }
}

void ThresholdSearch::add_clip(std::size_t clip, std::vector<Tally>& tallies) const {
  for (const auto& [share, burst] : clips_[clip]) {
    ++(burst ? tallies[share].bursts : tallies[share].others);
  }
}

std::vector<ThresholdSearch::Tally> ThresholdSearch::tally_all() const {
  std::vector<Tally> tallies(shares_.size());
  for (std::size_t clip = 0; clip < clips_.size(); ++clip) add_clip(clip, tallies);
  return tallies;
}

/// Entry k is for the rule that predicts a burst at the first k shares.
std::vector<int> ThresholdSearch::errors_below(std::span<const Tally> tallies) {
  std::vector<int> errors{0};
  for (const Tally& tally : tallies) errors[0] += tally.bursts;
  for (const Tally& tally : tallies) errors.push_back(errors.back() + tally.others - tally.bursts);
  return errors;
}

std::vector<int> ThresholdSearch::errors_at_shares() const {
  const std::vector<int> errors = errors_below(tally_all());
  return {errors.begin() + 1, errors.end()};
}

ThresholdFit ThresholdSearch::best(std::span<const Tally> tallies) const {
  const std::vector<int> errors = errors_below(tallies);
  // No threshold can exclude groups without defectors.
  const std::size_t first = shares_.front() == 0 ? 1 : 0;
  const int fewest = std::ranges::min(std::span(errors).subspan(first));
  std::vector<std::size_t> gaps;
  for (std::size_t gap = first; gap < errors.size(); ++gap) {
    if (errors[gap] == fewest) gaps.push_back(gap);
  }
  const auto start = [&](std::size_t gap) { return gap == 0 ? 0.0 : shares_[gap - 1]; };
  const auto end = [&](std::size_t gap) { return gap == shares_.size() ? 1.0 : shares_[gap]; };
  const std::size_t widest =
      std::ranges::max(gaps, {}, [&](std::size_t gap) { return end(gap) - start(gap); });
  return {(start(widest) + end(widest)) / 2, start(gaps.front()), end(gaps.back()), fewest};
}

ThresholdFit ThresholdSearch::fit() const { return best(tally_all()); }

ThresholdFit ThresholdSearch::fit_resampled(Random& random) const {
  std::vector<Tally> tallies(shares_.size());
  for (std::size_t draw = 0; draw < clips_.size(); ++draw) {
    add_clip(random.below(clips_.size()), tallies);
  }
  return best(tallies);
}

}  // namespace crowdspin::fieldstudy
