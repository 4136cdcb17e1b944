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

/// A spin turns up with probability 1 / (1 + exp(-2 field / T)).
template <class V>
HWY_INLINE V heat_bath(V field, V slope, const std::uint32_t* random_bits) {
  const Floats d;
  const hn::RebindToSigned<Floats> di;
  const auto bits = hn::ShiftRight<8>(hn::Load(hn::RebindToUnsigned<Floats>(), random_bits));
  const V draw = hn::Add(hn::ConvertTo(d, hn::BitCast(di, bits)), hn::Set(d, 0.5F));
  const V exponent = hn::Clamp(hn::Mul(slope, field), hn::Set(d, -30.0F), hn::Set(d, 30.0F));
  const auto up = hn::Le(hn::MulAdd(draw, hn::Exp(d, exponent), draw), hn::Set(d, 0x1p24F));
  return hn::IfThenElse(up, hn::Set(d, 1.0F), hn::Set(d, -1.0F));
}

template <class V>
HWY_INLINE V look_up(const std::vector<float>& table, V place) {
  return hn::GatherIndex(Floats(), table.data(), hn::ConvertTo(hn::RebindToSigned<Floats>(), place));
}

/// Updates one spin in a vector of chains, and returns its change. `field` gains the potential's
/// part, and `up_spins` stays true.
template <class V>
HWY_INLINE V update_spin(const SamplerModel& model, std::size_t spin, V& field, V slope,
                         const std::uint32_t* random_bits, float* sign, float* up_spins) {
  const Floats d;
  const V half = hn::Set(d, 0.5F);
  const V before = hn::Load(d, sign);
  const bool is_counted = spin < model.rises.size();
  if (is_counted) {
    const V others = hn::Sub(hn::Load(d, up_spins), hn::MulAdd(before, half, half));
    field = hn::Add(field, look_up(model.rises, others));
  }
  const V after = heat_bath(field, slope, random_bits);
  hn::Store(after, d, sign);
  const V change = hn::Sub(after, before);
  if (is_counted) hn::Store(hn::MulAdd(change, half, hn::Load(d, up_spins)), d, up_spins);
  return change;
}

using RandomBits = std::array<std::uint32_t, 2 * Chains::count>;

HWY_INLINE void draw_bits(Random& random, RandomBits& bits) {
  for (std::size_t i = 0; i < bits.size(); i += 2) {
    const std::uint64_t word = random();
    std::memcpy(&bits[i], &word, sizeof word);
  }
}

/// Offers each chain its mirror image, which only the fields tell apart. Strong couplings make
/// twin valleys, such as all down and all up, between which single flips never pass.
HWY_INLINE void offer_mirror(const SamplerModel& model, std::span<Lanes> signs, const Lanes& slopes,
                             const Lanes& up_spins, const RandomBits& bits, std::span<float> energy_change) {
  const Floats d;
  for (std::size_t lane = 0; lane < Chains::count; lane += hn::Lanes(d)) {
    auto pull = hn::Zero(d);
    if (!model.potential.empty()) {
      const auto up = hn::Load(d, &up_spins[lane]);
      const auto down = hn::Sub(hn::Set(d, static_cast<float>(model.rises.size())), up);
      pull = hn::Sub(look_up(model.potential, up), look_up(model.potential, down));
    }
    for (std::size_t i = 0; i < signs.size(); ++i) {
      pull = hn::MulAdd(hn::Set(d, model.fields[i]), hn::Load(d, &signs[i][lane]), pull);
    }
    const auto keep = heat_bath(pull, hn::Load(d, &slopes[lane]), &bits[lane]);
    for (Lanes& spin : signs) hn::Store(hn::Mul(keep, hn::Load(d, &spin[lane])), d, &spin[lane]);
    const auto rise = hn::NegMulAdd(keep, pull, pull);
    hn::StoreU(hn::Add(hn::LoadU(d, &energy_change[lane]), rise), d, &energy_change[lane]);
  }
}

void sweep_chains(const SamplerModel& model, std::span<Lanes> signs, const Lanes& slopes,
                  Random& stream, std::span<float> energy_change) {
  const Floats d;
  Random random = stream;
  alignas(64) RandomBits bits;
  Lanes even;
  Lanes odd;
  Lanes up_spins{};
  for (const Lanes& spin : signs.first(model.rises.size())) {
    for (std::size_t chain = 0; chain < Chains::count; ++chain) up_spins[chain] += spin[chain] / 2 + 0.5F;
  }
  for (std::size_t first = 0; first < signs.size(); first += 2) {
    draw_bits(random, bits);
    pair_fields(model, signs, first, even, odd);
    const auto coupling = hn::Set(d, model.couplings(first, first + 1));
    for (std::size_t lane = 0; lane < Chains::count; lane += hn::Lanes(d)) {
      const auto slope = hn::Load(d, &slopes[lane]);
      auto even_field = hn::Load(d, &even[lane]);
      const auto even_change = update_spin(model, first, even_field, slope, &bits[lane], &signs[first][lane], &up_spins[lane]);
      auto odd_field = hn::MulAdd(coupling, even_change, hn::Load(d, &odd[lane]));
      const auto odd_change = update_spin(model, first + 1, odd_field, slope, &bits[Chains::count + lane], &signs[first + 1][lane], &up_spins[lane]);
      const auto gain = hn::MulAdd(even_change, even_field, hn::Mul(odd_change, odd_field));
      hn::StoreU(hn::Sub(hn::LoadU(d, &energy_change[lane]), gain), d, &energy_change[lane]);
    }
  }
  draw_bits(random, bits);
  offer_mirror(model, signs, slopes, up_spins, bits, energy_change);
  stream = random;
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
HWY_EXPORT(pack_chains);

std::array<float, Chains::count> Chains::sweep(const SamplerModel& model) {
  std::array<float, count> energy_change{};
  HWY_DYNAMIC_DISPATCH(sweep_chains)(model, signs_, slopes_, random_, energy_change);
  return energy_change;
}

Matrix<std::uint64_t> Chains::states() const {
  Matrix<std::uint64_t> result(count, words_for(spins_));
  HWY_DYNAMIC_DISPATCH(pack_chains)(std::span(signs_).first(spins_), result);
  return result;
}

}  // namespace crowdspin::maxent
#endif
