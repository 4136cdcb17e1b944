#include "crowdspin/cooperation/excursions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/cooperation/jump_chain.hpp"

namespace crowdspin::cooperation {
namespace {

// These limits share out the effort. The means are unbiased whatever they are.
constexpr std::size_t branching_distance = 12;
constexpr std::size_t most_branches = 48;
constexpr std::size_t most_sweeps = 100;
/// A bin is crowded for about this many sweeps, and thins out if its walkers stay on.
constexpr std::size_t crowded_sweeps = 8;

struct Weighted {
  double weight;
  std::size_t index;
};

/// A bin for each of the first distances, and then 3.5 for each standard deviation, sqrt(d).
std::size_t bin_at(std::size_t distance) {
  return static_cast<std::size_t>(7 * std::sqrt(static_cast<double>(distance)));
}

/// Branching looks at every member, so a large group walks sooner.
std::size_t branching_rounds(const Home& home) { return home.centre.size() == 1 ? 128 : 16; }

/// A quarter of a sweep, but less in groups of some hundred, whose hills are steepest: there
/// walkers would slide back before they are split.
std::size_t steps_in_round(std::size_t members) {
  return 1 +
         std::min(members / 4, std::max({std::size_t{8}, members / 12, members * members / 2400}));
}

std::size_t rounds_in(std::size_t sweeps, std::size_t members) {
  return sweeps * members / steps_in_round(members);
}

double total_weight(std::span<const Weighted> items) {
  return std::accumulate(items.begin(), items.end(), 0.0,
                         [](double sum, const Weighted& item) { return sum + item.weight; });
}

/// Systematic sampling: calls keep(index, unit) weight / unit times on average. Without `split`,
/// heavier items stay as they are.
template <class Keep>
void draw_units(std::span<const Weighted> items, double unit, bool split, Random& random,
                const Keep& keep) {
  double due = random.uniform();
  for (const auto [weight, index] : items) {
    if (!split && weight >= unit) {
      keep(index, weight);
    } else {
      for (due += weight / unit; due >= 1; --due) keep(index, unit);
    }
  }
}

/// The unit that leaves about `count` items, of which up to half are the heaviest.
double unit_for_distinct(std::span<Weighted> items, std::size_t count) {
  if (items.size() <= count) return 0;
  const std::size_t half = count / 2;
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(half), std::greater(),
                           &Weighted::weight);
  return total_weight(items.subspan(half)) / static_cast<double>(half);
}

}  // namespace

Excursions::Excursions(std::size_t home, Walkers residents, std::size_t goal, std::size_t crowd)
    : home_(home), goal_(goal), crowd_(crowd) {
  std::ranges::fill(residents.weights, 1 / static_cast<double>(residents.size()));
  Walkers distinct = residents.merged();
  if (distinct.size() == 1) {
    near_ = std::move(distinct);
  } else {
    far_ = std::move(residents);
  }
}

void Excursions::arrive(std::size_t home, double weight) {
  to_home.resize(std::max(to_home.size(), home + 1));
  to_home[home] += weight;
}

double Excursions::advance(WalkerLanes& lanes, std::span<const Home> homes, Random& random) {
  const std::size_t members = lanes.members();
  const std::size_t cost = near_.size() * std::min(members, most_branches) +
                           words_for(near_.size()) * members + far_.size() +
                           words_for(far_.size()) * steps_in_round(members);
  Walkers moved;
  branch(lanes, random, moved);
  walk(lanes, moved);
  near_ = far_ = {};
  resample(homes[home_].radius == 0 ? moved.merged() : moved, homes,
           static_cast<double>(rounds_in(crowded_sweeps, members)), random);
  if (++round_ >= rounds_in(most_sweeps, members) && near_.size() == 0) {
    for (std::size_t k = 0; k < far_.size(); ++k) strays.add(far_.state(k), far_.weights[k]);
    far_ = {};
  }
  if (finished()) strays = strays.merged();
  return static_cast<double>(cost);
}

