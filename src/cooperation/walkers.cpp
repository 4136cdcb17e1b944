#include "crowdspin/cooperation/walkers.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace crowdspin::cooperation {
namespace {

using BitSquare = std::array<std::uint64_t, word_lanes>;

/// Swaps the off-diagonal blocks of this width, and then those within each block.
template <std::size_t Width = word_lanes / 2>
void transpose(BitSquare& rows, std::uint64_t low = 0xffffffff) {
  for (std::size_t block = 0; block < word_lanes; block += 2 * Width) {
    for (std::size_t row = block; row < block + Width; ++row) {
      const std::uint64_t differ = ((rows[row] >> Width) ^ rows[row + Width]) & low;
      rows[row] ^= differ << Width;
      rows[row + Width] ^= differ;
    }
  }
  if constexpr (Width > 1) transpose<Width / 2>(rows, low ^ (low << Width / 2));
}

std::uint64_t hash_of(State state) {
  std::uint64_t hash = 0;
  for (const std::uint64_t word : state) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    hash ^= hash >> 32;
  }
  return hash * 0x9e3779b97f4a7c15 >> 32;
}

}  // namespace

double Walkers::weight() const { return std::accumulate(weights.begin(), weights.end(), 0.0); }

void Walkers::add(State state, double weight) {
  words = state.size();
  for (const std::uint64_t word : state) spins.push_back(word);
  weights.push_back(weight);
}

void Walkers::add_flipped(State state, std::size_t member, double weight) {
  add(state, weight);
  spins[spins.size() - words + member / word_lanes] ^= std::uint64_t{1} << member % word_lanes;
}

Walkers Walkers::merged() const {
  constexpr std::uint32_t vacant = UINT32_MAX;
  std::vector<std::uint32_t> slots(std::bit_ceil(2 * size()), vacant);
  const std::size_t last = slots.size() - 1;
  Walkers distinct;
  for (std::size_t index = 0; index < size(); ++index) {
    std::size_t slot = hash_of(state(index)) & last;
    while (slots[slot] != vacant &&
           !std::ranges::equal(distinct.state(slots[slot]), state(index))) {
      slot = (slot + 1) & last;
    }
    if (slots[slot] == vacant) {
      slots[slot] = static_cast<std::uint32_t>(distinct.size());
      distinct.add(state(index), 0);
    }
    distinct.weights[slots[slot]] += weights[index];
  }
  return distinct;
}

WalkerLanes::WalkerLanes(const Group& group, double temperature, const RandomKey& key)
    : chains(group, std::array{temperature}, word_lanes, key) {
  const std::vector<std::uint64_t> all_defect(words_for(members()));
  for (std::size_t lane = 0; lane < word_lanes; ++lane) states_.add(all_defect, 1);
}

std::size_t WalkerLanes::load(const Walkers& walkers, std::size_t first, std::size_t stride) {
  std::size_t filled = 0;
  chains.cooperators.fill(0);
  for (; filled < word_lanes && first + filled * stride < walkers.size(); ++filled) {
    chains.cooperators[filled] =
        static_cast<std::int32_t>(count_cooperators(walkers.state(first + filled * stride)));
  }
  for (std::size_t member = 0; member < members(); member += word_lanes) {
    BitSquare bits{};
    for (std::size_t lane = 0; lane < filled; ++lane) {
      bits[lane] = walkers.state(first + lane * stride)[member / word_lanes];
    }
    transpose(bits);
    std::copy_n(bits.begin(), std::min(word_lanes, members() - member), &chains.spins[member]);
  }
  return filled;
}

const Walkers& WalkerLanes::states() {
  for (std::size_t member = 0; member < members(); member += word_lanes) {
    BitSquare bits{};
    std::copy_n(&chains.spins[member], std::min(word_lanes, members() - member), bits.begin());
    transpose(bits);
    for (std::size_t lane = 0; lane < word_lanes; ++lane) {
      states_.spins[lane * states_.words + member / word_lanes] = bits[lane];
    }
  }
  return states_;
}

std::uint64_t WalkerLanes::step(std::size_t steps, std::size_t goal) {
  std::uint64_t reached = 0;
  Stretch stretch;
  for (std::size_t done = 0; done < steps; done += max_stretch) {
    chains.step(std::min(steps - done, max_stretch), Ramp{}, stretch);
    for (std::size_t lane = 0; lane < word_lanes; ++lane) {
      const std::size_t peak = chains.cooperators[lane] - stretch.change[lane] + stretch.peak[lane];
      reached |= static_cast<std::uint64_t>(peak >= goal) << lane;
    }
  }
  return reached;
}

std::span<const float> WalkerLanes::flip_chances() {
  chances_.resize(members() * word_lanes);
  chains.flip_chances(chances_);
  return chances_;
}

}  // namespace crowdspin::cooperation
