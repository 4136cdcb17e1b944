#include "crowdspin/cooperation/chains.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cooperation/chains_simd.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow foreach_target.h.
#include <hwy/cache_control.h>

#include "cooperation/neighbours-inl.hpp"
#include "cooperation/noise-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crowdspin::cooperation::HWY_NAMESPACE {

/// The members that a stretch picks. Fetching them ahead lets their cache misses overlap.
struct Picks {
  std::array<std::uint32_t, max_stretch> index;
  std::array<Member, max_stretch> member;
};

void pick_members(Chains& chains, std::size_t steps, Picks& picks) {
  const Group& group = *chains.group;
  const std::size_t members = group.members.size();
  Random random = chains.picks;
  for (std::size_t step = 0; step < steps; ++step) {
    picks.index[step] = static_cast<std::uint32_t>(random.below(members));
    picks.member[step] = group.members[picks.index[step]];
  }
  chains.picks = random;
  constexpr std::size_t cached_links = 50'000;
  if (group.neighbours.size() < cached_links) return;
  for (std::size_t step = 0; step < steps; ++step) {
    const Member& member = picks.member[step];
    for (const std::uint32_t link : {member.first, member.first + member.count}) {
      hwy::Prefetch(group.neighbours.data() + link);
      if (!group.weights.empty()) hwy::Prefetch(group.weights.data() + link);
    }
  }
  // Where even the spins outgrow the cache, the rows have come by now and say which are needed.
  constexpr std::size_t cached_words = 300'000;
  if (chains.spins.size() < cached_words) return;
  const std::size_t words = words_for(chains.lanes);
  for (std::size_t step = 0; step < steps; ++step) {
    const Member& member = picks.member[step];
    hwy::Prefetch(&chains.spins[picks.index[step] * words]);
    for (const std::uint32_t other :
         std::span(group.neighbours).subspan(member.first, member.count)) {
      hwy::Prefetch(&chains.spins[other * words]);
    }
  }
}

/// [step, replica], with room for lanes to read ahead.
using Noise = std::array<float, max_stretch * word_lanes + max_lanes>;

void draw_noise(Chains& chains, std::size_t steps, const Ramp& ramp, Noise& noise) {
  const std::size_t stride = chains.replicas;
  const std::size_t count = steps * stride + (stride > 1 ? chains.lanes - stride : 0);
  draw_exponentials(chains, count, noise.data());
  std::fill_n(noise.begin() + count, word_lanes, 0);
  if (ramp.first == 1 && ramp.last == 1) return;
  const double first = ramp.at(chains.done);
  const double slope = ramp.slope();
  for (std::size_t step = 0; step < steps; ++step) {
    const auto heat = static_cast<float>(first + slope * static_cast<double>(step));
    for (std::size_t lane = 0; lane < stride; ++lane) noise[step * stride + lane] *= heat;
  }
}

/// With a gain g from cooperating and noise e = -T ln u, a defector joins if g > -e, and a
/// cooperator stays if g > e. Where there are several replicas, one load serves all lanes, because
/// each temperature reads its replica's noise one step further ahead than the last.
template <std::size_t Width, bool OneReplica, class Neighbours>
HWY_NOINLINE void flip_members(Chains& chains, const Picks& picks, const Noise& noise,
                               std::size_t steps, Stretch& stretch) {
  constexpr std::size_t words = words_for(Width);
  const std::size_t replicas = chains.replicas;
  const std::size_t lanes = chains.lanes;
  std::array<float, Width> to_stay;
  std::array<float, Width> to_join;
  for (std::size_t lane = 0; lane < Width; ++lane) {
    to_stay[lane] = chains.temperatures[lane];
    to_join[lane] = -chains.temperatures[lane];
  }
  Neighbours neighbours(chains);
  std::uint64_t* spins = chains.spins.data();
  for (std::size_t step = 0; step < steps; ++step) {
    const Member& member = picks.member[step];
    std::uint64_t* own = spins + picks.index[step] * words;
    neighbours.count(member);
    const Floats softness = hn::Set(floats, member.softness);
    const Floats balance = hn::Set(floats, member.balance);
    std::array<std::uint64_t, words> after{};
    CROWDSPIN_UNROLL
    for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(floats)) {
      if (is_unused<Width>(lane, lanes)) break;
      const Floats drawn = OneReplica ? hn::Set(floats, noise[step])
                                      : hn::LoadU(floats, &noise[step * replicas + lane]);
      const FloatMask before = mask_at(floats, own, lane);
      const Floats heat = hn::IfThenElse(before, hn::LoadU(floats, &to_stay[lane]),
                                         hn::LoadU(floats, &to_join[lane]));
      const Floats k = neighbours.at(lane, before);
      const FloatMask cooperates = hn::Gt(k, hn::MulAdd(hn::Mul(drawn, softness), heat, balance));
      neighbours.settle(lane, k, cooperates);
      set_bits(cooperates, after.data(), lane);
    }
    for (std::size_t word = 0; word < words; ++word) {
      stretch.before[step][word] = own[word];
      stretch.after[step][word] = own[word] = after[word];
    }
  }
}