void Excursions::branch(WalkerLanes& lanes, Random& random, Walkers& moved) {
  std::vector<Weighted> flips(lanes.members());
  for (std::size_t first = 0; first < near_.size(); first += word_lanes) {
    const std::size_t filled = lanes.load(near_, first, 1);
    const std::span<const float> chances = lanes.flip_chances();
    for (std::size_t lane = 0; lane < filled; ++lane) {
      const State state = near_.state(first + lane);
      const double weight = near_.weights[first + lane];
      for (std::size_t m = 0; m < flips.size(); ++m) flips[m] = {chances[m * word_lanes + lane], m};
      const double in_sweep = std::max(total_weight(flips), 1e-3 / longest_wait);
      if (round_ > 0 && in_sweep < resting_flips) {
        strays.add(state, weight);
        continue;
      }
      time += weight * static_cast<double>(flips.size()) / in_sweep;
      draw_units(flips, unit_for_distinct(flips, most_branches), false, random,
                 [&](std::size_t member, double chance) {
                   if (chance > 0) moved.add_flipped(state, member, weight * chance / in_sweep);
                 });
    }
  }
}

void Excursions::walk(WalkerLanes& lanes, Walkers& moved) {
  const std::size_t steps = steps_in_round(lanes.members());
  time += far_.weight() * static_cast<double>(steps);
  // Lanes share their picks, so the copies of one walker are dealt to different blocks.
  const std::size_t blocks = words_for(far_.size());
  for (std::size_t block = 0; block < blocks; ++block) {
    const std::size_t filled = lanes.load(far_, block, blocks);
    const std::uint64_t reached = lanes.step(steps, goal_);
    const Walkers& now = lanes.states();
    for (std::size_t lane = 0; lane < filled; ++lane) {
      const double weight = far_.weights[block + lane * blocks];
      if ((reached >> lane) % 2 == 1) {
        to_goal += weight;
      } else {
        moved.add(now.state(lane), weight);
      }
    }
  }
}

void Excursions::resample(const Walkers& moved, std::span<const Home> homes, double crowded_rounds,
                          Random& random) {
  const Home& home = homes[home_];
  std::vector<std::vector<Weighted>> bins;
  for (std::size_t index = 0; index < moved.size(); ++index) {
    const std::size_t away = distance(moved.state(index), home.centre);
    if (count_cooperators(moved.state(index)) >= goal_) {
      to_goal += moved.weights[index];
    } else if (away > home.radius) {
      bins.resize(std::max(bins.size(), bin_at(away) + 1));
      bins[bin_at(away)].push_back({moved.weights[index], index});
    }
  }
  passed_.resize(std::max(passed_.size(), bins.size()));
  const auto crowd = static_cast<double>(crowd_);
  // Less than this adds little to the chance of a burst, even if it is sure to lead to one.
  const double least = std::max(to_goal, time / longest_wait) / (crowded_rounds * crowd);
  const bool branching = home.radius == 0 && round_ < branching_rounds(home);
  for (std::size_t bin = 0; bin < bins.size(); ++bin) {
    if (bins[bin].empty()) continue;
    const double weight = total_weight(bins[bin]);
    passed_[bin] += weight;
    const bool is_near = branching && bin <= bin_at(branching_distance);
    // A light state may be the one that leads on, so near home distinct ones are kept for longer.
    double unit = is_near ? std::max(unit_for_distinct(bins[bin], crowd_ / 2), 1e-12 * passed_[bin])
                          : std::max(weight / crowd, passed_[bin] / (crowded_rounds * crowd));
    unit = std::max(unit, least);
    if (!is_near && weight > unit) unit = weight / std::round(weight / unit);
    draw_units(bins[bin], unit, !is_near, random, [&](std::size_t index, double kept) {
      const State state = moved.state(index);
      const auto other = std::ranges::find_if(homes, [&](auto& at) { return at.holds(state); });
      if (other != homes.end()) return arrive(other - homes.begin(), kept);
      (is_near ? near_ : far_).add(state, kept);
    });
  }
}

}  // namespace crowdspin::cooperation
