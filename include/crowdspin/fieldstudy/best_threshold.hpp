#pragma once

#include <span>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/fieldstudy/group.hpp"

namespace crowdspin::fieldstudy {

/// The rule "a burst if p <= threshold" with the fewest wrong groups. Every threshold between two
/// neighbouring observed shares does equally well, and several such gaps may tie.
struct ThresholdFit {
  double threshold;  ///< The middle of the widest best gap.
  double lowest;     ///< Where the first best gap starts.
  double highest;    ///< Where the last best gap ends.
  int errors;
};

class ThresholdSearch {
 public:
  explicit ThresholdSearch(std::span<const Group> groups);

  /// The distinct observed shares, rising.
  [[nodiscard]] const std::vector<double>& shares() const { return shares_; }
  /// The wrong groups with each of those as the threshold.
  [[nodiscard]] std::vector<int> errors_at_shares() const;

  [[nodiscard]] ThresholdFit fit() const;
  /// The fit to as many clips as there are, drawn with replacement.
  ThresholdFit fit_resampled(Random& random) const;

 private:
  struct Case {
    std::size_t share;
    bool burst;
  };
  struct Tally {
    int bursts = 0;
    int others = 0;
  };

  void add_clip(std::size_t clip, std::vector<Tally>& tallies) const;
  [[nodiscard]] std::vector<Tally> tally_all() const;
  [[nodiscard]] ThresholdFit best(std::span<const Tally> tallies) const;
  static std::vector<int> errors_below(std::span<const Tally> tallies);

  std::vector<double> shares_;
  std::vector<std::vector<Case>> clips_;
};

}  // namespace crowdspin::fieldstudy
