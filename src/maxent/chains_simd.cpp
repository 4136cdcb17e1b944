#include <cstring>

#include "crowdspin/maxent/chains.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "maxent/chains_simd.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crowdspin::maxent::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Lanes = Chains::Lanes;
using Floats = hn::CappedTag<float, 16>;

/// The fields on spins `first` and `first + 1`, which share each load of the other spins.
HWY_INLINE void pair_fields(const SamplerModel& model, std::span<const Lanes> signs,
                            std::size_t first, Lanes& even, Lanes& odd) {
  const Floats d;
  const std::size_t n = hn::Lanes(d);
  const float* even_couplings = &model.couplings(first, 0);
  const float* odd_couplings = &model.couplings(first + 1, 0);
  for (std::size_t lane = 0; lane < Chains::count; lane += 4 * n) {
    auto e0 = hn::Set(d, model.fields[first]), e1 = e0, e2 = e0, e3 = e0;
    auto o0 = hn::Set(d, model.fields[first + 1]), o1 = o0, o2 = o0, o3 = o0;
    for (std::size_t j = 0; j < signs.size(); ++j) {
      const auto to_even = hn::Set(d, even_couplings[j]);
      const auto to_odd = hn::Set(d, odd_couplings[j]);
      const auto s0 = hn::Load(d, &signs[j][lane]);
      const auto s1 = hn::Load(d, &signs[j][lane + n]);
      const auto s2 = hn::Load(d, &signs[j][lane + 2 * n]);
      const auto s3 = hn::Load(d, &signs[j][lane + 3 * n]);
      e0 = hn::MulAdd(to_even, s0, e0), o0 = hn::MulAdd(to_odd, s0, o0);
      e1 = hn::MulAdd(to_even, s1, e1), o1 = hn::MulAdd(to_odd, s1, o1);
      e2 = hn::MulAdd(to_even, s2, e2), o2 = hn::MulAdd(to_odd, s2, o2);
      e3 = hn::MulAdd(to_even, s3, e3), o3 = hn::MulAdd(to_odd, s3, o3);
    }
    hn::Store(e0, d, &even[lane]), hn::Store(o0, d, &odd[lane]);
    hn::Store(e1, d, &even[lane + n]), hn::Store(o1, d, &odd[lane + n]);
    hn::Store(e2, d, &even[lane + 2 * n]), hn::Store(o2, d, &odd[lane + 2 * n]);
    hn::Store(e3, d, &even[lane + 3 * n]), hn::Store(o3, d, &odd[lane + 3 * n]);
  }
}

using Vector = hn::Vec<Floats>;
using RandomBits = std::array<std::uint32_t, 2 * Chains::count>;

HWY_INLINE void draw_bits(Random& random, RandomBits& bits) {
  for (std::size_t i = 0; i < bits.size(); i += 2) {
    const std::uint64_t word = random();
    std::memcpy(&bits[i], &word, sizeof word);
  }
}

HWY_INLINE Vector bounded_exp(Vector exponent) {
  const Floats d;
  return hn::Exp(d, hn::Clamp(exponent, hn::Set(d, -60.0F), hn::Set(d, 60.0F)));
}

/// 1 / (1 + exp(exponent))
HWY_INLINE Vector chance_of(Vector exponent) {
  const Vector one = hn::Set(Floats(), 1.0F);
  return hn::Div(one, hn::Add(one, bounded_exp(exponent)));
}

/// 1 with that chance, and otherwise -1.
HWY_INLINE Vector heat_bath(Vector exponent, const std::uint32_t* random_bits) {
  const Floats d;
  const hn::RebindToSigned<Floats> di;
  const auto bits = hn::ShiftRight<8>(hn::Load(hn::RebindToUnsigned<Floats>(), random_bits));
  const Vector draw = hn::Add(hn::ConvertTo(d, hn::BitCast(di, bits)), hn::Set(d, 0.5F));
  const auto up = hn::Le(hn::MulAdd(draw, bounded_exp(exponent), draw), hn::Set(d, 0x1p24F));
  return hn::IfThenElse(up, hn::Set(d, 1.0F), hn::Set(d, -1.0F));
}

HWY_INLINE Vector look_up(const std::vector<float>& table, Vector place) {
  if (table.empty()) return hn::Zero(Floats());
  return hn::GatherIndex(Floats(), table.data(),
                         hn::ConvertTo(hn::RebindToSigned<Floats>(), place));
}

