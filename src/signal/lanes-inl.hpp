// Highway includes this once for each target, hence the toggling guard.
#if defined(CROWDSPIN_SIGNAL_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef CROWDSPIN_SIGNAL_LANES
#undef CROWDSPIN_SIGNAL_LANES
#else
#define CROWDSPIN_SIGNAL_LANES
#endif

#include <hwy/highway.h>

#include "signal/segments.hpp"

HWY_BEFORE_NAMESPACE();
namespace crowdspin::signal::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A vector holds a row, or an equal part of one.
using FloatTag = hn::CappedTag<float, segment_count>;
using Floats = hn::Vec<FloatTag>;
inline constexpr FloatTag floats;
inline constexpr hn::RebindToSigned<FloatTag> integers;

struct Complexes {
  Floats real;
  Floats imaginary;
};

/// sum + a conj(b)
HWY_INLINE Complexes add_conjugate_product(Complexes a, Complexes b, Complexes sum) {
  return {hn::MulAdd(a.imaginary, b.imaginary, hn::MulAdd(a.real, b.real, sum.real)),
          hn::MulAdd(a.imaginary, b.real, hn::NegMulAdd(a.real, b.imaginary, sum.imaginary))};
}

/// For a value that is used twice. GCC would load it twice, and loads are what limits the kernels.
HWY_INLINE Floats load_once(const Row& row, std::size_t lane) {
  Floats value = hn::Load(floats, row.lanes + lane);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  asm("" : "+v"(value.raw));
#endif
  return value;
}

/// The part of `bits` for the vector that starts at `lane`.
HWY_INLINE hn::Mask<FloatTag> mask_of(unsigned bits, std::size_t lane) {
  const unsigned part = bits >> lane;
  const std::uint8_t bytes[8] = {static_cast<std::uint8_t>(part),
                                 static_cast<std::uint8_t>(part >> 8)};
  return hn::LoadMaskBits(floats, bytes);
}

HWY_INLINE RowBits bits_of(hn::Mask<FloatTag> mask, std::size_t lane) {
  std::uint8_t bytes[8] = {};
  hn::StoreMaskBits(floats, mask, bytes);
  return static_cast<RowBits>((bytes[0] | bytes[1] << 8) << lane);
}

}  // namespace crowdspin::signal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
