#pragma once

#include <map>
#include <vector>

#include "crowdspin/cooperation/sweep_summary.hpp"

namespace crowdspin::cooperation {

/// Closes in on the fewest defectors that prevent a burst, by sweeps at chosen counts.
class ThresholdSearch {
 public:
  static constexpr std::size_t most_rounds = 8;
  static constexpr std::size_t trials_in_a_round = 2;

  struct Trial {
    Verdict verdict;
    double peak;  ///< As in SweepSummary.

    /// With cooperation and defection swapped.
    [[nodiscard]] Trial mirrored() const;
  };

  explicit ThresholdSearch(std::size_t nodes);

  /// The counts to try next. There are none once the interval's ends are known to one defector or
  /// to a 500th of the nodes.
  [[nodiscard]] std::vector<std::size_t> next() const;
  void record(std::size_t defectors, Trial trial) { trials_[defectors] = trial; }

  /// With all nodes as defectors, which needs no sweep.
  [[nodiscard]] const std::map<std::size_t, Trial>& trials() const { return trials_; }
  /// One more than the most defectors with which the group surely burst.
  [[nodiscard]] std::size_t lowest() const;
  /// The fewest with which it surely did not.
  [[nodiscard]] std::size_t highest() const;
  /// Between the two, where the peak of cooperation falls through one half.
  [[nodiscard]] std::size_t estimate() const;

 private:
  std::size_t resolution_;
  std::map<std::size_t, Trial> trials_;
};

/// An even grid up to just below a burst's ceiling.
std::vector<double> temperatures_below(double ceiling);

}  // namespace crowdspin::cooperation
