// Highway includes this once for each target.
#if defined(CROWDSPIN_FLOW_NEAR_LIST_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CROWDSPIN_FLOW_NEAR_LIST_INL
#undef CROWDSPIN_FLOW_NEAR_LIST_INL
#else
#define CROWDSPIN_FLOW_NEAR_LIST_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "flow/neighbour_counts.hpp"

HWY_BEFORE_NAMESPACE();
namespace crowdspin::flow::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, SourceLanes::width>;
using Counts = hn::RebindToSigned<Floats>;

/// Lists are scanned this many entries at a time.
constexpr std::size_t stride = 8;

/// The points within a radius, in buckets of distance that are an eighth of an octave wide.
class NearList {
 public:
  explicit NearList(std::size_t points)
      : distances(points + 2 * SourceLanes::width),
        places(distances.size()),
        near_(distances.size()),
        near_distances_(distances.size()),
        buckets_(distances.size()) {}

  /// `to_points` is followed by a spare vector of infinities.
  void fill(const float* to_points, std::size_t first, std::size_t count, float radius,
            std::size_t point_stride) {
    const Floats d;
    std::size_t size = 0;
    auto place = hn::Mul(hn::Iota(Counts(), first), hn::Set(Counts(), point_stride));
    for (std::size_t j = 0; j < count; j += hn::Lanes(d)) {
      const auto distance = hn::LoadU(d, to_points + j);
      const auto is_near = hn::Lt(distance, hn::Set(d, radius));
      hn::CompressStore(distance, is_near, d, &near_distances_[size]);
      size += hn::CompressStore(place, hn::RebindMask(Counts(), is_near), Counts(), &near_[size]);
      place = hn::Add(place, hn::Set(Counts(), point_stride * hn::Lanes(d)));
    }
    top_ = std::bit_cast<std::int32_t>(radius);
    sort_into_buckets(size);
    std::fill_n(&distances[size], 2 * SourceLanes::width, INFINITY);
    std::fill_n(&places[size], 2 * stride, 0);
    slack_ = radius * 0x1p-7F;  // The first bucket has all that are nearer still.
  }

  /// No entry from this one on is nearer.
  [[nodiscard]] float least_from(std::size_t entry) const {
    return 0.85F * distances[entry] - slack_;
  }
  /// The entries that may be within `reach` come before this one.
  [[nodiscard]] std::size_t end_of(float reach) const { return ends_[bucket_of(reach, top_)]; }

  std::vector<float> distances;
  std::vector<std::uint32_t> places;  ///< Of the points' values in a block of lanes.

 private:
  static constexpr std::int32_t buckets = 64;

  /// Points in a row often share a bucket. Each bucket has several counters, which they take in
  /// turn, so that none waits for the last.
  void sort_into_buckets(std::size_t size) {
    constexpr std::int32_t turns = 4;
    std::int32_t* const slots = buckets_.data();
    const float* const near_distances = near_distances_.data();
    const auto count = static_cast<std::int32_t>(size);
    const std::int32_t top = top_;
    for (std::int32_t k = 0; k < count; ++k)
      slots[k] = turns * bucket_of(near_distances[k], top) + k % turns;
    std::array<std::uint32_t, buckets * turns> next{};
    for (std::int32_t k = 0; k < count; ++k) ++next[slots[k]];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
    for (std::int32_t k = 0; k < count; ++k) {
      const std::uint32_t at = next[slots[k]]++;
      distances[at] = near_distances[k];
      places[at] = near_[k];
    }
    for (std::int32_t bucket = 0; bucket < buckets; ++bucket)
      ends_[bucket] = next[turns * bucket + turns - 1];
  }

  /// The bits of a positive number rise with it, by 2^23 in an octave.
  static std::int32_t bucket_of(float distance, std::int32_t top) {
    return buckets - 1 -
           std::clamp((top - std::bit_cast<std::int32_t>(distance)) >> 20, 0, buckets - 1);
  }

  std::vector<std::int32_t> near_;
  std::vector<float> near_distances_;
  std::vector<std::int32_t> buckets_;
  std::array<std::uint32_t, buckets> ends_{};
  std::int32_t top_ = 0;
  float slack_ = 0;
};

}  // namespace crowdspin::flow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
