#pragma once

#include <span>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/fieldstudy/contrast.hpp"

namespace crowdspin::fieldstudy {

/// Chances for each member, all independent.
struct ErrorRates {
  double missed_act = 0;   ///< A member who is no defector is coded as one.
  double false_act = 0;    ///< A defector is coded as a fighter.
  double wrong_group = 0;  ///< Put in another group of the clip, or lost if there is none.
};

/// Codes the groups again, with errors. Each keeps its verdict on bursting, since the table does
/// not hold the times from which to judge it again.
class Miscoder {
 public:
  explicit Miscoder(std::span<const Group> groups);

  /// The defector shares of one such coding. A group that is left with one member drops out.
  Contrast miscode(const ErrorRates& rates, Random& random) const;

 private:
  struct Headcount {
    int size = 0;
    int defectors = 0;
    bool burst = false;
  };

  std::vector<std::vector<Headcount>> clips_;
};

}  // namespace crowdspin::fieldstudy