/// 1 for an up spin, and 0 for a down spin.
HWY_INLINE Vector as_count(Vector sign) {
  const Vector half = hn::Set(Floats(), 0.5F);
  return hn::MulAdd(sign, half, half);
}

/// How much more the ensembles of these lanes charge for `to` up spins than for `from`.
HWY_INLINE Vector added_cost(const Chains::Ensembles& ensembles, std::size_t lane, Vector from,
                             Vector to) {
  const Floats d;
  const Vector fewest = hn::Load(d, &ensembles.fewest[lane]);
  const Vector most = hn::Load(d, &ensembles.most[lane]);
  const Vector before = hn::Sub(from, hn::Clamp(from, fewest, most));
  const Vector after = hn::Sub(to, hn::Clamp(to, fewest, most));
  return hn::Mul(hn::Load(d, &ensembles.half_stiffness[lane]),
                 hn::Mul(hn::Sub(after, before), hn::Add(after, before)));
}

HWY_INLINE Vector mirrored_count(const SamplerModel& model, Vector up_spins) {
  return hn::Sub(hn::Set(Floats(), static_cast<float>(model.spins)), up_spins);
}

/// Half of the energy that these lanes' mirror images have more.
HWY_INLINE Vector mirror_pull(const SamplerModel& model, std::span<const Lanes> signs,
                              std::size_t lane, Vector up_spins) {
  const Floats d;
  Vector pull = hn::Sub(look_up(model.potential, up_spins),
                        look_up(model.potential, mirrored_count(model, up_spins)));
  for (std::size_t i = 0; i < model.spins; ++i) {
    pull = hn::MulAdd(hn::Set(d, model.fields[i]), hn::Load(d, &signs[i][lane]), pull);
  }
  return pull;
}

struct Sweep {
  const SamplerModel& model;
  const Chains::Ensembles& ensembles;
  std::span<Lanes> signs;
  Lanes& up_spins;
  Lanes energy_change{};

  /// Turns the spin up with probability 1 / (1 + exp(-2 field / T + cost)), and passes its change
  /// on to the fields of the `next` spin.
  HWY_INLINE void update(std::size_t spin, const Lanes& fields, const std::uint32_t* bits,
                         Lanes& next) {
    const Floats d;
    const Vector coupling = hn::Set(d, model.couplings(spin, spin ^ 1U));
    Lanes& own = signs[spin];
    for (std::size_t lane = 0; lane < Chains::count; lane += hn::Lanes(d)) {
      const Vector before = hn::Load(d, &own[lane]);
      const Vector others = hn::Sub(hn::Load(d, &up_spins[lane]), as_count(before));
      const Vector field = hn::Add(hn::Load(d, &fields[lane]), look_up(model.rises, others));
      const Vector cost = added_cost(ensembles, lane, others, hn::Add(others, hn::Set(d, 1.0F)));
      const Vector after =
          heat_bath(hn::MulAdd(hn::Load(d, &ensembles.slopes[lane]), field, cost), bits + lane);
      const Vector change = hn::Sub(after, before);
      hn::Store(after, d, &own[lane]);
      hn::Store(hn::Add(others, as_count(after)), d, &up_spins[lane]);
      hn::Store(hn::NegMulAdd(change, field, hn::Load(d, &energy_change[lane])), d,
                &energy_change[lane]);
      hn::Store(hn::MulAdd(coupling, change, hn::Load(d, &next[lane])), d, &next[lane]);
    }
  }

  /// Offers each chain its mirror image, which only the fields tell apart. Strong couplings make
  /// twin valleys, such as all down and all up, between which single flips never pass.
  HWY_INLINE void offer_mirror(const RandomBits& bits) {
    const Floats d;
    for (std::size_t lane = 0; lane < Chains::count; lane += hn::Lanes(d)) {
      const Vector up = hn::Load(d, &up_spins[lane]);
      const Vector down = mirrored_count(model, up);
      const Vector pull = mirror_pull(model, signs, lane, up);
      const Vector keep = heat_bath(hn::MulAdd(hn::Load(d, &ensembles.slopes[lane]), pull,
                                               added_cost(ensembles, lane, down, up)),
                                    &bits[lane]);
      for (Lanes& spin : signs) hn::Store(hn::Mul(keep, hn::Load(d, &spin[lane])), d, &spin[lane]);
      hn::Store(hn::MulAdd(as_count(keep), hn::Sub(up, down), down), d, &up_spins[lane]);
      const Vector rise = hn::NegMulAdd(keep, pull, pull);
      hn::Store(hn::Add(hn::Load(d, &energy_change[lane]), rise), d, &energy_change[lane]);
    }
  }
};

