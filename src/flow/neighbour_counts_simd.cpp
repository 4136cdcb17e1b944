#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "flow/neighbour_counts.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flow/neighbour_counts_simd.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/highway.h>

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
  struct Entry {
    float distance;
    std::uint32_t place;  ///< Of the point's values in a block of lanes.
  };

  explicit NearList(std::size_t points)
      : entries_(points + 2 * stride), near_(points + SourceLanes::width), buckets_(points) {}

  /// `distances` is followed by a spare vector of infinities.
  void fill(const float* distances, std::size_t first, std::size_t count, float radius,
            std::size_t point_stride) {
    const Floats d;
    std::size_t size = 0;
    for (std::size_t j = 0; j < count; j += hn::Lanes(d)) {
      const auto is_near = hn::Lt(hn::LoadU(d, distances + j), hn::Set(d, radius));
      size += hn::CompressStore(hn::Iota(Counts(), j), hn::RebindMask(Counts(), is_near), Counts(),
                                near_.data() + size);
    }
    std::array<std::uint32_t, 129> starts{};
    const auto top = std::bit_cast<std::uint32_t>(radius);
    for (std::size_t k = 0; k < size; ++k) {
      const std::uint32_t below = (top - std::bit_cast<std::uint32_t>(distances[near_[k]])) >> 20;
      buckets_[k] = 127 - std::min(below, 127U);
      ++starts[buckets_[k] + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::size_t k = 0; k < size; ++k) {
      entries_[starts[buckets_[k]]++] = {distances[near_[k]],
                                         static_cast<std::uint32_t>((first + near_[k]) * point_stride)};
    }
    std::fill_n(&entries_[size], 2 * stride, Entry{INFINITY, 0});
    slack_ = radius * 0x1p-14F;
  }

  [[nodiscard]] const Entry* begin() const { return entries_.data(); }
  /// No entry from this one on is nearer.
  [[nodiscard]] float least_from(const Entry* entry) const { return 0.85F * entry->distance - slack_; }

 private:
  std::vector<Entry> entries_;
  std::vector<std::int32_t> near_;
  std::vector<std::uint8_t> buckets_;
  float slack_ = 0;
};

/// One vector of lanes around one point. `Dimensions` is the source's, or 0 for any number.
template <std::size_t Dimensions>
struct Around {
  const float* block;
  const float* own;
  std::size_t dimensions;

  /// Not below infinity if either value is missing.
  HWY_INLINE hn::Vec<Floats> apart(std::uint32_t place) const {
    const Floats d;
    auto distance = hn::AbsDiff(hn::LoadU(d, block + place), hn::LoadU(d, own));
    for (std::size_t k = 1; k < (Dimensions > 0 ? Dimensions : dimensions); ++k) {
      const std::size_t at = k * SourceLanes::width;
      distance = hn::Max(distance, hn::AbsDiff(hn::LoadU(d, block + place + at), hn::LoadU(d, own + at)));
    }
    return distance;
  }
};

/// The distance to the k-th neighbour. `Known` is k, or 0 for any.
template <std::size_t Known, class Lanes>
hn::Vec<Floats> kth_distance(const Lanes around, const NearList& list, std::size_t k,
                             hn::Mask<Floats> has_point) {
  const Floats d;
  const std::size_t count = Known > 0 ? Known : k;
  hn::Vec<Floats> nearest[Known > 0 ? Known : most_neighbours];
  for (std::size_t i = 0; i < count; ++i) nearest[i] = hn::IfThenElseZero(has_point, hn::Set(d, INFINITY));
  const NearList::Entry* entry = list.begin();
  while (!hn::AllTrue(d, hn::Le(nearest[count - 1], hn::Set(d, list.least_from(entry))))) {
    for (const auto* end = entry + stride; entry < end; ++entry) {
      auto next = hn::Max(around.apart(entry->place), hn::Set(d, entry->distance));
      for (std::size_t i = 0; i < count; ++i) {
        const auto larger = hn::Max(nearest[i], next);
        nearest[i] = hn::Min(nearest[i], next);
        next = larger;
      }
    }
  }
  return nearest[count - 1];
}

