#pragma once

#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"

namespace crowdspin::cooperation {

/// Waits beyond this many steps are not told apart from never.
inline constexpr double longest_wait = 1e30;

/// A Markov chain that ends sooner or later. A visit to state i takes time[i] steps on average. It
/// is followed by state j with chance moves(i, j), by the end with chance ends[i], and else by i.
///
/// The chance to stay is never formed, and nothing is subtracted (Grassmann, Taksar and Heyman
/// 1985), so chances of 1e-30 keep all their digits beside chances near 1.
struct JumpChain {
  explicit JumpChain(std::size_t states) : moves(states, states), ends(states), time(states) {}

  [[nodiscard]] std::size_t size() const { return time.size(); }

  /// The chain as it is seen on its first `kept` states. The time in the others goes to the state
  /// from which they were entered.
  [[nodiscard]] JumpChain censored(std::size_t kept) &&;
  /// The mean number of visits to each state. A chain without an end is cut off far beyond the
  /// `longest_wait`.
  [[nodiscard]] std::vector<double> visits(std::span<const double> start) const;
  [[nodiscard]] double duration(std::span<const double> visits) const;
  /// [horizon, state]: the chance of each state after so many steps, and last that of the end.
  [[nodiscard]] Matrix<double> evolve(std::span<const double> start,
                                      std::span<const double> horizons) const;
  /// The chance of having ended by each horizon, with the clock set so that the mean is `mean`.
  [[nodiscard]] std::vector<double> end_chances(std::span<const double> start, double mean,
                                                std::vector<double> horizons) const;

  Matrix<double> moves;
  std::vector<double> ends;
  std::vector<double> time;

 private:
  void eliminate(std::size_t kept);
};

}  // namespace crowdspin::cooperation
