#include "flow/baseline.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>

#include "crowdspin/core/statistics.hpp"
#include "crowdspin/signal/profile.hpp"

namespace crowdspin::flow {
namespace {

using Eigen::Index;

/// Calls `visit(piece, its first sample, its end)`. Without pieces, the segment is one.
template <class Visit>
void for_each_piece(rhythms::Segment segment, std::size_t pieces, const Visit& visit) {
  const std::size_t count = std::max<std::size_t>(pieces, 1);
  for (std::size_t k = 0; k < count; ++k) {
    visit(static_cast<Index>(k), segment.begin + segment.size() * k / count,
          segment.begin + segment.size() * (k + 1) / count);
  }
}

/// The three quadratic B-splines that reach a piece, as rows of weights of 1, u and u^2, where u
/// runs from 0 to 1 over it.
Eigen::Matrix3d spline_weights(std::size_t pieces) {
  if (pieces == 0) return Eigen::Vector3d(1, 0, 0).asDiagonal();
  return (Eigen::Matrix3d() << 0.5, -1, 0.5, 0.5, 1, -1, 0, 0, 0.5).finished();
}

/// The sums of a weight times u^0 to u^4.
struct Moments {
  std::array<double, 5> sums{};

  void add(double weight, double u) {
    const double square = u * u;
    sums[0] += weight;
    sums[1] += weight * u;
    sums[2] += weight * square;
    sums[3] += weight * u * square;
    sums[4] += weight * square * square;
  }
  [[nodiscard]] Eigen::Vector3d first_three() const { return Eigen::Vector3d(sums.data()); }
  [[nodiscard]] Eigen::Matrix3d hankel() const {
    return Eigen::Map<const Eigen::Matrix3d, 0, Eigen::OuterStride<1>>(sums.data());
  }
};

}  // namespace

Baseline::Baseline(std::span<const double> values, const Schedule& schedule)
    : values_(values), schedule_(schedule) {
  if (schedule.repeats.empty() && schedule.other_periods.empty()) return;
  // A trend would pass for a sawtooth of the cycle, so a coarse one goes first. Where the repeats
  // are few it takes part of the cycle with it, and so is fitted again beside the first profile.
  const std::size_t pieces = std::clamp<std::size_t>(schedule.repeats.size() / 4, 1, 16);
  for (int round = 0; round < (schedule.repeats.size() < 32 ? 2 : 1); ++round) {
    std::vector<double> rest = fit(pieces).level;
    std::ranges::transform(values, rest, rest.begin(), std::minus());
    take_profile(std::move(rest));
  }
}

void Baseline::take_profile(std::vector<double> rest) {
  profile_.assign(rest.size(), 0);
  if (!schedule_.repeats.empty()) profile_ = signal::repeated_profile(rest, schedule_.repeats);
  if (!schedule_.other_periods.empty()) {
    std::ranges::transform(rest, profile_, rest.begin(), std::minus());
    const Matrix<double> steady =
        rhythms::steady_part(Matrix<double>::of_rows(1, std::move(rest)), schedule_.other_periods);
    std::ranges::transform(profile_, steady.flat(), profile_.begin(), std::plus());
  }
  const double centre = mean(profile_);
  const double spread = standard_deviation(profile_);
  if (!(spread > 1e-9)) profile_.clear();
  for (double& x : profile_) x = (x - centre) / spread;
}

Baseline::Fit Baseline::fit(std::size_t pieces) const {
  Fit fit{.rest = {values_.begin(), values_.end()}, .level = std::vector<double>(values_.size())};
  if (pieces == 0) {
    fit_segment({0, values_.size()}, 0, fit);
    fit.level.clear();
    return fit;
  }
  for (const rhythms::Segment segment : schedule_.segments) {
    fit_segment(segment, pieces * segment.size() / values_.size(), fit);
  }
  return fit;
}

void Baseline::fit_segment(rhythms::Segment segment, std::size_t pieces, Fit& fit) const {
  const bool has_gain = !profile_.empty();
  const Eigen::Matrix3d splines = spline_weights(pieces);
  const Index size = static_cast<Index>(std::max<std::size_t>(pieces, 1)) + 2;
  const Index unknowns = has_gain ? 2 * size : size;
  Eigen::MatrixXd products = 1e-7 * Eigen::MatrixXd::Identity(unknowns, unknowns);
  Eigen::VectorXd shared = Eigen::VectorXd::Zero(unknowns);
  for_each_piece(segment, pieces, [&](Index k, std::size_t begin, std::size_t end) {
    Moments ones, values, profiles, squares, both;
    const double step = 1.0 / static_cast<double>(end - begin);
    for (std::size_t t = begin; t < end; ++t) {
      if (is_missing(values_[t])) continue;
      const double u = (static_cast<double>(t - begin) + 0.5) * step;
      ones.add(1, u);
      values.add(values_[t], u);
      if (!has_gain) continue;
      profiles.add(profile_[t], u);
      squares.add(profile_[t] * profile_[t], u);
      both.add(profile_[t] * values_[t], u);
    }
    products.block<3, 3>(k, k) += splines * ones.hankel() * splines.transpose();
    shared.segment<3>(k) += splines * values.first_three();
    if (!has_gain) return;
    products.block<3, 3>(size + k, k) += splines * profiles.hankel() * splines.transpose();
    products.block<3, 3>(size + k, size + k) += splines * squares.hankel() * splines.transpose();
    shared.segment<3>(size + k) += splines * both.first_three();
  });
  const Eigen::VectorXd weights = products.llt().solve(shared);
  for_each_piece(segment, pieces, [&](Index k, std::size_t begin, std::size_t end) {
    const Eigen::Vector3d level = splines.transpose() * weights.segment<3>(k);
    const Eigen::Vector3d gain = splines.transpose() * weights.segment<3>(unknowns - size + k);
    const double step = 1.0 / static_cast<double>(end - begin);
    for (std::size_t t = begin; t < end; ++t) {
      const double u = (static_cast<double>(t - begin) + 0.5) * step;
      fit.level[t] = level[0] + u * (level[1] + u * level[2]);
      fit.rest[t] -= fit.level[t];
      if (has_gain) fit.rest[t] -= profile_[t] * (gain[0] + u * (gain[1] + u * gain[2]));
    }
  });
  fit.freedom += (pieces == 0 ? 1 : size) * (has_gain ? 2 : 1);
}

}  // namespace crowdspin::flow
