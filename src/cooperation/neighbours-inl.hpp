// Included once for each vector target, so its guard toggles.
#if defined(CROWDSPIN_COOPERATION_NEIGHBOURS) == defined(HWY_TARGET_TOGGLE)
#ifdef CROWDSPIN_COOPERATION_NEIGHBOURS
#undef CROWDSPIN_COOPERATION_NEIGHBOURS
#else
#define CROWDSPIN_COOPERATION_NEIGHBOURS
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>

#include "crowdspin/cooperation/chains.hpp"

// Three ways to find k, a member's cooperating neighbours, in `Width` lanes at once. Each has
// sum(member, own spins, k), and is told by settle(k, new spins) how a step ended.

HWY_BEFORE_NAMESPACE();
namespace crowdspin::cooperation::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <std::size_t Width>
using Floats = std::array<float, Width>;

/// The bits of `word` from `lane` on, as a mask.
template <class D>
HWY_INLINE hn::Mask<D> mask_at(D d, const std::uint64_t& word, std::size_t lane) {
  if (hn::Lanes(d) >= 8) {
    return hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&word) + lane / 8);
  }
  const std::uint64_t shifted = word >> lane;
  return hn::LoadMaskBits(d, reinterpret_cast<const std::uint8_t*>(&shifted));
}

/// The inverse of `mask_at`.
template <class D>
HWY_INLINE std::uint64_t bits_at(D d, hn::Mask<D> mask, std::size_t lane) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(d, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits << lane;
}

/// to = from + amount in the lanes whose bit is set.
template <std::size_t Width, class T>
HWY_INLINE void add_where(const std::uint64_t& word, T amount, const T* from, T* to) {
  const hn::CappedTag<T, Width> d;
  for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(d)) {
    const auto added = hn::IfThenElseZero(mask_at(d, word, lane), hn::Set(d, amount));
    hn::StoreU(hn::Add(hn::LoadU(d, from + lane), added), d, to + lane);
  }
}

/// In a clique k is the running count of cooperators, less the member itself.
template <std::size_t Width>
class Everyone {
 public:
  explicit Everyone(const Chains& chains) {
    std::copy_n(chains.cooperators.begin(), Width, cooperators_.begin());
  }
  HWY_INLINE void sum(const Member& /*member*/, const std::uint64_t& own, Floats<Width>& k) const {
    add_where<Width>(own, -1.0F, cooperators_.data(), k.data());
  }
  HWY_INLINE void settle(const Floats<Width>& k, const std::uint64_t& own) {
    add_where<Width>(own, 1.0F, k.data(), cooperators_.data());
  }

 private:
  Floats<Width> cooperators_;
};

/// Equal ties are counted in bytes, so that one vector holds up to 64 lanes.
template <std::size_t Width>
class Counted {
 public:
  explicit Counted(const Chains& chains)
      : spins_(chains.spins.data()), neighbours_(chains.group->neighbours.data()) {}

  HWY_INLINE void sum(const Member& member, const std::uint64_t& /*own*/, Floats<Width>& k) const {
    constexpr std::uint32_t most_in_a_byte = 255 / row_padding * row_padding;
    k.fill(0);
    std::uint32_t done = 0;
    for (; HWY_UNLIKELY(member.count - done > most_in_a_byte); done += most_in_a_byte) {
      add_row(neighbours_ + member.first + done, most_in_a_byte, k);
    }
    add_row(neighbours_ + member.first + done, member.count - done, k);
  }
  HWY_INLINE void settle(const Floats<Width>& /*k*/, const std::uint64_t& /*own*/) {}

 private:
  HWY_INLINE void add_row(const std::uint32_t* row, std::uint32_t count, Floats<Width>& k) const {
    std::array<std::uint8_t, Width> bytes{};
    for (const std::uint32_t* end = row + count; row < end; row += row_padding) {
      for (std::size_t index = 0; index < row_padding; ++index) {
        add_where<Width>(spins_[row[index]], std::uint8_t{1}, bytes.data(), bytes.data());
      }
    }
    const hn::CappedTag<float, Width> df;
    const hn::RebindToSigned<decltype(df)> di;
    const hn::Rebind<std::uint8_t, decltype(df)> db;
    for (std::size_t lane = 0; lane < Width; lane += hn::Lanes(df)) {
      const auto counted = hn::ConvertTo(df, hn::PromoteTo(di, hn::LoadU(db, &bytes[lane])));
      hn::StoreU(hn::Add(hn::LoadU(df, &k[lane]), counted), df, &k[lane]);
    }
  }

  const std::uint64_t* spins_;
  const std::uint32_t* neighbours_;
};

template <std::size_t Width>
class Weighted {
 public:
  explicit Weighted(const Chains& chains)
      : spins_(chains.spins.data()),
        neighbours_(chains.group->neighbours.data()),
        weights_(chains.group->weights.data()) {}

  HWY_INLINE void sum(const Member& member, const std::uint64_t& /*own*/, Floats<Width>& k) const {
    k.fill(0);
    const std::size_t end = member.first + member.count;
    for (std::size_t at = member.first; at < end; at += row_padding) {
      for (std::size_t index = 0; index < row_padding; ++index) {
        add_where<Width>(spins_[neighbours_[at + index]], weights_[at + index], k.data(), k.data());
      }
    }
  }
  HWY_INLINE void settle(const Floats<Width>& /*k*/, const std::uint64_t& /*own*/) {}

 private:
  const std::uint64_t* spins_;
  const std::uint32_t* neighbours_;
  const float* weights_;
};

}  // namespace crowdspin::cooperation::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
