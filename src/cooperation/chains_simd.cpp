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
}

/// One value for each step, or for each step and lane, with room to read a whole vector at the end.
using Noise = std::array<float, max_stretch * max_lanes + max_lanes>;

void draw_noise(Chains& chains, std::size_t steps, const Ramp& ramp, Noise& noise) {
  const std::size_t stride = chains.shared_noise ? 1 : chains.lanes;
  draw_exponentials(chains, steps * stride, noise.data());
  std::fill_n(noise.begin() + steps * stride, max_lanes, 0);
  if (ramp.first == 1 && ramp.last == 1) return;
  const double first = ramp.at(chains.done);
  const double slope = ramp.slope();
  for (std::size_t step = 0; step < steps; ++step) {
    const auto heat = static_cast<float>(first + slope * static_cast<double>(step));
    for (std::size_t lane = 0; lane < stride; ++lane) noise[step * stride + lane] *= heat;
  }
}

/// With a gain g from cooperating and noise e = -T ln u, a defector joins if g > -e, and a
/// cooperator stays if g > e.
template <std::size_t Width, class Neighbours>
void flip_members(Chains& chains, const Picks& picks, const Noise& noise, std::size_t steps,
                  Stretch& stretch) {
  const hn::CappedTag<float, Width> d;
  const bool shared = chains.shared_noise;
  const std::size_t lanes = chains.lanes;
  const PerLane<float> temperatures = chains.temperatures;
  Neighbours neighbours(chains);
  std::uint64_t* spins = chains.spins.data();
  for (std::size_t step = 0; step < steps; ++step) {
    const Member& member = picks.member[step];
    std::uint64_t& own = spins[picks.index[step]];
    Floats<Width> k;
    neighbours.sum(member, own, k);
    std::uint64_t after = 0;
    for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(d)) {
      const auto drawn =
          shared ? hn::Set(d, noise[step]) : hn::LoadU(d, &noise[step * lanes + lane]);
      const auto e = hn::Mul(drawn, hn::LoadU(d, &temperatures[lane]));
      const auto gain = hn::MulAdd(hn::LoadU(d, &k[lane]), hn::Set(d, member.slope),
                                   hn::Set(d, member.intercept));
      after |= bits_at(d, hn::Gt(gain, hn::IfThenElse(mask_at(d, own, lane), e, hn::Neg(e))), lane);
    }
    stretch.before[step] = own;
    stretch.after[step] = own = after;
    neighbours.settle(k, own);
  }
}

template <std::size_t Width>
void tally_flips(std::size_t steps, Stretch& stretch) {
  const hn::CappedTag<std::int16_t, Width> d;
  for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(d)) {
    auto change = hn::Zero(d);
    auto peak = hn::Zero(d);
    auto area = hn::Zero(d);
    auto flips = hn::Zero(d);
    for (std::size_t step = 0; step < steps; ++step) {
      // A true lane is -1.
      const auto rise = hn::Sub(hn::VecFromMask(d, mask_at(d, stretch.before[step], lane)),
                                hn::VecFromMask(d, mask_at(d, stretch.after[step], lane)));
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

template <std::size_t Width>
void step_lanes(Chains& chains, std::size_t steps, const Ramp& ramp, Stretch& stretch) {
  Picks picks;
  pick_members(chains, steps, picks);
  alignas(64) Noise noise;
  draw_noise(chains, steps, ramp, noise);
  switch (chains.group->ties) {
    case Group::Ties::everyone:
      flip_members<Width, Everyone<Width>>(chains, picks, noise, steps, stretch);
      break;
    case Group::Ties::counted:
      flip_members<Width, Counted<Width>>(chains, picks, noise, steps, stretch);
      break;
    case Group::Ties::weighted:
      flip_members<Width, Weighted<Width>>(chains, picks, noise, steps, stretch);
      break;
  }
  tally_flips<Width>(steps, stretch);
  for (std::size_t lane = 0; lane < Width; ++lane) chains.cooperators[lane] += stretch.change[lane];
}

void step_chains(Chains& chains, std::size_t steps, const Ramp& ramp, Stretch& stretch) {
  if (chains.lanes <= 16) return step_lanes<16>(chains, steps, ramp, stretch);
  if (chains.lanes <= 32) return step_lanes<32>(chains, steps, ramp, stretch);
  step_lanes<max_lanes>(chains, steps, ramp, stretch);
}

template <class Neighbours>
void add_member_energies(const Chains& chains, PerLane<double>& energies) {
  constexpr std::size_t summed_in_floats = 64;
  const hn::CappedTag<float, max_lanes> d;
  const Group& group = *chains.group;
  const Neighbours neighbours(chains);
  for (std::size_t first = 0; first < group.members.size(); first += summed_in_floats) {
    Floats<max_lanes> sum{};
    const std::size_t end = std::min(first + summed_in_floats, group.members.size());
    for (std::size_t index = first; index < end; ++index) {
      const std::uint64_t& own = chains.spins[index];
      const auto [slope, intercept] = group.energies[index];
      Floats<max_lanes> k;
      neighbours.sum(group.members[index], own, k);
      for (std::size_t lane = 0; lane < max_lanes; lane += hn::Lanes(d)) {
        const auto term =
            hn::MulAdd(hn::LoadU(d, &k[lane]), hn::Set(d, slope), hn::Set(d, intercept));
        const auto added = hn::IfThenElseZero(mask_at(d, own, lane), term);
        hn::StoreU(hn::Add(hn::LoadU(d, &sum[lane]), added), d, &sum[lane]);
      }
    }
    for (std::size_t lane = 0; lane < max_lanes; ++lane) energies[lane] += sum[lane];
  }
}

void add_energies(const Chains& chains, PerLane<double>& energies) {
  switch (chains.group->ties) {
    case Group::Ties::everyone:
      return add_member_energies<Everyone<max_lanes>>(chains, energies);
    case Group::Ties::counted:
      return add_member_energies<Counted<max_lanes>>(chains, energies);
    case Group::Ties::weighted:
      return add_member_energies<Weighted<max_lanes>>(chains, energies);
  }
}

void add_spins(const Chains& chains, std::span<PerLane<std::uint8_t>> counters) {
  for (std::size_t index = 0; index < counters.size(); ++index) {
    std::uint8_t* counts = counters[index].data();
    add_where<max_lanes>(chains.spins[index], std::uint8_t{1}, counts, counts);
  }
}

}  // namespace crowdspin::cooperation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::cooperation {

HWY_EXPORT(step_chains);
HWY_EXPORT(add_energies);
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

void Chains::count_spins(std::span<PerLane<std::uint8_t>> counters) const {
  HWY_DYNAMIC_DISPATCH(add_spins)(*this, counters);
}

}  // namespace crowdspin::cooperation
#endif
