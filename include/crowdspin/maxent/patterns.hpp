#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace crowdspin::maxent {

/// All spins at one time: spin i is up if bit i % 64 of word i / 64 is set. Spare bits are zero.
using State = std::span<const std::uint64_t>;

constexpr std::size_t words_for(std::size_t spins) { return (spins + 63) / 64; }

inline bool is_up(State state, std::size_t spin) {
  return ((state[spin / 64] >> (spin % 64)) & 1U) != 0;
}
inline double spin_value(State state, std::size_t spin) { return is_up(state, spin) ? 1 : -1; }
inline void flip(std::span<std::uint64_t> state, std::size_t spin) {
  state[spin / 64] ^= std::uint64_t{1} << (spin % 64);
}
inline bool same_state(State a, State b) {
  std::uint64_t difference = 0;
  for (std::size_t word = 0; word < a.size() && difference == 0; ++word) {
    difference = a[word] ^ b[word];
  }
  return difference == 0;
}
std::size_t count_up(State state);

/// Calls `visit` with the number of each spin that is up.
template <class Visit>
void for_each_up(State state, const Visit& visit) {
  for (std::size_t word = 0; word < state.size(); ++word) {
    for (std::uint64_t left = state[word]; left != 0; left &= left - 1) {
      visit(64 * word + std::countr_zero(left));
    }
  }
}

/// Distinct states, in the order in which they were first added, and how often each was seen.
class Patterns {
 public:
  Patterns() = default;
  explicit Patterns(std::size_t spins) : spins_(spins), words_(words_for(spins)) {}

  /// Returns the state's index.
  std::uint32_t add(State added, double count = 1);
  void add_all(const Patterns& more);

  [[nodiscard]] std::size_t spins() const { return spins_; }
  [[nodiscard]] std::size_t size() const { return counts_.size(); }
  [[nodiscard]] State state(std::size_t index) const {
    return State(bits_).subspan(index * words_, words_);
  }
  [[nodiscard]] std::span<const double> counts() const { return counts_; }
  /// The sum of the counts.
  [[nodiscard]] double samples() const { return samples_; }

  /// The summed counts of the patterns with 0, 1, ... N spins up.
  [[nodiscard]] std::vector<double> up_counts() const;
  /// The patterns of these spins alone.
  [[nodiscard]] Patterns select(std::span<const std::size_t> chosen) const;
  /// Of the observed frequencies, in nats.
  [[nodiscard]] double entropy() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(spins_, words_, bits_, counts_, samples_, slots_);
  }

 private:
  std::uint32_t& slot_of(State wanted);

  std::size_t spins_ = 0;
  std::size_t words_ = 0;
  std::vector<std::uint64_t> bits_;
  std::vector<double> counts_;
  double samples_ = 0;
  std::vector<std::uint32_t> slots_;  ///< A hash table of indices plus one.
};

}  // namespace crowdspin::maxent
