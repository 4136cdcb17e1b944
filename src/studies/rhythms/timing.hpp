#pragma once

#include <array>
#include <vector>

#include "crowdspin/rhythms/estimates.hpp"
#include "studies/rhythms/bands.hpp"

namespace crowdspin::studies {

/// How closely the channels keep step in a band or a cycle, and who is ahead.
struct Timing {
  rhythms::BlockEstimate alignment;
  std::vector<rhythms::BlockEstimate> leads;  ///< In samples.
  /// [channel, partner], flat; of bands only, like all that follows.
  std::vector<double> locking;
  std::vector<double> coherence;
  std::vector<double> phase_lag;
  std::vector<float> order;  ///< In the columns of /sync/links.
  /// In each of the two conditions, if there are any.
  std::array<rhythms::BlockEstimate, 2> alignment_in;
  std::array<rhythms::BlockEstimate, 2> link_rate_in;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(alignment, leads, locking, coherence, phase_lag, order, alignment_in, link_rate_in);
  }
};

struct Timings {
  std::vector<Timing> of_bands;
  std::vector<Timing> of_cycles;
};

Stage timing_stage(const RhythmsStudy& study, std::size_t bands);

/// Stores /cycles, /pairs, and the alignment, leads and order of /bands.
Timings measure_timings(Job& job, const RhythmsStudy& study, const Bands& bands);

/// The ends of the 95% intervals, as [estimate, 2], within `bound` of 0.
std::vector<double> intervals_of(const std::vector<rhythms::BlockEstimate>& estimates,
                                 double bound = INFINITY);

}  // namespace crowdspin::studies