/// Stores how many entries are within `radius` and have a source, and how many of those have the
/// source within it too.
template <class Lanes>
HWY_INLINE void count_within(const Lanes around, const NearList& list, hn::Vec<Floats> radius,
                             float reach, std::int32_t* present, std::int32_t* within) {
  const Floats d;
  auto all = hn::Zero(Counts());
  auto both = hn::Zero(Counts());
  const auto one_if = [](hn::Mask<Floats> mask) HWY_ATTR {
    return hn::BitCast(Counts(), hn::VecFromMask(Floats(), mask));
  };
  for (const NearList::Entry* entry = list.begin(); list.least_from(entry) < reach;) {
    for (const auto* end = entry + stride; entry < end; ++entry) {
      const auto apart = around.apart(entry->place);
      const auto is_near = hn::Lt(hn::Set(d, entry->distance), radius);
      all = hn::Sub(all, one_if(hn::And(is_near, hn::Lt(apart, hn::Set(d, INFINITY)))));
      if (within != nullptr) both = hn::Sub(both, one_if(hn::And(is_near, hn::Lt(apart, radius))));
    }
  }
  hn::StoreU(all, Counts(), present);
  if (within != nullptr) hn::StoreU(both, Counts(), within);
}

class NeighbourCounter {
 public:
  NeighbourCounter(const Points& points, const SourceLanes& sources)
      : points_(points),
        sources_(sources),
        by_conditions_(points.size()),
        by_both_(points.size()),
        to_conditions_(points.size() + 2 * SourceLanes::width),
        to_both_(to_conditions_.size()),
        own_(sources.dimensions * SourceLanes::width) {
    const std::vector<std::int32_t> lanes(sources.blocks * SourceLanes::width);
    counts_ = {lanes, lanes, lanes, lanes};
    for (const Signal& values : points.conditions) widen_diameter(values);
    widen_diameter(points.future);
  }

  /// The lists reach as far as the lanes have lately needed, and are made again if one needs more.
  const NeighbourCounts& count(std::size_t point) {
    float radius = usual_radius_;
    float needed = 0;
    list(point, radius);
    for (std::size_t lane = 0; lane < counts_.is_valid.size();) {
      const bool lists_all = radius > diameter_;
      const float reach = sources_.dimensions == 1 && points_.neighbours == 4
                              ? count_lanes<1, 4>(point, lane, lists_all ? INFINITY : radius)
                              : count_lanes<0, 0>(point, lane, lists_all ? INFINITY : radius);
      if (reach > radius && !lists_all) {
        // A lane's k-th neighbour is no farther than the one that it has found.
        list(point, radius = std::min(2 * radius, reach * 1.2F));
        continue;
      }
      needed = std::max(needed, reach);
      lane += hn::Lanes(Floats());
    }
    usual_radius_ *= needed > usual_radius_ ? 1.05F : 0.98F;
    usual_radius_ = std::max(usual_radius_, 1e-6F);
    return counts_;
  }

 private:
  void widen_diameter(const Signal& values) {
    const auto [low, high] = std::minmax_element(values.begin(), values.begin() + points_.size());
    diameter_ = std::max(diameter_, *high - *low);
  }

