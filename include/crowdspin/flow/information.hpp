#pragma once

#include <memory>
#include <span>
#include <vector>

#include "crowdspin/flow/record.hpp"

namespace crowdspin::flow {

/// A source as one estimate sees it: at a true lag, or delayed around the record's circle.
struct Reading {
  std::size_t channel;
  std::size_t offset;
  bool is_rotated = false;
};

/// The mean and the deviation of the estimates of a source that is rotated.
struct Chance {
  double centre;
  double spread;
};

/// Estimates what sources tell about a target beyond its conditions, in bits.
class Information {
 public:
  virtual ~Information() = default;

  /// How many more conditions the samples can bear. It is negative if there are too many already.
  [[nodiscard]] virtual int room() const = 0;
  /// Each source is its last `history` samples. Readings of one channel should stand together.
  [[nodiscard]] virtual std::vector<double> bits(std::span<const Reading> readings,
                                                 std::size_t history) const = 0;
  /// Of all the variables together, at each sample; NaN where a term is missing.
  [[nodiscard]] virtual Signal local_bits(std::span<const Variable> variables) const = 0;

  /// Estimates that cannot be negative are about chi-squared by chance, so their roots are scored.
  [[nodiscard]] virtual bool counts_roots() const { return true; }

  struct WithChance {
    std::vector<double> bits;
    std::vector<Chance> chance;
  };
  /// Also the chance of each of `channels`, from rotations that are the same in every call.
  [[nodiscard]] WithChance bits_and_chance(std::vector<Reading> readings,
                                           std::span<const std::size_t> channels,
                                           std::size_t history, const Record& record) const;
};

/// Nearest neighbours are counted for this many readings at once, so that their values take at most
/// `most_lane_bytes`, or else for 16.
std::size_t lanes_at_once(std::size_t samples, std::size_t history);
inline constexpr std::size_t most_lane_bytes = 256 << 20;

/// By the record's estimator, where `automatic` counts as `classes`.
std::unique_ptr<Information> information_given(const Record& record, std::size_t target,
                                               std::vector<Variable> conditions);

}  // namespace crowdspin::flow
