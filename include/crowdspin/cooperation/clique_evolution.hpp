#pragma once

#include <cstdint>
#include <vector>

#include "crowdspin/cooperation/clique.hpp"

namespace crowdspin::cooperation {

/// The distribution of a clique's number of cooperators, step after step from all-defect.
class CliqueEvolution {
 public:
  /// The chain is absorbed when it reaches `goal`; a goal above the members is never reached.
  CliqueEvolution(const Clique& clique, const Ramp& ramp, std::size_t goal = SIZE_MAX);

  /// Changes the turmoil for the steps to come.
  void follow(const Ramp& ramp);
  /// Goes towards step `end` for a moment, and perhaps reaches it. Returns the sum of the
  /// distributions after each step taken, within 1e-9 for each.
  std::vector<double> advance(std::uint64_t end);

  [[nodiscard]] const std::vector<double>& distribution() const { return chance_; }
  [[nodiscard]] std::uint64_t steps_done() const { return done_; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(chance_, low_, high_, done_);
  }

 private:
  void set_rates(std::size_t first, std::size_t last);
  std::vector<double> walk(std::uint64_t steps);

  Clique clique_;
  Ramp ramp_;
  bool absorbing_;
  std::vector<double> chance_;
  std::vector<double> rise_;
  std::vector<double> fall_;
  std::size_t low_ = 0;  ///< Chances outside low_ to high_ are zero.
  std::size_t high_ = 0;
  std::uint64_t done_ = 0;
};

}  // namespace crowdspin::cooperation
