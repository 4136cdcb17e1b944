#include "crowdspin/maxent/spins.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace crowdspin::maxent {

Spins::Spins(std::size_t spins, std::span<const std::uint64_t> states,
             std::span<const std::uint8_t> valid)
    : patterns_(spins), pattern_of_sample_(states.size() / words_for(spins), left_out) {
  const std::size_t words = words_for(spins);
  const auto kept = [&](std::size_t t) { return valid.empty() || valid[t] != 0; };
  const auto at = [&](std::size_t t) { return states.subspan(t * words, words); };
  for (std::size_t first = 0, end = 0; first < length(); first = end) {
    end = first + 1;
    if (!kept(first)) continue;
    while (end < length() && kept(end) && same_state(at(end), at(first))) ++end;
    std::fill_n(&pattern_of_sample_[first], end - first,
                patterns_.add(at(first), static_cast<double>(end - first)));
  }
}

Spins::Spins(const Matrix<std::int8_t>& values) {
  const std::size_t words = words_for(values.rows());
  std::vector<std::uint64_t> states(values.columns() * words);
  std::vector<std::uint8_t> valid(values.columns(), 1);
  for (std::size_t spin = 0; spin < values.rows(); ++spin) {
    const std::span<const std::int8_t> row = values.row(spin);
    for (std::size_t t = 0; t < row.size(); ++t) {
      states[t * words + spin / 64] |= std::uint64_t{row[t] > 0} << (spin % 64);
      valid[t] &= static_cast<std::uint8_t>(row[t] != 0);
    }
  }
  *this = Spins(values.rows(), states, valid);
}

std::size_t Spins::transitions() const {
  std::size_t count = 0;
  for (std::size_t t = 1; t < length(); ++t) {
    const std::uint32_t before = pattern_of_sample_[t - 1];
    const std::uint32_t now = pattern_of_sample_[t];
    count += static_cast<std::size_t>(before != now && before != left_out && now != left_out);
  }
  return count;
}

double Spins::correlation_time() const {
  double flips = 0;
  std::size_t steps = 0;
  for (std::size_t t = 1; t < length(); ++t) {
    const std::uint32_t before = pattern_of_sample_[t - 1];
    const std::uint32_t now = pattern_of_sample_[t];
    if (before == left_out || now == left_out) continue;
    ++steps;
    if (before == now) continue;
    for (std::size_t word = 0; word < words_for(spins()); ++word) {
      flips += std::popcount(patterns_.state(before)[word] ^ patterns_.state(now)[word]);
    }
  }
  if (flips == 0) return 1;

  std::vector<double> up_share(spins());
  for (std::size_t index = 0; index < patterns_.size(); ++index) {
    const double share = patterns_.counts()[index] / patterns_.samples();
    for_each_up(patterns_.state(index), [&](std::size_t spin) { up_share[spin] += share; });
  }
  double independent_flips = 0;
  for (const double p : up_share) independent_flips += 2 * p * (1 - p) * static_cast<double>(steps);
  // r = 1 - flips / independent_flips
  return std::clamp(2 * independent_flips / flips - 1, 1.0, patterns_.samples());
}

std::size_t Spins::block_length() const {
  const double time = correlation_time();
  const double memory = (time - 1 / time) / 2;
  const double length = std::cbrt(patterns_.samples() * std::max(1.5 * memory * memory, 1.0));
  return std::llround(std::max(std::min(length, patterns_.samples() / 10), 1.0));
}

std::vector<std::uint32_t> Spins::kept() const {
  std::vector<std::uint32_t> patterns = pattern_of_sample_;
  std::erase(patterns, left_out);
  return patterns;
}

Patterns Spins::resample(std::size_t block_length, const RandomKey& key) const {
  const std::vector<std::uint32_t> kept = this->kept();
  std::vector<std::uint32_t> counts(patterns_.size());
  Random random(key);
  for (std::size_t drawn = 0; drawn < kept.size();) {
    const std::size_t end = std::min(kept.size(), drawn + block_length);
    for (std::size_t t = random.below(kept.size()); drawn < end; ++drawn) {
      ++counts[kept[t]];
      if (++t == kept.size()) t = 0;
    }
  }
  Patterns result(spins());
  for (std::size_t index = 0; index < counts.size(); ++index) {
    if (counts[index] > 0) result.add(patterns_.state(index), counts[index]);
  }
  return result;
}

}  // namespace crowdspin::maxent
