#include "crowdspin/cooperation/exact_wait.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

namespace crowdspin::cooperation {
namespace {

struct Flip {
  std::uint32_t from;
  std::uint32_t to;
  double chance;
};

/// The states before the burst, with all-defect first. The burst is the state after the last.
struct StepChain {
  std::size_t states;
  std::size_t resting;  ///< The first so many are those in which the group may linger.
  std::vector<Flip> flips;
};

/// The chain of the resting states, whose times include those of all others.
JumpChain among_resting(const StepChain& steps) {
  JumpChain chain(steps.states);
  std::ranges::fill(chain.time, 1);
  for (const auto [from, to, chance] : steps.flips) {
    (to == steps.states ? chain.ends[from] : chain.moves(from, to)) += chance;
  }
  return std::move(chain).censored(steps.resting);
}

/// The distribution is carried step by step for long enough to leave the passing states behind.
/// After that the resting states alone carry it.
ExactWait solve_steps(const StepChain& steps, std::size_t members, const WaitPlan& plan) {
  ExactWait wait{INFINITY, {}};
  if (members == 0) return {INFINITY, std::vector<double>(plan.horizons.size())};
  const JumpChain slow = among_resting(steps);
  std::vector<double> start(slow.size());
  start[0] = 1;
  const double mean = slow.duration(slow.visits(start));
  if (mean <= longest_wait) wait.mean = mean;

  const double walked = 300 * static_cast<double>(members);
  std::vector<double> chance(steps.states + 1);
  chance[0] = 1;
  double early_steps = 0;
  std::vector<double> later;
  for (double done = 0; const double horizon : plan.horizons) {
    for (; done < std::min(horizon, walked); ++done) {
      early_steps += 1 - chance.back();
      const std::vector<double> before = chance;
      for (const auto [from, to, flips] : steps.flips) {
        constexpr double negligible = 1e-100;
        if (before[from] < negligible) continue;
        chance[from] -= before[from] * flips;
        chance[to] += before[from] * flips;
      }
    }
    wait.chances.push_back(std::min(chance.back(), 1.0));
    later.push_back(horizon - walked);
  }

  constexpr double all_but_over = 1e-9;
  const double survival = 1 - chance.back();
  if (later.back() <= 0 || survival < all_but_over || std::isinf(wait.mean)) return wait;
  const Matrix<double> then = slow.evolve(start, std::array{walked});
  const auto lingering = then.row(0).first(start.size());
  const double sum = std::reduce(lingering.begin(), lingering.end());
  for (std::size_t k = 0; sum > 0 && k < start.size(); ++k) start[k] = lingering[k] / sum;
  const auto tail = slow.end_chances(start, (mean - early_steps) / survival, later);
  for (std::size_t h = 0; h < tail.size(); ++h) wait.chances[h] += survival * tail[h];
  return wait;
}

std::size_t goal_of(const WaitPlan& plan, std::size_t members) {
  return TracePlan{.ramp = {}, .goal_share = plan.goal_share}.goal(members);
}

/// [state, member], where bit i of the state is member i.
Matrix<double> all_flip_chances(const Group& group, double temperature) {
  Matrix<double> chances(std::size_t{1} << group.members.size(), group.members.size());
  Walkers states;
  for (std::uint64_t state = 0; state < chances.rows(); ++state) states.add({&state, 1}, 1);
  WalkerLanes lanes(group, temperature, RandomKey());
  for (std::size_t first = 0; first < states.size(); first += word_lanes) {
    const std::size_t filled = lanes.load(states, first, 1);
    const std::span<const float> in_lanes = lanes.flip_chances();
    for (std::size_t k = 0; k < filled * chances.columns(); ++k) {
      chances(first + k % filled, k / filled) = in_lanes[k / filled * word_lanes + k % filled];
    }
  }
  return chances;
}

}  // namespace

ExactWait solve_wait(const Group& group, const WaitPlan& plan) {
  const std::size_t members = group.members.size();
  const std::size_t goal = goal_of(plan, members);
  const Matrix<double> chances = all_flip_chances(group, plan.temperature);
  // A state passes if some flip gains by it. Where a flip costs nothing either way, the state with
  // fewer cooperators rests for both.
  const auto passes = [&](std::uint32_t state) {
    constexpr double sure = 1 - 1e-4;
    for (std::size_t m = 0; state > 0 && m < members; ++m) {
      if (chances(state, m) > sure &&
          (chances(state ^ 1U << m, m) <= sure || (state >> m) % 2 == 1))
        return true;
    }
    return false;
  };
  std::vector<std::uint32_t> order;
  for (std::uint32_t state = 0; state < chances.rows(); ++state) {
    if (static_cast<std::size_t>(std::popcount(state)) < goal) order.push_back(state);
  }
  // Odd states have only even neighbours, so they go cheaply, and the rest then form a band.
  std::ranges::stable_sort(order, {}, [&](std::uint32_t state) {
    return std::tuple(passes(state), std::popcount(state) % 2, std::popcount(state));
  });
  std::vector<std::uint32_t> place(chances.rows(), order.size());
  for (std::uint32_t k = 0; k < order.size(); ++k) place[order[k]] = k;
  StepChain chain{order.size(), order.size() - std::ranges::count_if(order, passes), {}};
  for (const std::uint32_t state : order) {
    for (std::size_t m = 0; m < members; ++m) {
      chain.flips.push_back(
          {place[state], place[state ^ 1U << m], chances(state, m) / static_cast<double>(members)});
    }
  }
  return solve_steps(chain, members, plan);
}

ExactWait solve_wait(const Clique& clique, const WaitPlan& plan) {
  StepChain chain{goal_of(plan, clique.members()), 1, {}};
  for (std::uint32_t k = 0; k < chain.states; ++k) {
    chain.flips.push_back({k, k + 1, clique.rise_chance(k, plan.temperature)});
    if (k > 0) chain.flips.push_back({k, k - 1, clique.fall_chance(k, plan.temperature)});
  }
  return solve_steps(chain, clique.members(), plan);
}

}  // namespace crowdspin::cooperation
