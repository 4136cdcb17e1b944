#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/rhythms/background.hpp"
#include "crowdspin/core/random.hpp"
#include "crowdspin/information/symbols.hpp"
#include "crowdspin/signal/locking.hpp"

namespace crowdspin::rhythms {

/// The null of the whole chain: channels are independent but for their cycle.
///
/// Each channel is rotated by its own number of whole cycles, which keeps its spikes, its nights
/// and its own rhythms. All rotations are equally likely, none and equal ones included: they form
/// a group, which makes the data one more surrogate and the test exact. What follows the last
/// whole cycle stays in place, and so do gaps that most channels share.
class ChannelShifts {
 public:
  /// `data` [channel, sample] must outlive this. With a `background`, only its residuals move.
  ChannelShifts(const Matrix<double>& data, const Cycle& cycle,
                std::optional<Background> background = std::nullopt);

  /// The number of ways in which the channels can stand against each other. No p-value can be
  /// expected below its inverse.
  [[nodiscard]] double arrangements() const;

  void shift(std::size_t channel, const RandomKey& key, std::span<double> out) const;
  void load(const RandomKey& key, signal::Locking& locking) const;

 private:
  const Matrix<double>* data_;
  Cycle cycle_;
  std::optional<Background> background_;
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
