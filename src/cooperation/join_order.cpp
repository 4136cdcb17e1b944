#include "crowdspin/cooperation/join_order.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/series.hpp"

namespace crowdspin::cooperation {
namespace {

/// `places` counts the places that went into each part's mean.
std::vector<std::size_t> find_first_movers(const JoinOrder& order,
                                           const std::vector<double>& places, double errors) {
  const std::vector<double>& rank = order.rank.value;
  const std::vector<double>& error = order.rank.error;
  // A few runs may agree by luck, so no error counts for less than that of a random order.
  const double members = 2 * order.average - 1;
  const double random_variance = (members * members - 1) / 12;
  std::vector<std::size_t> early;
  for (std::size_t part = 0; part < rank.size(); ++part) {
    const double margin = errors * std::max(error[part], std::sqrt(random_variance / places[part]));
    if (rank[part] + margin < order.average) early.push_back(part);
  }
  if (early.empty()) return early;
  std::ranges::stable_sort(early, {}, [&](std::size_t part) { return rank[part]; });
  const std::size_t first = early[0];
  std::erase_if(early, [&](std::size_t part) {
    return rank[part] - rank[first] > errors * std::hypot(error[part], error[first]);
  });
  return early;
}

}  // namespace

JoinOrder find_join_order(const Batches& batches, std::span<const TraceTally> tallies,
                          std::span<const std::uint32_t> part_of_node, std::size_t parts) {
  Matrix<double> means(batches.count(), 2 * parts);  // The sums of places, then their numbers.
  std::vector<double> places(parts);
  double sum = 0;
  for (std::size_t batch = 0; batch < batches.count(); ++batch) {
    const TraceTally& tally = tallies[batch];
    const auto replicas = static_cast<double>(batches.size(batch));
    const double bursts =
        replicas - static_cast<double>(std::ranges::count_if(tally.burst_step, is_missing));
    for (std::size_t node = 0; node < part_of_node.size(); ++node) {
      if (tally.join_ranks[node] == 0) continue;
      means(batch, part_of_node[node]) += tally.join_ranks[node] / replicas;
      means(batch, parts + part_of_node[node]) += bursts / replicas;
      places[part_of_node[node]] += bursts;
      sum += tally.join_ranks[node];
    }
  }
  JoinOrder order{jackknife(batches, means, {}, ratios),
                  sum / std::accumulate(places.begin(), places.end(), 0.0),
                  {}};
  order.first_movers = find_first_movers(order, places, errors_to_differ(batches, parts));
  return order;
}

}  // namespace crowdspin::cooperation
