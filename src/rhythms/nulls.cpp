#include "crowdspin/rhythms/nulls.hpp"

#include <algorithm>
#include <cmath>

namespace crowdspin::rhythms {
namespace {

/// Weeks if there are enough, else days. Many short cycles are joined, and so are the samples of a
/// record without a cycle, because a piece should outlast an episode of locking.
Cycle choose_pieces(const Cycle& cycle, std::size_t samples) {
  constexpr std::size_t fewest_pieces = 6;
  constexpr std::size_t enough_pieces = 16;
  const Cycle unit = cycle.repeats(samples) < fewest_pieces ? Cycle{cycle.day, cycle.day} : cycle;
  const std::size_t joined = std::max<std::size_t>(1, unit.repeats(samples) / enough_pieces);
  return {unit.length * joined, unit.day};
}

}  // namespace

CycleExchange::CycleExchange(const Matrix<double>& data, const Cycle& cycle) {
  constexpr std::size_t smallest_group = 4;
  constexpr double like_levels = 1.3;
  const Cycle pieces = choose_pieces(cycle, data.columns());
  piece_length_ = static_cast<std::size_t>(pieces.length);
  const std::vector<double> levels = activity_levels(data, pieces);
  std::vector<std::pair<double, std::size_t>> by_level;
  by_level.reserve(levels.size());
  for (const double level : levels) by_level.emplace_back(level, pieces.start(by_level.size()));
  std::ranges::sort(by_level);

  double lowest = 0;
  for (std::size_t rank = 0; rank < by_level.size(); ++rank) {
    const auto [level, start] = by_level[rank];
    if (rank == 0 || (level > like_levels * lowest && groups_.back().size() >= smallest_group &&
                      by_level.size() - rank >= smallest_group)) {
      groups_.emplace_back();
      lowest = level;
    }
    groups_.back().push_back(start);
  }
}

double CycleExchange::arrangements() const {
  double orders = 1;
  for (const auto& group : groups_) orders *= std::tgamma(group.size() + 1);
  return orders;
}

std::vector<information::Symbols> CycleExchange::exchange(
    std::span<const information::Symbols> sources, const RandomKey& key) const {
  std::vector<information::Symbols> exchanged(sources.begin(), sources.end());
  Random random(key);
  for (const std::vector<std::size_t>& places : groups_) {
    std::vector<std::size_t> origins = places;
    for (std::size_t band = 0; band < sources.size(); ++band) {
      random.shuffle(origins);
      for (std::size_t piece = 0; piece < places.size(); ++piece) {
        std::copy_n(sources[band].values.begin() + origins[piece], piece_length_,
                    exchanged[band].values.begin() + places[piece]);
      }
    }
  }
  return exchanged;
}

}  // namespace crowdspin::rhythms
