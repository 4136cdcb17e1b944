#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/information/rotations.hpp"
#include "crowdspin/rhythms/agreement.hpp"
#include "crowdspin/rhythms/background.hpp"
#include "crowdspin/signal/locking.hpp"

namespace crowdspin::rhythms {

/// The null of the whole chain: channels are independent but for their cycle.
///
/// Each channel is rotated by its own number of whole cycles, which keeps its spikes, its nights
/// and its own rhythms. All rotations are equally likely, none and equal ones included: they form
/// a group, which makes the data one more surrogate and the test exact. What follows the last
/// whole cycle stays in place, and so do gaps that most channels share.
///
/// Segments are rotated each by itself. Where there are many, as trials are, each channel takes
/// its values from another trial instead, which cuts none and keeps what all trials have in common.
class ChannelShifts {
 public:
  /// `series` must outlive this. With a `background`, only its residuals move. Those of the
  /// `steady` periods that whole cycles would not keep are fitted, and stay in place.
  ChannelShifts(const Series& series, const Cycle& cycle, std::vector<double> steady = {},
                std::optional<Background> background = std::nullopt);

  /// The number of ways in which the channels can stand against each other. No p-value can be
  /// expected below its inverse.
  [[nodiscard]] double arrangements() const;
  [[nodiscard]] bool exchanges_trials() const { return segments_.size() >= fewest_trials; }
  /// What moves, as [channel, sample].
  [[nodiscard]] const Matrix<double>& moving() const;
  /// Long parts of what moves, in most of which a surrogate has no seam.
  [[nodiscard]] std::vector<Segment> stretches() const;
  /// The share of a pair's windows of this length that no seam cuts.
  [[nodiscard]] double uncut_share(double window) const;

  /// Returns the seams.
  std::vector<std::size_t> shift(std::size_t channel, const RandomKey& key,
                                 std::span<double> out) const;
  Seams load(const RandomKey& key, signal::Locking& locking) const;

 private:
  static constexpr std::size_t fewest_trials = 8;

  [[nodiscard]] std::size_t whole_cycles_of(Segment segment) const {
    return cycle_.start(cycle_.repeats(segment.size()));
  }
  /// Returns the offset.
  std::size_t rotate(std::size_t channel, Segment segment, const RandomKey& key,
                     std::span<double> out) const;
  void exchange(std::size_t channel, const RandomKey& key, std::span<double> out) const;

  const Matrix<double>* data_;
  Cycle cycle_;
  std::vector<Segment> segments_;
  std::optional<Background> background_;
  Matrix<double> steady_;    ///< Empty if whole cycles keep all that is steady.
  Matrix<double> unsteady_;  ///< The rest, if they do not.
  std::vector<std::size_t> shared_gaps_;
  std::vector<std::uint8_t> in_shared_gap_;
};

/// A null for flows: the source band on another day, at the same hour and as busy.
///
/// Nights and busy spells drive all bands at once, and a rotation of the source, which parts them,
/// would call that a flow. Here the record is cut into cycles, which change places only with those
/// of a like level of activity.
class CycleExchange {
 public:
  CycleExchange(const Matrix<double>& data, const Cycle& cycle);

  /// The number of orders of the pieces.
  [[nodiscard]] double arrangements() const;
  [[nodiscard]] std::vector<information::Symbols> exchange(
      std::span<const information::Symbols> sources, const RandomKey& key) const;

 private:
  std::size_t piece_length_ = 0;
  std::vector<std::vector<std::size_t>> groups_;  ///< The first sample of each piece.
};

}  // namespace crowdspin::rhythms