template <std::size_t Width>
void tally_flips(std::size_t lanes, std::size_t steps, Stretch& stretch) {
  const hn::CappedTag<std::int16_t, Width> d;
  for (std::size_t lane = 0; lane < lanes; lane += hn::Lanes(d)) {
    auto change = hn::Zero(d);
    auto peak = hn::Zero(d);
    auto area = hn::Zero(d);
    auto flips = hn::Zero(d);
    for (std::size_t step = 0; step < steps; ++step) {
      // A true lane is -1.
      const auto rise = hn::Sub(hn::VecFromMask(d, mask_at(d, stretch.before[step].data(), lane)),
                                hn::VecFromMask(d, mask_at(d, stretch.after[step].data(), lane)));
      change = hn::Add(change, rise);
      peak = hn::Max(peak, change);
      area = hn::Add(area, change);
      flips = hn::Add(flips, hn::Abs(rise));
    }
    hn::StoreU(change, d, &stretch.change[lane]);
    hn::StoreU(peak, d, &stretch.peak[lane]);
    hn::StoreU(area, d, &stretch.area[lane]);
    hn::StoreU(flips, d, &stretch.flips[lane]);
  }
}

template <std::size_t Width, class Neighbours>
struct TakeSteps {
  static void run(Chains& chains, std::size_t steps, const Ramp& ramp, Stretch& stretch) {
    Picks picks;
    pick_members(chains, steps, picks);
    std::copy_n(picks.index.begin(), steps, stretch.picked.begin());
    alignas(64) Noise noise;
    draw_noise(chains, steps, ramp, noise);
    if (chains.replicas == 1) {
      flip_members<Width, true, Neighbours>(chains, picks, noise, steps, stretch);
    } else if constexpr (Width <= word_lanes) {
      flip_members<Width, false, Neighbours>(chains, picks, noise, steps, stretch);
    }
    tally_flips<Width>(chains.lanes, steps, stretch);
    for (std::size_t lane = 0; lane < chains.lanes; ++lane) {
      chains.cooperators[lane] += stretch.change[lane];
    }
  }
};

template <std::size_t Width, class Neighbours>
struct AddEnergies {
  static void run(const Chains& chains, PerLane<double>& energies) {
    constexpr std::size_t summed_in_floats = 64;
    const Group& group = *chains.group;
    Neighbours neighbours(chains);
    for (std::size_t first = 0; first < group.members.size(); first += summed_in_floats) {
      std::array<float, Width> sum{};
      const std::size_t end = std::min(first + summed_in_floats, group.members.size());
      for (std::size_t index = first; index < end; ++index) {
        const auto [slope, intercept] = group.energies[index];
        neighbours.count(group.members[index]);
        CROWDSPIN_UNROLL
        for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(floats)) {
          const FloatMask own = mask_at(floats, &chains.spins[index * words_for(Width)], lane);
          const Floats term = hn::MulAdd(neighbours.at(lane, own), hn::Set(floats, slope),
                                         hn::Set(floats, intercept));
          hn::StoreU(add_if(own, hn::LoadU(floats, &sum[lane]), term), floats, &sum[lane]);
        }
      }
      for (std::size_t lane = 0; lane < Width; ++lane) energies[lane] += sum[lane];
    }
  }
};

