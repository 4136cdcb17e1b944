#include "crowdspin/rhythms/estimates.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/statistics.hpp"

namespace crowdspin::rhythms {
namespace {

using Phasor = std::complex<double>;

/// The points that have weight, in blocks of equal numbers. More memories give both more blocks,
/// for a steadier error, and longer ones, which depend less on each other.
std::vector<std::vector<std::size_t>> blocks_of(std::span<const double> weight, double memory) {
  constexpr double fewest_blocks = 3;
  constexpr double most_blocks = 10;
  std::vector<std::size_t> points;
  for (std::size_t k = 0; k < weight.size(); ++k) {
    if (weight[k] > 0) points.push_back(k);
  }
  const auto count = static_cast<std::size_t>(
      std::clamp(1 + std::sqrt(points.size() / memory), fewest_blocks, most_blocks));
  std::vector<std::vector<std::size_t>> blocks(std::min(count, points.size()));
  for (std::size_t k = 0; k < points.size(); ++k) {
    blocks[k * blocks.size() / points.size()].push_back(points[k]);
  }
  return blocks;
}

BlockEstimate jackknife(double value, std::span<const double> without_each) {
  const double blocks = without_each.size();
  return {value, standard_deviation(without_each) * (blocks - 1) / std::sqrt(blocks), blocks - 1};
}

/// The channels' sum at each point, with every channel turned back by its lead.
class Group {
 public:
  Group(const signal::PhaseSamples& phasors, std::vector<Phasor> turns)
      : phasors_(phasors), turns_(std::move(turns)), sum_(phasors.points()) {
    for (std::size_t c = 0; c < phasors.channels(); ++c) {
      for (std::size_t k = 0; k < sum_.size(); ++k) sum_[k] += turned(c, k);
    }
  }

  /// The sum over `points` of a channel's phasor against the sum of the others'. Its own noise
  /// would pull its lead towards 0.
  [[nodiscard]] Phasor against_others(std::size_t channel,
                                      std::span<const std::size_t> points) const {
    Phasor total;
    for (const std::size_t k : points) {
      total += turned(channel, k) * std::conj(sum_[k] - turned(channel, k));
    }
    return total;
  }

  /// The same as a locking, from 0 to 1.
  [[nodiscard]] double locking_with_others(std::size_t channel,
                                           std::span<const std::size_t> points) const {
    double most = 0;
    for (const std::size_t k : points)
      most += std::sqrt(std::norm(turned(channel, k)) * std::norm(sum_[k] - turned(channel, k)));
    return most > 0 ? std::abs(against_others(channel, points)) / most : 0;
  }

 private:
  [[nodiscard]] Phasor turned(std::size_t channel, std::size_t k) const {
    return Phasor(phasors_.values(channel, k)) * std::conj(turns_[channel]);
  }

