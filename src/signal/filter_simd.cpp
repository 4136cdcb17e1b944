#include <algorithm>
#include <array>
#include <cmath>

#include "signal/filter_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "signal/filter_simd.cpp"
#include <hwy/foreach_target.h>
// foreach_target.h comes first.
#include <hwy/highway.h>

#include "signal/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crowdspin::signal::HWY_NAMESPACE {

std::size_t next_missing(std::span<const double> values, std::size_t from) {
  const hn::ScalableTag<double> doubles;
  const std::size_t width = hn::Lanes(doubles);
  while (from + width <= values.size() &&
         hn::AllFalse(doubles, hn::IsNaN(hn::LoadU(doubles, &values[from])))) {
    from += width;
  }
  while (from < values.size() && !std::isnan(values[from])) ++from;
  return from;
}

/// Adds the whole vectors of `values`, and returns the rest.
template <class Tag>
std::span<const double> add_moments(Tag tag, std::span<const double> values, double origin,
                                    Moments& moments) {
  auto count = hn::Zero(tag);
  auto sum = hn::Zero(tag);
  auto squares = hn::Zero(tag);
  for (; values.size() >= hn::Lanes(tag); values = values.subspan(hn::Lanes(tag))) {
    const auto value = hn::Sub(hn::LoadU(tag, values.data()), hn::Set(tag, origin));
    const auto absent = hn::IsNaN(value);
    const auto observed = hn::IfThenZeroElse(absent, value);
    count = hn::Add(count, hn::IfThenZeroElse(absent, hn::Set(tag, 1)));
    sum = hn::Add(sum, observed);
    squares = hn::MulAdd(observed, observed, squares);
  }
  moments.count += hn::GetLane(hn::SumOfLanes(tag, count));
  moments.sum += hn::GetLane(hn::SumOfLanes(tag, sum));
  moments.squares += hn::GetLane(hn::SumOfLanes(tag, squares));
  return values;
}

Moments moments_about(std::span<const double> values, double origin) {
  Moments moments;
  const auto rest = add_moments(hn::ScalableTag<double>(), values, origin, moments);
  add_moments(hn::CappedTag<double, 1>(), rest, origin, moments);
  return moments;
}

void apply_half_band(std::span<float> even, const float* odd, std::span<const float> taps) {
  for (std::size_t m = 0; m < even.size(); m += hn::Lanes(floats)) {
    Floats sum = hn::Mul(hn::LoadU(floats, &even[m]), hn::Set(floats, 0.5F));
    for (std::size_t k = 0; k < taps.size(); ++k) {
      const Floats both =
          hn::Add(hn::LoadU(floats, odd + m + k), hn::LoadU(floats, odd + m - k - 1));
      sum = hn::MulAdd(hn::Set(floats, taps[k]), both, sum);
    }
    hn::StoreU(sum, floats, &even[m]);
  }
}

void gather_rows(const float* record, std::size_t segment_length, std::span<Row> rows) {
  const auto starts =
      hn::Mul(hn::Iota(integers, 0), hn::Set(integers, static_cast<int>(segment_length)));
  for (std::size_t r = 0; r < rows.size(); ++r) {
    for (std::size_t lane = 0; lane < segment_count; lane += hn::Lanes(floats)) {
      hn::Store(hn::GatherIndex(floats, record + lane * segment_length + r, starts), floats,
                rows[r].lanes + lane);
    }
  }
}

void mark_moving_sums(const Row* rows, std::size_t window, float least, std::span<RowBits> out) {
  std::ranges::fill(out, 0);
  for (std::size_t lane = 0; lane < segment_count; lane += hn::Lanes(floats)) {
    Floats sum = hn::Zero(floats);
    for (std::size_t r = 0; r < window; ++r) {
      sum = hn::Add(sum, hn::Load(floats, rows[r].lanes + lane));
    }
    for (std::size_t r = 0; r < out.size(); ++r) {
      out[r] |= bits_of(hn::Ge(sum, hn::Set(floats, least)), lane);
      sum = hn::Add(sum, hn::Sub(hn::Load(floats, rows[r + window].lanes + lane),
                                 hn::Load(floats, rows[r].lanes + lane)));
    }
  }
}