Lanes sweep_chains(const SamplerModel& model, const Chains::Ensembles& ensembles,
                   std::span<Lanes> signs, Lanes& up_spins, Random& stream) {
  const Floats d;
  for (std::size_t lane = 0; lane < Chains::count; lane += hn::Lanes(d)) {
    Vector sum = hn::Zero(d);
    for (const Lanes& spin : signs.first(model.spins))
      sum = hn::Add(sum, as_count(hn::Load(d, &spin[lane])));
    hn::Store(sum, d, &up_spins[lane]);
  }
  Sweep sweep{model, ensembles, signs, up_spins};
  Random random = stream;
  alignas(64) RandomBits bits;
  Lanes even;
  Lanes odd;
  for (std::size_t first = 0; first < signs.size(); first += 2) {
    draw_bits(random, bits);
    pair_fields(model, signs, first, even, odd);
    sweep.update(first, even, bits.data(), odd);
    if (first + 1 < model.spins) sweep.update(first + 1, odd, &bits[Chains::count], even);
  }
  draw_bits(random, bits);
  sweep.offer_mirror(bits);
  stream = random;
  return sweep.energy_change;
}

Chains::Exits measure_exits(const SamplerModel& model, std::span<const Lanes> signs,
                            const Lanes& up_spins) {
  const Floats d;
  Chains::Exits exits{};
  std::array<Lanes, 2> fields;
  for (std::size_t spin = 0; spin < model.spins; ++spin) {
    if (spin % 2 == 0) pair_fields(model, signs, spin, fields[0], fields[1]);
    for (std::size_t lane = 0; lane < Chains::count; lane += hn::Lanes(d)) {
      const Vector sign = hn::Load(d, &signs[spin][lane]);
      const Vector up = as_count(sign);
      const Vector others = hn::Sub(hn::Load(d, &up_spins[lane]), up);
      const Vector field =
          hn::Add(hn::Load(d, &fields[spin % 2][lane]), look_up(model.rises, others));
      const Vector chance = chance_of(hn::Mul(hn::Add(sign, sign), field));
      hn::Store(hn::MulAdd(hn::Sub(up, sign), chance, hn::Load(d, &exits.raising[lane])), d,
                &exits.raising[lane]);
      hn::Store(hn::MulAdd(up, chance, hn::Load(d, &exits.lowering[lane])), d,
                &exits.lowering[lane]);
    }
  }
  for (std::size_t lane = 0; lane < Chains::count; lane += hn::Lanes(d)) {
    const Vector pull = mirror_pull(model, signs, lane, hn::Load(d, &up_spins[lane]));
    hn::Store(chance_of(hn::Add(pull, pull)), d, &exits.mirroring[lane]);
  }
  return exits;
}

void pack_chains(std::span<const Lanes> signs, Matrix<std::uint64_t>& states) {
  for (std::size_t word = 0; word < states.columns(); ++word) {
    std::array<std::uint64_t, Chains::count> bits{};
    for (std::size_t spin = 64 * word; spin < std::min(signs.size(), 64 * word + 64); ++spin) {
      for (std::size_t chain = 0; chain < Chains::count; ++chain) {
        bits[chain] |= std::uint64_t{signs[spin][chain] > 0} << (spin % 64);
      }
    }
    for (std::size_t chain = 0; chain < Chains::count; ++chain) states(chain, word) = bits[chain];
  }
}

}  // namespace crowdspin::maxent::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::maxent {

HWY_EXPORT(sweep_chains);
HWY_EXPORT(measure_exits);
HWY_EXPORT(pack_chains);

std::array<float, Chains::count> Chains::sweep(const SamplerModel& model) {
  return HWY_DYNAMIC_DISPATCH(sweep_chains)(model, ensembles_, signs_, up_spins_, random_);
}

Chains::Exits Chains::exits(const SamplerModel& model) const {
  return HWY_DYNAMIC_DISPATCH(measure_exits)(model, signs_, up_spins_);
}

Matrix<std::uint64_t> Chains::states() const {
  Matrix<std::uint64_t> result(count, words_for(spins_));
  HWY_DYNAMIC_DISPATCH(pack_chains)(std::span(signs_).first(spins_), result);
  return result;
}

}  // namespace crowdspin::maxent
#endif
