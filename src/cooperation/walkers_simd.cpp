#include "crowdspin/cooperation/walkers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cooperation/walkers_simd.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow foreach_target.h.
#include <hwy/highway.h>

// Compiled for each target, these use the processor's own count of bits.

HWY_BEFORE_NAMESPACE();
namespace crowdspin::cooperation::HWY_NAMESPACE {

std::size_t bits_set(State state) {
  std::size_t count = 0;
  for (const std::uint64_t word : state) count += hwy::PopCount(word);
  return count;
}

std::size_t bits_differing(State first, State second) {
  std::size_t count = 0;
  for (std::size_t word = 0; word < first.size(); ++word) {
    count += hwy::PopCount(first[word] ^ second[word]);
  }
  return count;
}

}  // namespace crowdspin::cooperation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::cooperation {

HWY_EXPORT(bits_set);
HWY_EXPORT(bits_differing);

std::size_t count_cooperators(State state) { return HWY_DYNAMIC_DISPATCH(bits_set)(state); }

std::size_t distance(State first, State second) {
  return HWY_DYNAMIC_DISPATCH(bits_differing)(first, second);
}

}  // namespace crowdspin::cooperation
#endif
