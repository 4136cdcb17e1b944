#pragma once

#include <complex>
#include <span>
#include <vector>

#include "crowdspin/signal/cycles.hpp"

namespace crowdspin::rhythms {

/// Calls `visit(t, exp(-2 pi i t / period))` for each sample from `begin` up to `end`.
template <class Visit>
void for_each_turn(double period, std::size_t begin, std::size_t end, const Visit& visit) {
  constexpr double full_turn = 6.283185307179586;
  const std::complex<double> turn = std::polar(1.0, -full_turn / period);
  std::complex<double> phase = std::polar(1.0, -full_turn * std::fmod(begin, period) / period);
  for (std::size_t t = begin; t < end; ++t) {
    visit(t, phase);
    phase = {phase.real() * turn.real() - phase.imag() * turn.imag(),
             phase.real() * turn.imag() + phase.imag() * turn.real()};
  }
}

/// A channel cut into up to 16 blocks of whole cycles, less its moving mean over one cycle. That
/// takes out trends, which would look alike in every block, and leaves every harmonic. It is then
/// divided by its moving deviation over one block, so that no busy spell decides.
class CycleBlocks {
 public:
  CycleBlocks(std::span<const double> values, double period);

  /// Each block's Fourier coefficient at a harmonic. An empty or constant block gives 0.
  [[nodiscard]] std::vector<std::complex<double>> coefficients(int harmonic) const;
  /// The mean square of the channel about its moving mean.
  [[nodiscard]] double variance() const { return variance_; }
  [[nodiscard]] double block_length() const { return 1.0 * starts_.back() / (starts_.size() - 1); }

 private:
  double period_;
  std::vector<double> swing_;  ///< 0 in gaps.
  std::vector<std::size_t> starts_;
  double variance_ = 0;
};

/// `values` less their centred mean over `period` samples, and 0 where they are missing.
std::vector<double> about_moving_mean(std::span<const double> values, double period);

}  // namespace crowdspin::rhythms
