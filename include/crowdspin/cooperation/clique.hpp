#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "crowdspin/cooperation/model.hpp"

namespace crowdspin::cooperation {

/// Identical members who all sense each other. The number of cooperators is then a birth-death
/// chain, which needs no sampling.
struct Clique {
  std::size_t size = 0;
  std::size_t defectors = 0;
  Model model = {};

  /// Conditional cooperators. A lone member senses nobody, and so is none.
  [[nodiscard]] std::size_t members() const { return size > 1 ? size - defectors : 0; }
  [[nodiscard]] double burst_ceiling() const;

  /// H / n by Eq. 1: the hill of Fig. 1.
  [[nodiscard]] double energy(std::size_t cooperators) const;
  /// -Delta H for one more member to join `cooperators` others.
  [[nodiscard]] double gain(std::size_t cooperators) const;
  /// The chance that a step adds a cooperator.
  [[nodiscard]] double rise_chance(std::size_t cooperators, double temperature) const;
  [[nodiscard]] double fall_chance(std::size_t cooperators, double temperature) const;

  /// The mean number of cooperators in equilibrium.
  [[nodiscard]] double equilibrium_cooperators(double temperature) const;
  /// Whether, in equilibrium at some T below the ceiling, half of the members cooperate.
  [[nodiscard]] bool bursts() const;
  /// From all-defect until `goal` members first cooperate at once.
  [[nodiscard]] double mean_steps_to(std::size_t goal, double temperature) const;
};

/// The fewest defectors with which a clique does not burst.
std::size_t min_blocking_defectors(std::size_t size, const Model& model);

/// The distribution of a clique's number of cooperators, step after step from all-defect.
class CliqueEvolution {
 public:
  /// The chain is absorbed when it reaches `goal`; a goal above the members is never reached.
  CliqueEvolution(const Clique& clique, const Ramp& ramp, std::size_t goal = SIZE_MAX);

  /// Returns the sum of the distributions after each of these steps, within 1e-9 for each.
  std::vector<double> advance(std::uint64_t steps);

  [[nodiscard]] const std::vector<double>& distribution() const { return chance_; }
  [[nodiscard]] std::uint64_t steps_done() const { return done_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(chance_, low_, high_, done_);
  }

 private:
  void set_rates(std::size_t first, std::size_t last);
  void walk(std::uint64_t steps, std::vector<double>& sum);
  void leap(std::uint64_t stride, std::uint64_t end, std::vector<double>& sum);

  Clique clique_;
  Ramp ramp_;
  bool absorbing_;
  std::vector<double> chance_;
  std::vector<double> rise_;
  std::vector<double> fall_;
  std::vector<double> flux_;
  std::size_t low_ = 0;  ///< Chances outside low_ to high_ are zero.
  std::size_t high_ = 0;
  std::uint64_t done_ = 0;
};

}  // namespace crowdspin::cooperation
