#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/fieldstudy/group.hpp"

namespace crowdspin::fieldstudy {

/// One measure in the groups with a burst and in those without.
struct Contrast {
  std::vector<double> bursts;
  std::vector<double> others;
  bool higher_in_bursts = false;  ///< The hypothesis. Statistics are positive where it holds.
};

Contrast defector_contrast(std::span<const Group> groups);
/// Where one member fights alone, p is high almost by definition. This leaves such groups out.
Contrast collective_defector_contrast(std::span<const Group> groups);
Contrast synchrony_contrast(std::span<const Group> groups);

/// Why the contrast cannot be tested, if it cannot.
std::optional<std::string> obstacle_to_test(const Contrast& contrast);

// The rest need a contrast without an obstacle.

struct WelchTest {
  double t;
  double degrees_of_freedom;
  double p_one_sided;
  double p_two_sided;
};

WelchTest welch_test(const Contrast& contrast);

/// The difference of the means in pooled deviations, corrected for small samples.
double hedges_g(const Contrast& contrast);

/// The chance that a random burst and a random other group are ordered as the hypothesis says,
/// ties counting half: the area under the ROC curve.
double superiority(const Contrast& contrast);

struct Exceedances {
  std::int64_t one_sided = 0;
  std::int64_t two_sided = 0;
};

/// How many of `permutations` random relabellings give a Welch t at least as extreme as the data's.
Exceedances count_exceedances(const Contrast& contrast, std::size_t permutations, Random& random);

}  // namespace crowdspin::fieldstudy
