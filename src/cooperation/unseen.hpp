#pragma once

#include "crowdspin/cooperation/sweep_summary.hpp"

namespace crowdspin::cooperation {

/// The errors allow for three replicas that may not have been seen: one that collapses, one that
/// bursts, and one that differs from the rest by the `least_change`: one member in one snapshot.
/// Rows beyond the batches are more such outcomes. The `rarities`, if any, repeat along the
/// columns.
Estimates estimate_halves(const Batches& batches, const Halves<Matrix<double>>& means,
                          const std::vector<double>& least_change, std::span<const Rarity> rarities,
                          const Statistics& statistics = {});

}  // namespace crowdspin::cooperation
