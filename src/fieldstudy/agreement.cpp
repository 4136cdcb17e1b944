#include "crowdspin/fieldstudy/agreement.hpp"

#include <algorithm>
#include <numeric>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::fieldstudy {
namespace {

/// A distinct value, and how often it was given.
struct Mass {
  double position;
  double count;
};

/// The sum of squared distances over all ordered pairs of codes.
double pair_distances(std::span<const Mass> masses, Scale scale) {
  if (masses.size() < 2) return 0;
  double total = 0;
  double moment = 0;
  for (const auto& [position, count] : masses) {
    total += count;
    moment += count * position;
  }
  double sum = 0;
  for (std::size_t a = 0; a < masses.size(); ++a) {
    const auto [position, count] = masses[a];
    if (scale == Scale::nominal) {
      sum += count * (total - count);
    } else if (scale == Scale::ratio) {
      double row = 0;
      for (const Mass& other : masses.first(a)) {
        const double distance = (position - other.position) / (position + other.position);
        row += other.count * distance * distance;
      }
      sum += 2 * count * row;
    } else {
      const double deviation = position - moment / total;
      sum += 2 * total * count * deviation * deviation;
    }
  }
  return sum;
}

/// The ordinal distance between two values is the interval distance between their midranks.
std::vector<double> midranks(std::span<const double> counts) {
  std::vector<double> ranks;
  ranks.reserve(counts.size());
  double below = 0;
  for (const double count : counts) {
    ranks.push_back(below + count / 2);
    below += count;
  }
  return ranks;
}

}  // namespace

double Alpha::value() const {
  return expected_disagreement > 0 ? 1 - observed_disagreement / expected_disagreement : missing;
}

Agreement::Agreement(const Matrix<double>& codes, Scale scale) : scale_(scale) {
  std::vector<double> given;
  for (std::size_t row = 0; row < codes.rows(); ++row) {
    std::ranges::remove_copy_if(codes.row(row), std::back_inserter(given), is_missing);
    if (given.size() - unit_starts_.back() < 2) {
      given.resize(unit_starts_.back());
      continue;
    }
    std::ranges::sort(std::span(given).subspan(unit_starts_.back()));
    unit_starts_.push_back(given.size());
  }
  values_ = given;
  std::ranges::sort(values_);
  values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
  if (scale == Scale::ratio && values_.size() > max_ratio_values) {
    throw InputError("--scale ratio takes up to {} distinct values, not {}. Round the codes.",
                     with_commas(max_ratio_values), with_commas(values_.size()));
  }
  for (const double value : given) {
    codes_.push_back(std::ranges::lower_bound(values_, value) - values_.begin());
  }
  if (scale == Scale::ordinal) return;
  for (std::size_t index = 0; index < units(); ++index) {
    disagreements_.push_back(within_unit(index, values_));
  }
}

double Agreement::cost() const {
  const auto distinct = static_cast<double>(values_.size());
  return static_cast<double>(codes()) + (scale_ == Scale::ratio ? distinct * distinct / 8 : 0);
}

std::span<const std::uint32_t> Agreement::unit(std::size_t index) const {
  return {codes_.data() + unit_starts_[index], codes_.data() + unit_starts_[index + 1]};
}

double Agreement::within_unit(std::size_t index, std::span<const double> positions) const {
  thread_local std::vector<Mass> masses;
  masses.clear();
  for (const std::uint32_t code : unit(index)) {
    if (masses.empty() || masses.back().position != positions[code]) {
      masses.push_back({positions[code], 0});
    }
    masses.back().count += 1;
  }
  return pair_distances(masses, scale_) / static_cast<double>(unit(index).size() - 1);
}

Alpha Agreement::weighted_alpha(std::span<const double> unit_weights) const {
  std::vector<double> counts(values_.size());
  for (std::size_t index = 0; index < units(); ++index) {
    for (const std::uint32_t code : unit(index)) counts[code] += unit_weights[index];
  }
  const bool ordinal = scale_ == Scale::ordinal;
  const std::vector<double> positions = ordinal ? midranks(counts) : values_;
  double observed = 0;
  for (std::size_t index = 0; index < units(); ++index) {
    if (!ordinal) {
      observed += unit_weights[index] * disagreements_[index];
    } else if (unit_weights[index] > 0) {
      observed += unit_weights[index] * within_unit(index, positions);
    }
  }
  std::vector<Mass> masses;
  for (std::size_t value = 0; value < counts.size(); ++value) {
    if (counts[value] > 0) masses.push_back({positions[value], counts[value]});
  }
  const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
  return {observed / total, pair_distances(masses, scale_) / (total * (total - 1))};
}

Alpha Agreement::alpha() const { return weighted_alpha(std::vector<double>(units(), 1)); }

Alpha Agreement::alpha_resampled(Random& random) const {
  std::vector<double> weights(units());
  for (std::size_t draw = 0; draw < units(); ++draw) weights[random.below(units())] += 1;
  return weighted_alpha(weights);
}

}  // namespace crowdspin::fieldstudy
