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

/// Adds a[k] conj(b[k]) for k below `Hop` to a running sum, and stores that sum.
template <std::size_t Hop>
HWY_INLINE void add_block(const ComplexRow* a, const ComplexRow* b, std::size_t lane, Floats& real,
                          Floats& imaginary, ComplexRow& stored) {
  Floats block_real = hn::Zero(floats);
  Floats block_imaginary = hn::Zero(floats);
  for (std::size_t k = 0; k < Hop; ++k) {
    const Floats a_real = hn::Load(floats, a[k].real.lanes + lane);
    const Floats a_imaginary = hn::Load(floats, a[k].imaginary.lanes + lane);
    const Floats b_real = hn::Load(floats, b[k].real.lanes + lane);
    const Floats b_imaginary = hn::Load(floats, b[k].imaginary.lanes + lane);
    block_real = hn::MulAdd(a_real, b_real, hn::MulAdd(a_imaginary, b_imaginary, block_real));
    block_imaginary =
        hn::MulAdd(a_imaginary, b_real, hn::NegMulAdd(a_real, b_imaginary, block_imaginary));
  }
  real = hn::Add(real, block_real);
  imaginary = hn::Add(imaginary, block_imaginary);
  hn::Store(real, floats, stored.real.lanes + lane);
  hn::Store(imaginary, floats, stored.imaginary.lanes + lane);
}

/// Hands `take` the squared locking of each window, as the difference of two running sums.
template <std::size_t Hop, class Taker>
HWY_INLINE void slide(const PairWindows windows, Taker& take) {
  const std::size_t blocks = windows.points / Hop;
  const Floats scale = hn::Set(floats, 1.0F / static_cast<float>(windows.points * windows.points));
  ComplexRow* sums = windows.scratch;
  sums[0] = {};
  for (std::size_t lane = 0; lane < segment_count; lane += hn::Lanes(floats)) {
    Floats real = hn::Zero(floats);
    Floats imaginary = hn::Zero(floats);
    const ComplexRow* a = windows.first;
    const ComplexRow* b = windows.second;
    for (std::size_t k = 1; k < blocks; ++k, a += Hop, b += Hop) {
      add_block<Hop>(a, b, lane, real, imaginary, sums[k]);
    }
    for (std::size_t k = 0; k < windows.count; ++k, a += Hop, b += Hop) {
      add_block<Hop>(a, b, lane, real, imaginary, sums[k + blocks]);
      const Floats x = hn::Sub(real, hn::Load(floats, sums[k].real.lanes + lane));
      const Floats y = hn::Sub(imaginary, hn::Load(floats, sums[k].imaginary.lanes + lane));
      take(k, lane, hn::Mul(hn::MulAdd(x, x, hn::Mul(y, y)), scale));
    }
  }
}

struct Selector {
  const RowBits* first_usable;
  const RowBits* second_usable;
  float least;
  float* out;
  Selection selection;

  HWY_INLINE void operator()(std::size_t window, std::size_t lane, Floats square) {
    const auto usable = mask_of(first_usable[window] & second_usable[window], lane);
    const auto chosen = hn::And(usable, hn::Ge(square, hn::Set(floats, least)));
    hn::StoreU(hn::Compress(square, chosen), floats, out + selection.selected);
    selection.selected += hn::CountTrue(floats, chosen);
    selection.usable += hn::CountTrue(floats, usable);
  }
};

Selection select_windows(const PairWindows& windows, const RowBits* first_usable,
                         const RowBits* second_usable, float least, float* out) {
  Selector selector{first_usable, second_usable, least, out, {}};
  if (windows.hop == 1) {
    slide<1>(windows, selector);
  } else {
    slide<long_hop>(windows, selector);
  }
  return selector.selection;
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

  HWY_INLINE void operator()(std::size_t window, std::size_t lane, Floats square) const {
    hn::Store(square, floats, squares[window].lanes + lane);
  }
};

void mark_locked(const PairWindows& windows, std::span<const Between> samples, float least,
                 Row* squares, RowBits* out) {
  Keeper keeper{squares};
  slide<1>(windows, keeper);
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
Selection select_windows(const PairWindows& windows, const RowBits* first_usable,
                         const RowBits* second_usable, float least, float* out) {
  return HWY_DYNAMIC_DISPATCH(select_windows)(windows, first_usable, second_usable, least, out);
}

HWY_EXPORT(add_to_bins);
void add_to_bins(std::span<float> squares, std::span<std::int64_t> histogram) {
  HWY_DYNAMIC_DISPATCH(add_to_bins)(squares, histogram);
}

HWY_EXPORT(mark_locked);
void mark_locked(const PairWindows& windows, std::span<const Between> samples, float least,
                 Row* squares, RowBits* out) {
  HWY_DYNAMIC_DISPATCH(mark_locked)(windows, samples, least, squares, out);
}

}  // namespace crowdspin::signal
#endif
