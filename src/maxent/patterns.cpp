#include "crowdspin/maxent/patterns.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace crowdspin::maxent {

std::size_t count_up(State state) {
  std::size_t count = 0;
  for (const std::uint64_t word : state) count += std::popcount(word);
  return count;
}

std::uint32_t& Patterns::slot_of(State wanted) {
  std::uint64_t hash = 0;
  for (const std::uint64_t word : wanted) hash = (std::rotl(hash, 29) ^ word) * 0x9E3779B97F4A7C15U;
  std::size_t slot = hash >> (64 - std::countr_zero(slots_.size()));
  while (slots_[slot] != 0 && !same_state(wanted, state(slots_[slot] - 1))) {
    slot = (slot + 1) & (slots_.size() - 1);
  }
  return slots_[slot];
}

std::uint32_t Patterns::add(State added, double count) {
  if (2 * size() >= slots_.size()) {
    slots_.assign(std::max<std::size_t>(1024, 4 * slots_.size()), 0);
    for (std::uint32_t index = 0; index < size(); ++index) slot_of(state(index)) = index + 1;
  }
  std::uint32_t& slot = slot_of(added);
  if (slot == 0) {
    for (const std::uint64_t word : added) bits_.push_back(word);
    counts_.push_back(0);
    slot = size();
  }
  counts_[slot - 1] += count;
  samples_ += count;
  return slot - 1;
}

void Patterns::add_all(const Patterns& more) {
  for (std::size_t index = 0; index < more.size(); ++index)
    add(more.state(index), more.counts_[index]);
}

std::vector<double> Patterns::up_counts() const {
  std::vector<double> sums(spins_ + 1);
  for (std::size_t index = 0; index < size(); ++index)
    sums[count_up(state(index))] += counts_[index];
  return sums;
}

Patterns Patterns::select(std::span<const std::size_t> chosen) const {
  Patterns result(chosen.size());
  std::vector<std::uint64_t> part(result.words_);
  for (std::size_t index = 0; index < size(); ++index) {
    std::ranges::fill(part, 0);
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      part[i / 64] |= std::uint64_t{is_up(state(index), chosen[i])} << (i % 64);
    }
    result.add(part, counts_[index]);
  }
  return result;
}

double Patterns::entropy() const {
  double sum = 0;
  for (const double count : counts_) sum -= count / samples_ * std::log(count / samples_);
  return sum;
}

}  // namespace crowdspin::maxent