  void list(std::size_t point, float radius) {
    const Floats d;
    const float* const leading = points_.conditions.front().data();
    const auto is_far_below = [&](float x) { return leading[point] - x >= radius; };
    const auto is_not_far_above = [&](float x) { return x - leading[point] < radius; };
    const std::size_t first = std::partition_point(leading, leading + point, is_far_below) - leading;
    const std::size_t count =
        std::partition_point(leading + point, leading + points_.size(), is_not_far_above) - leading - first;
    const auto theiler = hn::Set(Counts(), static_cast<std::int32_t>(points_.theiler + 1));
    for (std::size_t j = 0; j < count; j += hn::Lanes(d)) {
      const auto apart = [&](const Signal& values) HWY_ATTR {
        return hn::AbsDiff(hn::LoadU(d, values.data() + first + j), hn::Set(d, values[point]));
      };
      const auto samples = hn::Abs(hn::Sub(hn::LoadU(Counts(), points_.time.data() + first + j),
                                           hn::Set(Counts(), points_.time[point])));
      auto distance = hn::IfThenElseZero(hn::RebindMask(d, hn::Lt(samples, theiler)), hn::Set(d, INFINITY));
      for (const Signal& values : points_.conditions) distance = hn::Max(distance, apart(values));
      hn::StoreU(distance, d, &to_conditions_[j]);
      hn::StoreU(hn::Max(distance, apart(points_.future)), d, &to_both_[j]);
    }
    std::fill_n(&to_conditions_[count], SourceLanes::width, INFINITY);
    std::fill_n(&to_both_[count], SourceLanes::width, INFINITY);
    by_conditions_.fill(to_conditions_.data(), first, count, radius, own_.size());
    by_both_.fill(to_both_.data(), first, count, radius, own_.size());
  }

  /// Returns the largest distance to a k-th neighbour. The lanes are counted if it is within `listed`.
  template <std::size_t Dimensions, std::size_t Known>
  float count_lanes(std::size_t point, std::size_t lane, float listed) {
    const Floats d;
    const auto infinity = hn::Set(d, INFINITY);
    const float* const block = &sources_.values[lane / SourceLanes::width * sources_.points * own_.size() +
                                                lane % SourceLanes::width];
    auto has_point = hn::Lt(hn::Zero(d), infinity);
    for (std::size_t at = 0; at < own_.size(); at += SourceLanes::width) {
      const auto values = hn::LoadU(d, block + point * own_.size() + at);
      has_point = hn::And(has_point, hn::Lt(values, infinity));
      hn::StoreU(hn::IfThenElseZero(hn::Lt(values, infinity), values), d, &own_[at]);
    }
    const Around<Dimensions> around{block, own_.data(), sources_.dimensions};
    auto radius = kth_distance<Known>(around, by_both_, points_.neighbours, has_point);
    if (const float reach = hn::GetLane(hn::MaxOfLanes(d, radius)); reach > listed) return reach;
    const auto is_valid = hn::And(has_point, hn::Lt(radius, infinity));
    radius = hn::IfThenElseZero(is_valid, radius);
    const float reach = hn::GetLane(hn::MaxOfLanes(d, radius));
    count_within(around, by_both_, radius, reach, &counts_.with_future[lane], nullptr);
    count_within(around, by_conditions_, radius, reach, &counts_.of_conditions[lane],
                 &counts_.with_source[lane]);
    hn::StoreU(hn::BitCast(Counts(), hn::VecFromMask(d, is_valid)), Counts(), &counts_.is_valid[lane]);
    return reach;
  }

  const Points& points_;
  const SourceLanes& sources_;
  NearList by_conditions_;
  NearList by_both_;
  std::vector<float> to_conditions_;
  std::vector<float> to_both_;
  std::vector<float> own_;  ///< The point's own source values, and 0 for a missing one.
  NeighbourCounts counts_;
  float diameter_ = 0;
  float usual_radius_ = 1;
};

void count_all(const Points& points, const SourceLanes& sources,
               const std::function<void(std::size_t, const NeighbourCounts&)>& take) {
  NeighbourCounter counter(points, sources);
  for (std::size_t point = 0; point < points.size(); ++point) take(point, counter.count(point));
}

}  // namespace crowdspin::flow::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::flow {

HWY_EXPORT(count_all);

void count_neighbours(const Points& points, const SourceLanes& sources,
                      const std::function<void(std::size_t point, const NeighbourCounts&)>& take) {
  if (points.size() > 0) HWY_DYNAMIC_DISPATCH(count_all)(points, sources, take);
}

}  // namespace crowdspin::flow
#endif
