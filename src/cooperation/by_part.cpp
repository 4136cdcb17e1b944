// The cooperation of single nodes and of communities in a sweep.

#include <algorithm>

#include "cooperation/unseen.hpp"
#include "crowdspin/core/collect.hpp"

namespace crowdspin::cooperation {
namespace {

std::vector<double> part_sizes(std::span<const std::uint32_t> part_of_node, std::size_t parts) {
  std::vector<double> sizes(parts);
  for (const std::uint32_t part : part_of_node) ++sizes[part];
  return sizes;
}

/// Adds each part's cooperation at temperature number `t` to the first columns of `means`.
void add_parts(Halves<Matrix<double>>& means, const Batches& batches,
               std::span<const SweepTally> tallies, std::span<const std::uint32_t> part_of_node,
               const std::vector<double>& sizes, std::size_t t) {
  for (std::size_t batch = 0; batch < tallies.size(); ++batch) {
    const double samples = tallies[batch].snapshots * static_cast<double>(batches.size(batch));
    for (std::size_t node = 0; node < part_of_node.size(); ++node) {
      const std::uint32_t part = part_of_node[node];
      const NodeTally& tally = tallies[batch].by_node[t * part_of_node.size() + node];
      const double rough = 1 / (NodeTally::always * sizes[part]);
      means.collapsed(batch, part) += tally.collapsed * rough;
      means.measured(batch, part) += tally.measured / (samples * sizes[part]);
      means.burst(batch, part) += tally.burst * rough;
    }
  }
}

std::span<const Rarity> rarity_at(std::span<const Rarity> rarities, std::size_t t) {
  return rarities.empty() ? rarities : rarities.subspan(t, 1);
}

}  // namespace

Estimates cooperation_by_part(const Batches& batches, std::span<const SweepTally> tallies,
                              std::span<const std::uint32_t> part_of_node, std::size_t parts,
                              double defector_chance, std::span<const Rarity> rarities) {
  const std::vector<double> sizes = part_sizes(part_of_node, parts);
  const auto least_change = each(sizes, [&](double size) {
    // A small part may never have held a defector, which shifts it by that chance at most.
    const double undrawn = std::min(1 / size, defector_chance / batches.unseen_chance());
    return std::max(1 / (size * tallies[0].snapshots), undrawn);
  });
  const Matrix<double> zeros(tallies.size(), parts);
  Estimates all;
  for (std::size_t t = 0; t < tallies[0].averages.size(); ++t) {
    Halves<Matrix<double>> means{zeros, zeros, zeros};
    add_parts(means, batches, tallies, part_of_node, sizes, t);
    all.append(estimate_halves(batches, means, least_change, rarity_at(rarities, t)));
  }
  return all;
}

Estimates conditional_cooperation_by_part(const Batches& batches,
                                          std::span<const SweepTally> tallies,
                                          std::span<const std::uint32_t> part_of_node,
                                          std::size_t parts, std::span<const Rarity> rarities) {
  const std::vector<double> sizes = part_sizes(part_of_node, parts);
  const auto least_change =
      each(sizes, [&](double size) { return 1 / (size * tallies[0].snapshots); });
  // After the parts' cooperation come their shares of conditional cooperators.
  Matrix<double> able(tallies.size(), 2 * parts);
  for (std::size_t batch = 0; batch < tallies.size(); ++batch) {
    for (const network::Node node : tallies[batch].members) {
      able(batch, parts + part_of_node[node]) += 1 / sizes[part_of_node[node]];
    }
  }
  Estimates all;
  for (std::size_t t = 0; t < tallies[0].averages.size(); ++t) {
    Halves<Matrix<double>> means{able, able, able};
    add_parts(means, batches, tallies, part_of_node, sizes, t);
    all.append(estimate_halves(batches, means, least_change, rarity_at(rarities, t), ratios));
  }
  return all;
}

}  // namespace crowdspin::cooperation
