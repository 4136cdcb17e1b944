#include <algorithm>

#include "signal/pair_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "signal/pair_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

#include "signal/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crowdspin::signal::HWY_NAMESPACE {

/// Adds a[k] conj(b[k]) for k below `Hop` to the running sum of each partner b.
template <std::size_t Hop, std::size_t Partners>
HWY_INLINE void add_block(const ComplexRow* a, const ComplexRow* b, std::size_t stride,
                          std::size_t lane, Complexes (&sums)[Partners]) {
  for (std::size_t k = 0; k < Hop; ++k) {
    const Complexes x{load_once(a[k].real, lane), load_once(a[k].imaginary, lane)};
    for (std::size_t p = 0; p < Partners; ++p) {
      const ComplexRow& row = b[p * stride + k];
      sums[p] = add_conjugate_product(
          x, {load_once(row.real, lane), load_once(row.imaginary, lane)}, sums[p]);
    }
  }
}

/// The square of the measure, from a window's sum x + iy. `scale` is 1 / points^2.
HWY_INLINE Floats squared(Measure measure, Floats x, Floats y, Floats scale) {
  if (measure == Measure::locking) return hn::Mul(hn::MulAdd(x, x, hn::Mul(y, y)), scale);
  const Floats rest = hn::NegMulAdd(hn::Mul(x, x), scale, hn::Set(floats, 1.0F));
  return hn::Div(hn::Mul(hn::Mul(y, y), scale),
                 hn::Max(rest, hn::Set(floats, least_lagged_denominator)));
}

/// Hands `take` the squared locking of each window. A window's sum is the running sum less an
/// earlier one, which waits in a ring.
template <std::size_t Hop, std::size_t Partners, class Taker>
HWY_INLINE void slide(const PairWindows windows, Taker& take) {
  const std::size_t blocks = windows.points / Hop;
  const std::size_t stride = windows.channel_stride();
  const Floats scale = hn::Set(floats, 1.0F / static_cast<float>(windows.points * windows.points));
  for (std::size_t lane = 0; lane < segment_count; lane += hn::Lanes(floats)) {
    const ComplexRow* a = windows.phasors + windows.channel * stride;
    const ComplexRow* b = windows.phasors + windows.first_partner * stride;
    Complexes sums[Partners];
    for (Complexes& sum : sums) sum = {hn::Zero(floats), hn::Zero(floats)};
    std::size_t slot = 0;
    for (std::size_t block = 1; block < windows.count + blocks; ++block, a += Hop, b += Hop) {
      for (std::size_t p = 0; p < Partners; ++p) {
        ComplexRow& kept = windows.scratch[slot * Partners + p];
        hn::Store(sums[p].real, floats, kept.real.lanes + lane);
        hn::Store(sums[p].imaginary, floats, kept.imaginary.lanes + lane);
      }
      slot = slot + 1 == blocks ? 0 : slot + 1;
      add_block<Hop>(a, b, stride, lane, sums);
      if (block < blocks) continue;
      for (std::size_t p = 0; p < Partners; ++p) {
        const ComplexRow& kept = windows.scratch[slot * Partners + p];
        const Floats x = hn::Sub(sums[p].real, hn::Load(floats, kept.real.lanes + lane));
        const Floats y = hn::Sub(sums[p].imaginary, hn::Load(floats, kept.imaginary.lanes + lane));
        take(p, block - blocks, lane, squared(windows.measure, x, y, scale));
      }
    }
  }
}

template <std::size_t Hop, std::size_t Partners = most_partners, class Taker>
HWY_INLINE void slide_partners(const PairWindows& windows, Taker& take) {
  if (windows.partners == Partners) {
    slide<Hop, Partners>(windows, take);
  } else if constexpr (Partners > 1) {
    slide_partners<Hop, Partners - 1>(windows, take);
  }
}

struct Selector {
  const RowBits* channel_usable;
  const RowBits* partner_usable;
  std::size_t windows;
  float least;
  float* out;
  std::size_t usable = 0;

  HWY_INLINE void operator()(std::size_t partner, std::size_t window, std::size_t lane,
                             Floats square) {
    const auto both =
        mask_of(channel_usable[window] & partner_usable[partner * windows + window], lane);
    const auto chosen = hn::And(both, hn::Ge(square, hn::Set(floats, least)));
    hn::StoreU(hn::Compress(square, chosen), floats, out);
    out += hn::CountTrue(floats, chosen);
    usable += hn::CountTrue(floats, both);
  }
};

Selection select_windows(const PairWindows& windows, const RowBits* usable, float least,
                         float* out) {
  Selector selector{usable + windows.channel * windows.count,
                    usable + windows.first_partner * windows.count, windows.count, least, out};
  if (windows.hop == 1) {
    slide_partners<1>(windows, selector);
  } else {
    slide_partners<long_hop>(windows, selector);
  }
  return {selector.usable, static_cast<std::size_t>(selector.out - out)};
}

void add_to_bins(std::span<float> squares, std::span<std::int64_t> histogram) {
  const auto bins = static_cast<float>(histogram.size());
  for (std::size_t k = 0; k < squares.size(); k += hn::Lanes(floats)) {
    const Floats bin = hn::Mul(hn::Sqrt(hn::LoadU(floats, &squares[k])), hn::Set(floats, bins));
    hn::StoreU(hn::Min(bin, hn::Set(floats, bins - 1)), floats, &squares[k]);
  }
  for (const float bin : squares) ++histogram[static_cast<int>(bin)];
}

struct Keeper {
  Row* squares;
  std::size_t windows;

  HWY_INLINE void operator()(std::size_t partner, std::size_t window, std::size_t lane,
                             Floats square) const {
    hn::Store(square, floats, squares[partner * windows + window].lanes + lane);
  }
};

void square_windows(const PairWindows& windows, Row* out) {
  Keeper keeper{out, windows.count};
  slide_partners<1>(windows, keeper);
}

void mark_locked(const Row* squares, std::span<const Between> samples, float least, RowBits* out) {
  for (const auto [window, fraction] : samples) {
    RowBits bits = 0;
    for (std::size_t lane = 0; lane < segment_count; lane += hn::Lanes(floats)) {
      const Floats before = hn::Load(floats, squares[window].lanes + lane);
      const Floats after = hn::Load(floats, squares[window + 1].lanes + lane);
      const Floats square = hn::MulAdd(hn::Sub(after, before), hn::Set(floats, fraction), before);
      bits |= bits_of(hn::Ge(square, hn::Set(floats, least)), lane);
    }
    *out++ = bits;
  }
}

}  // namespace crowdspin::signal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::signal {

HWY_EXPORT(select_windows);
Selection select_windows(const PairWindows& windows, const RowBits* usable, float least,
                         float* out) {
  return HWY_DYNAMIC_DISPATCH(select_windows)(windows, usable, least, out);
}

HWY_EXPORT(add_to_bins);
void add_to_bins(std::span<float> squares, std::span<std::int64_t> histogram) {
  HWY_DYNAMIC_DISPATCH(add_to_bins)(squares, histogram);
}

HWY_EXPORT(square_windows);
void square_windows(const PairWindows& windows, Row* out) {
  HWY_DYNAMIC_DISPATCH(square_windows)(windows, out);
}

HWY_EXPORT(mark_locked);
void mark_locked(const Row* squares, std::span<const Between> samples, float least, RowBits* out) {
  HWY_DYNAMIC_DISPATCH(mark_locked)(squares, samples, least, out);
}

}  // namespace crowdspin::signal
#endif
