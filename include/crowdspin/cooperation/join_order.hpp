#pragma once

#include "crowdspin/cooperation/batches.hpp"
#include "crowdspin/cooperation/trace_run.hpp"

namespace crowdspin::cooperation {

/// Who starts: the places of nodes, or of communities, in the order of joining a burst.
struct JoinOrder {
  /// The mean place of each part's members, from 1, over the runs that burst and in which they
  /// could cooperate. NaN without such a run.
  Estimates rank;
  double average = 0;  ///< Of all members.
  /// The parts that are surely earlier than the average and not surely later than the earliest,
  /// from the earliest on. Where all are alike, there is one in 2.5% of the seeds at most.
  std::vector<std::size_t> first_movers;
};

JoinOrder find_join_order(const Batches& batches, std::span<const TraceTally> tallies,
                          std::span<const std::uint32_t> part_of_node, std::size_t parts);

}  // namespace crowdspin::cooperation