  const signal::PhaseSamples& phasors_;
  std::vector<Phasor> turns_;
  std::vector<Phasor> sum_;
};

/// Angles about their mean. They are unwrapped about their circular mean first.
std::vector<double> centred_angles(const std::vector<Phasor>& turns) {
  const Phasor centre = std::reduce(turns.begin(), turns.end());
  std::vector<double> angles =
      each(turns, [&](Phasor turn) { return std::arg(turn * std::conj(centre)); });
  const double middle = mean(angles);
  for (double& angle : angles) angle -= middle;
  return angles;
}

/// The step that brings each channel in line with the others. They move towards it too, so it goes
/// (C - 1) / C of the way.
double step_towards(Phasor against_others, std::size_t channels) {
  return std::arg(against_others) * (channels - 1.0) / channels;
}

/// The channels that take part in the rhythm. The others lock with the group far less than the best
/// does, and no more than chance allows in `memories` independent phases.
std::vector<std::size_t> members_of(const Group& group, std::size_t channels,
                                    std::span<const std::size_t> points, double memories) {
  std::vector<double> locking;
  for (std::size_t c = 0; c < channels; ++c)
    locking.push_back(group.locking_with_others(c, points));
  const double least = std::min(std::ranges::max(locking) / 3, 4 / std::sqrt(memories));
  std::vector<std::size_t> members;
  for (std::size_t c = 0; c < channels; ++c) {
    if (locking[c] > least) members.push_back(c);
  }
  return members;
}

}  // namespace

double BlockEstimate::margin() const {
  return degrees_of_freedom > 0 ? error * student_quantile(0.975, degrees_of_freedom) : NAN;
}

double BlockEstimate::p_value() const {
  return error > 0 ? 2 * student_upper_tail(std::abs(value) / error, degrees_of_freedom) : 1;
}

BlockEstimate estimate_mean(const Course& course, double memory) {
  const double sum = std::reduce(course.sum.begin(), course.sum.end());
  const double weight = std::reduce(course.weight.begin(), course.weight.end());
  return jackknife(course.mean(), each(blocks_of(course.weight, memory), [&](const auto& block) {
                     double rest = sum;
                     double rest_weight = weight;
                     for (const std::size_t k : block) {
                       rest -= course.sum[k];
                       rest_weight -= course.weight[k];
                     }
                     return rest / rest_weight;
                   }));
}

BlockEstimate difference(const BlockEstimate& first, const BlockEstimate& second) {
  const double a = first.error * first.error;
  const double b = second.error * second.error;
  return {
      second.value - first.value, std::sqrt(a + b),
      (a + b) * (a + b) / (a * a / first.degrees_of_freedom + b * b / second.degrees_of_freedom)};
}

Course within(Course course, double step, std::span<const std::int8_t> of_sample, int condition) {
  for (std::size_t k = 0; k < course.sum.size(); ++k) {
    const auto sample = static_cast<std::size_t>(k * step);
    if (sample >= of_sample.size() || of_sample[sample] != condition) {
      course.sum[k] = course.weight[k] = 0;
    }
  }
  return course;
}

std::vector<BlockEstimate> estimate_leads(const signal::PhaseSamples& phasors, double memory) {
  constexpr int rounds = 8;
  const std::size_t channels = phasors.channels();
  const auto blocks = blocks_of(alignment_course(phasors).weight, memory);
  const std::vector<std::size_t> points = joined(blocks, std::identity());

  // Against the first channel to begin with, since channels at unlike phases sum to nothing.
  std::vector<Phasor> turns(channels, 1);
  for (std::size_t c = 1; c < channels; ++c) {
    const Phasor product = mean_product(phasors, c, 0, 0, phasors.points());
    if (std::abs(product) > 0) turns[c] = product / std::abs(product);
  }
  for (int round = 0; round < rounds; ++round) {
    const Group group(phasors, turns);
    for (std::size_t c = 0; c < channels; ++c) {
      turns[c] *= std::polar(1.0, step_towards(group.against_others(c, points), channels));
    }
  }

  const Group group(phasors, turns);
  const std::vector<std::size_t> members =
      members_of(group, channels, points, points.size() / std::max(memory, 1.0));
  const std::vector<double> angles =
      centred_angles(each(members, [&](std::size_t c) { return turns[c]; }));
  Matrix<double> steps(blocks.size(), members.size());
  for (std::size_t m = 0; m < members.size(); ++m) {
    const Phasor total = group.against_others(members[m], points);
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      steps(b, m) =
          step_towards(total - group.against_others(members[m], blocks[b]), members.size());
    }
  }
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const double middle = mean(steps.row(b));
    for (double& step : steps.row(b)) step -= middle;
  }
  std::vector<BlockEstimate> leads(channels);
  for (std::size_t m = 0; m < members.size(); ++m)
    leads[members[m]] = jackknife(angles[m], steps.column(m));
  return leads;
}

double mean_period(const signal::PhaseSamples& phasors) {
  Phasor advance;
  for (std::size_t c = 0; c < phasors.channels(); ++c) {
    const std::span z = phasors.values.row(c);
    for (std::size_t k = 1; k < z.size(); ++k) advance += Phasor(z[k] * std::conj(z[k - 1]));
  }
  return 2 * std::numbers::pi * phasors.step / std::abs(std::arg(advance));
}

}  // namespace crowdspin::rhythms