HWY_INLINE void store_output(Floats real, Floats imaginary, float silence, std::size_t lane,
                             ComplexRow& out) {
  Floats scale = hn::Set(floats, 1);
  if (silence > 0) {
    const Floats power = hn::MulAdd(
        real, real, hn::MulAdd(imaginary, imaginary, hn::Set(floats, silence * silence)));
    // One Newton step brings the estimate of 1 / sqrt(power) to single precision.
    const Floats rough = hn::ApproximateReciprocalSqrt(power);
    const Floats half = hn::Mul(rough, hn::Set(floats, 0.5F));
    scale = hn::Mul(rough, hn::NegMulAdd(hn::Mul(power, rough), half, hn::Set(floats, 1.5F)));
  }
  hn::Store(hn::Mul(real, scale), floats, out.real.lanes + lane);
  hn::Store(hn::Mul(imaginary, scale), floats, out.imaginary.lanes + lane);
}

/// Channels go through the taps together, which shares their loads and hides each sum's latency.
template <std::size_t Channels>
void filter_channels(const FilterJob job, std::size_t first, ComplexRow* HWY_RESTRICT out) {
  const std::size_t points = job.points.size();
  for (std::size_t point = 0; point < points; ++point) {
    const auto [first_row, taps] = job.points[point];
    const Row* rows = job.rows + first * job.channel_stride + first_row;
    for (std::size_t lane = 0; lane < segment_count; lane += hn::Lanes(floats)) {
      Floats real[Channels];
      Floats imaginary[Channels];
      for (std::size_t c = 0; c < Channels; ++c) real[c] = imaginary[c] = hn::Zero(floats);
      for (std::size_t k = 0; k < job.tap_count; ++k) {
        const Floats cosine = hn::Set(floats, taps[k].real());
        const Floats sine = hn::Set(floats, taps[k].imag());
        for (std::size_t c = 0; c < Channels; ++c) {
          const Floats value = load_once(rows[c * job.channel_stride + k], lane);
          real[c] = hn::MulAdd(value, cosine, real[c]);
          imaginary[c] = hn::MulAdd(value, sine, imaginary[c]);
        }
      }
      for (std::size_t c = 0; c < Channels; ++c) {
        store_output(real[c], imaginary[c], job.silence, lane, out[(first + c) * points + point]);
      }
    }
  }
}

void apply_filter(const FilterJob& job, ComplexRow* out) {
  // The sums of five channels fit in 16 registers.
  constexpr std::array kernels{filter_channels<1>, filter_channels<2>, filter_channels<3>,
                               filter_channels<4>, filter_channels<5>};
  std::size_t groups = hwy::DivCeil(job.channels, kernels.size());
  for (std::size_t first = 0; first < job.channels; --groups) {
    const std::size_t size = (job.channels - first) / groups;
    kernels[size - 1](job, first, out);
    first += size;
  }
}

}  // namespace crowdspin::signal::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crowdspin::signal {

HWY_EXPORT(next_missing);
std::size_t next_missing(std::span<const double> values, std::size_t from) {
  return HWY_DYNAMIC_DISPATCH(next_missing)(values, from);
}

HWY_EXPORT(moments_about);
Moments moments_about(std::span<const double> values, double origin) {
  return HWY_DYNAMIC_DISPATCH(moments_about)(values, origin);
}

HWY_EXPORT(apply_half_band);
void apply_half_band(std::span<float> even, const float* odd, std::span<const float> taps) {
  HWY_DYNAMIC_DISPATCH(apply_half_band)(even, odd, taps);
}

HWY_EXPORT(gather_rows);
void gather_rows(const float* record, std::size_t segment_length, std::span<Row> rows) {
  HWY_DYNAMIC_DISPATCH(gather_rows)(record, segment_length, rows);
}

HWY_EXPORT(mark_moving_sums);
void mark_moving_sums(const Row* rows, std::size_t window, float least, std::span<RowBits> out) {
  HWY_DYNAMIC_DISPATCH(mark_moving_sums)(rows, window, least, out);
}

HWY_EXPORT(apply_filter);
void apply_filter(const FilterJob& job, ComplexRow* out) {
  HWY_DYNAMIC_DISPATCH(apply_filter)(job, out);
}

}  // namespace crowdspin::signal
#endif
