#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/rhythms/agreement.hpp"

// Estimates whose errors come from leaving out one block of time after another, so that they allow
// for whatever memory is shorter than a block.

namespace crowdspin::rhythms {

struct BlockEstimate {
  double value = NAN;
  double error = NAN;
  double degrees_of_freedom = 0;

  /// Half of the 95% interval.
  [[nodiscard]] double margin() const;
  /// Two-sided, against 0; 1 without an error.
  [[nodiscard]] double p_value() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(value, error, degrees_of_freedom);
  }
};

/// The mean of a course, which remembers about `memory` points; 0 if they are independent.
BlockEstimate estimate_mean(const Course& course, double memory);

/// `second` less `first`, for estimates from separate times (Welch 1947).
BlockEstimate difference(const BlockEstimate& first, const BlockEstimate& second);

/// The course at the points, `step` samples apart, whose sample has `condition`.
Course within(Course course, double step, std::span<const std::int8_t> of_sample, int condition);

/// The angle by which each channel is ahead of the group, which add up to 0. A channel that takes
/// no part in the rhythm has none.
std::vector<BlockEstimate> estimate_leads(const signal::PhaseSamples& phasors, double memory);

/// The period at which the phases really advance, in samples. It takes more than two points a
/// cycle.
double mean_period(const signal::PhaseSamples& phasors);

}  // namespace crowdspin::rhythms