template <std::size_t Width, class Neighbours>
struct FlipChances {
  static void run(const Chains& chains, std::span<float> chances) {
    if constexpr (Width == word_lanes) {
      Neighbours neighbours(chains);
      for (std::size_t index = 0; index < chains.group->members.size(); ++index) {
        const Member& member = chains.group->members[index];
        neighbours.count(member);
        const Floats coldness = hn::Set(floats, 1 / (member.softness * chains.temperatures[0]));
        for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(floats)) {
          const FloatMask own = mask_at(floats, &chains.spins[index], lane);
          const Floats gain =
              hn::Mul(hn::Sub(neighbours.at(lane, own), hn::Set(floats, member.balance)), coldness);
          const Floats exponent =
              hn::Min(hn::IfThenElse(own, hn::Neg(gain), gain), hn::Zero(floats));
          const Floats lowest = hn::Set(floats, -85);  // Floats end at exp(-87).
          const Floats chance = hn::Exp(floats, hn::Max(exponent, lowest));
          hn::StoreU(hn::IfThenZeroElse(hn::Lt(exponent, lowest), chance), floats,
                     &chances[index * Width + lane]);
        }
      }
    }
  }
};

/// Runs `Kernel` for the chains' kind of ties, at the least width that holds their lanes.
template <template <std::size_t, class> class Kernel, std::size_t Width = 16, class... Arguments>
void run_fitted(const Chains& chains, Arguments&... arguments) {
  if constexpr (Width < max_lanes) {
    if (chains.lanes > Width) return run_fitted<Kernel, 2 * Width>(chains, arguments...);
  }
  switch (chains.group->ties) {
    case Group::Ties::everyone:
      return Kernel<Width, Everyone<Width>>::run(arguments...);
    case Group::Ties::all_but:
      return Kernel<Width, AllBut<Width>>::run(arguments...);
    case Group::Ties::counted:
      return Kernel<Width, Rows<Width, false>>::run(arguments...);
    case Group::Ties::weighted:
      return Kernel<Width, Rows<Width, true>>::run(arguments...);
  }
}

void step_chains(Chains& chains, std::size_t steps, const Ramp& ramp, Stretch& stretch) {
  run_fitted<TakeSteps>(chains, chains, steps, ramp, stretch);
}

void add_energies(const Chains& chains, PerLane<double>& energies) {
  run_fitted<AddEnergies>(chains, chains, energies);
}

void find_flip_chances(const Chains& chains, std::span<float> chances) {
  run_fitted<FlipChances>(chains, chains, chances);
}

void add_spins(const Chains& chains, std::span<SpinCounts> counters) {
  const hn::CappedTag<std::uint8_t, word_lanes> d;
  for (std::size_t word = 0; word < counters.size(); ++word) {
    for (std::size_t lane = 0; lane < word_lanes; lane += hn::Lanes(d)) {
      std::uint8_t* counts = &counters[word][lane];
      hn::StoreU(count_where(d, &chains.spins[word], lane, hn::LoadU(d, counts)), d, counts);
    }
  }
}

}  // namespace crowdspin::cooperation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::cooperation {

HWY_EXPORT(step_chains);
HWY_EXPORT(add_energies);
HWY_EXPORT(find_flip_chances);
HWY_EXPORT(add_spins);

void Chains::step(std::size_t steps, const Ramp& ramp, Stretch& stretch) {
  HWY_DYNAMIC_DISPATCH(step_chains)(*this, group->members.empty() ? 0 : steps, ramp, stretch);
  done += steps;
}

PerLane<double> Chains::energies() const {
  PerLane<double> result;
  result.fill(group->all_defect_energy);
  HWY_DYNAMIC_DISPATCH(add_energies)(*this, result);
  return result;
}

void Chains::flip_chances(std::span<float> chances) const {
  HWY_DYNAMIC_DISPATCH(find_flip_chances)(*this, chances);
}

void Chains::count_spins(std::span<SpinCounts> counters) const {
  HWY_DYNAMIC_DISPATCH(add_spins)(*this, counters);
}

}  // namespace crowdspin::cooperation
#endif
