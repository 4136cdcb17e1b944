#include <algorithm>

#include "flow/neighbour_counts.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flow/neighbour_counts_simd.cpp"
#include <hwy/foreach_target.h>
// Highway's other headers must follow that one.
#include <hwy/highway.h>

#include "flow/near_list-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crowdspin::flow::HWY_NAMESPACE {

/// One vector of lanes around one point. `Dimensions` is the source's, or 0 for any number.
template <std::size_t Dimensions>
struct Around {
  const float* block;
  const float* own;
  std::size_t dimensions;

  /// Not below infinity if either value is missing.
  HWY_INLINE hn::Vec<Floats> apart(std::size_t place) const {
    const Floats d;
    auto distance = hn::AbsDiff(hn::LoadU(d, block + place), hn::LoadU(d, own));
    for (std::size_t k = 1; k < (Dimensions > 0 ? Dimensions : dimensions); ++k) {
      const std::size_t at = k * SourceLanes::width;
      distance =
          hn::Max(distance, hn::AbsDiff(hn::LoadU(d, block + place + at), hn::LoadU(d, own + at)));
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
  for (std::size_t i = 0; i < count; ++i)
    nearest[i] = hn::IfThenElseZero(has_point, hn::Set(d, INFINITY));
  std::size_t entry = 0;
  while (!hn::AllTrue(d, hn::Le(nearest[count - 1], hn::Set(d, list.least_from(entry))))) {
    for (const std::size_t end = entry + stride; entry < end; ++entry) {
      auto next = hn::Max(around.apart(list.places[entry]), hn::Set(d, list.distances[entry]));
      for (std::size_t i = 0; i < count; ++i) {
        const auto larger = hn::Max(nearest[i], next);
        nearest[i] = hn::Min(nearest[i], next);
        next = larger;
      }
    }
  }
  return nearest[count - 1];
}

/// Entries in any order, in whole strides. `place(entry)` is that of its values in a block of
/// lanes.
template <class Place>
struct Entries {
  const float* distances;
  std::size_t count;
  Place place;
};

/// Stores how many entries are within `radius` and have a source, and how many of those have the
/// source within it too.
template <bool HasGaps, class Lanes, class Place>
void count_within(const Lanes around, const Entries<Place> entries, hn::Vec<Floats> radius,
                  std::int32_t* near_counts, std::int32_t* joint_counts) {
  const Floats d;
  auto near = hn::Zero(Counts());
  auto joint = hn::Zero(Counts());
  const auto minus_one_if = [](hn::Mask<Floats> mask) HWY_ATTR {
    return hn::BitCast(Counts(), hn::VecFromMask(Floats(), mask));
  };
  for (std::size_t first = 0; first < entries.count; first += stride) {
    for (std::size_t entry = first; entry < first + stride; ++entry) {
      const auto apart = around.apart(entries.place(entry));
      auto is_near = hn::Lt(hn::Set(d, entries.distances[entry]), radius);
      if constexpr (HasGaps) is_near = hn::And(is_near, hn::Lt(apart, hn::Set(d, INFINITY)));
      near = hn::Sub(near, minus_one_if(is_near));
      joint = hn::Sub(joint, minus_one_if(hn::And(is_near, hn::Lt(apart, radius))));
    }
  }
  hn::StoreU(near, Counts(), near_counts);
  hn::StoreU(joint, Counts(), joint_counts);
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
    for (std::size_t lane = 0; lane < sources_.sources;) {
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

  /// The first point and the number of points whose first condition is within `radius`.
  [[nodiscard]] std::pair<std::size_t, std::size_t> window(std::size_t point, float radius) const {
    const float* const leading = points_.conditions.front().data();
    const auto is_far_below = [&](float x) { return leading[point] - x >= radius; };
    const auto is_not_far_above = [&](float x) { return x - leading[point] < radius; };
    const float* const first = std::partition_point(leading, leading + point, is_far_below);
    return {
        first - leading,
        std::partition_point(leading + point, leading + points_.size(), is_not_far_above) - first};
  }

  void list(std::size_t point, float radius) {
    const Floats d;
    const std::size_t first = first_listed_ = window(point, radius).first;
    const std::size_t count = window(point, radius).second;
    const auto theiler = hn::Set(Counts(), static_cast<std::int32_t>(points_.theiler + 1));
    for (std::size_t j = 0; j < count; j += hn::Lanes(d)) {
      const auto apart = [&](const Signal& values) HWY_ATTR {
        return hn::AbsDiff(hn::LoadU(d, values.data() + first + j), hn::Set(d, values[point]));
      };
      const auto samples = hn::Abs(hn::Sub(hn::LoadU(Counts(), points_.time.data() + first + j),
                                           hn::Set(Counts(), points_.time[point])));
      auto distance =
          hn::IfThenElseZero(hn::RebindMask(d, hn::Lt(samples, theiler)), hn::Set(d, INFINITY));
      for (const Signal& values : points_.conditions) distance = hn::Max(distance, apart(values));
      hn::StoreU(distance, d, &to_conditions_[j]);
      hn::StoreU(hn::Max(distance, apart(points_.future)), d, &to_both_[j]);
    }
    std::fill_n(&to_conditions_[count], SourceLanes::width, INFINITY);
    std::fill_n(&to_both_[count], SourceLanes::width, INFINITY);
    if (points_.conditions.size() > 1)
      by_conditions_.fill(to_conditions_.data(), first, count, radius, own_.size());
    by_both_.fill(to_both_.data(), first, count, radius, own_.size());
  }

  /// Returns the largest distance to a k-th neighbour. The lanes are counted if it is within
  /// `listed`.
  template <std::size_t Dimensions, std::size_t Known>
  float count_lanes(std::size_t point, std::size_t lane, float listed) {
    const Floats d;
    const auto infinity = hn::Set(d, INFINITY);
    const float* const block =
        &sources_.values[lane / SourceLanes::width * sources_.points * own_.size() +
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
    const bool has_gaps =
        std::count(&sources_.has_gap[lane], &sources_.has_gap[lane] + hn::Lanes(d), 1) > 0;
    const auto count = [&](const auto& entries, std::vector<std::int32_t>& near) HWY_ATTR {
      if (has_gaps)
        return count_within<true>(around, entries, radius, &near[lane], &counts_.with_source[lane]);
      count_within<false>(around, entries, radius, &near[lane], &counts_.with_source[lane]);
    };
    const auto entries_of = [reach](const NearList& list) {
      const auto place = [places = list.places.data()](std::size_t entry) { return places[entry]; };
      return Entries<decltype(place)>{list.distances.data(), list.end_of(reach), place};
    };
    // The conditions come last, so that theirs are the counts with the source.
    count(entries_of(by_both_), counts_.with_future);
    if (points_.conditions.size() > 1) {
      count(entries_of(by_conditions_), counts_.of_conditions);
    } else {
      // The points are in the order of their one condition, so they are their own list.
      const auto [first, size] = window(point, reach);
      const auto place = [from = first, step = own_.size()](std::size_t entry) {
        return (from + entry) * step;
      };
      count(Entries<decltype(place)>{to_conditions_.data() + (first - first_listed_), size, place},
            counts_.of_conditions);
    }
    hn::StoreU(hn::BitCast(Counts(), hn::VecFromMask(d, is_valid)), Counts(),
               &counts_.is_valid[lane]);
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
  std::size_t first_listed_ = 0;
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
