#include <cmath>
#include <numbers>

#include "flow/estimators.hpp"
#include "flow/neighbour_counts.hpp"

namespace crowdspin::flow {
namespace {

/// The first estimator of Kraskov, Stoegbauer and Grassberger (2004), with conditions as in Frenzel
/// and Pompe (2007). In nats, with n the counts of `NeighbourCounts`:
///
///     psi(k) + <psi(n_conditions + 1) - psi(n_source + 1) - psi(n_future + 1)>
class NeighbourInformation final : public Information {
 public:
  NeighbourInformation(const Record& record, std::size_t target,
                       const std::vector<Variable>& conditions)
      : record_(record), digamma_(std::max(record.samples(), most_neighbours) + 1) {
    digamma_[0] = -std::numbers::egamma;
    for (std::size_t n = 1; n < digamma_.size(); ++n) digamma_[n] = digamma_[n - 1] + 1.0 / n;
    points_.neighbours = record.method.neighbours;
    points_.theiler = std::min(record.method.theiler, record.samples());
    std::vector<Signal> values;
    for (const Reading reading : readings_of(conditions)) values.push_back(read(reading));
    values.push_back(read({target, 0}));
    std::vector<std::int32_t>& time = points_.time;
    for (std::size_t t = 0; t < record.samples(); ++t) {
      if (std::ranges::none_of(values, [t](const Signal& v) { return is_missing(v[t]); }))
        time.push_back(t);
    }
    std::ranges::stable_sort(time, {}, [&](std::int32_t t) { return values.front()[t]; });
    points_.count = time.size();
    time.resize(time.size() + SourceLanes::width);
    for (const Signal& in_time : values) {
      Signal& ordered = points_.conditions.emplace_back(time.size());
      for (std::size_t p = 0; p < points_.size(); ++p) ordered[p] = in_time[time[p]];
    }
    points_.future = std::move(points_.conditions.back());
    points_.conditions.pop_back();
  }

  /// Each dimension should leave room to halve the samples.
  [[nodiscard]] int room() const override {
    const double usable = points_.size() - 2.0 * points_.theiler;
    return std::floor(std::log2(std::max(1.0, usable) / points_.neighbours)) - 1.0 -
           points_.conditions.size();
  }

  [[nodiscard]] bool counts_roots() const override { return false; }

  [[nodiscard]] std::vector<double> bits(std::span<const Reading> readings,
                                         std::size_t history) const override {
    const std::size_t at_once = lanes_at_once(record_.samples(), history);
    std::vector<double> found;
    for (std::span rest = readings; !rest.empty(); rest = readings.subspan(found.size())) {
      const std::size_t batches = (rest.size() + at_once - 1) / at_once;
      const std::size_t count = (rest.size() + batches - 1) / batches;
      SourceLanes sources(count, points_.size(), history);
      for (std::size_t lane = 0; lane < count; ++lane)
        load(with_history(rest[lane], history), lane, sources);
      std::vector<double> sums(count);
      std::vector<double> terms(count);
      count_neighbours(points_, sources, [&](std::size_t, const NeighbourCounts& counts) {
        for (std::size_t lane = 0; lane < count; ++lane) {
          if (counts.is_valid[lane] == 0) continue;
          sums[lane] += bits_of(counts, lane);
          ++terms[lane];
        }
      });
      for (std::size_t lane = 0; lane < count; ++lane) {
        const bool varies = record_[rest[lane].channel].varies();
        found.push_back(varies ? sums[lane] / std::max(1.0, terms[lane]) : 0);
      }
    }
    return found;
  }

  [[nodiscard]] Signal local_bits(std::span<const Variable> variables) const override {
    SourceLanes sources(1, points_.size(), variables.size());
    load(readings_of(variables), 0, sources);
    Signal bits(record_.zeros().size(), NAN);
    count_neighbours(points_, sources, [&](std::size_t point, const NeighbourCounts& counts) {
      if (counts.is_valid[0] != 0) bits[points_.time[point]] = bits_of(counts, 0);
    });
    return bits;
  }

 private:
  [[nodiscard]] Signal read(Reading reading) const {
    const Channel& channel = record_[reading.channel];
    if (!channel.varies()) return Signal(record_.circle, NAN);
    return read_source<float>(record_, channel.steady, reading, NAN);
  }

  void load(const std::vector<Reading>& dimensions, std::size_t lane, SourceLanes& sources) const {
    for (std::size_t k = 0; k < dimensions.size(); ++k) {
      const Signal values = read(dimensions[k]);
      for (std::size_t p = 0; p < points_.size(); ++p) {
        const float x = values[points_.time[p]];
        sources.at(lane, p, k) = is_missing(x) ? INFINITY : x;
        if (is_missing(x)) sources.has_gap[lane] = 1;
      }
    }
  }

  [[nodiscard]] double bits_of(const NeighbourCounts& counts, std::size_t lane) const {
    return std::numbers::log2e *
           (digamma_[points_.neighbours - 1] + digamma_[counts.of_conditions[lane]] -
            digamma_[counts.with_source[lane]] - digamma_[counts.with_future[lane]]);
  }

  const Record& record_;
  std::vector<double> digamma_;  ///< psi(n + 1)
  Points points_;
};

}  // namespace

std::size_t lanes_at_once(std::size_t samples, std::size_t history) {
  const std::size_t fitting = most_lane_bytes / (sizeof(float) * samples * history);
  return std::clamp<std::size_t>(fitting / SourceLanes::width, 1, 16) * SourceLanes::width;
}

std::unique_ptr<Information> neighbour_information(const Record& record, std::size_t target,
                                                   const std::vector<Variable>& conditions) {
  return std::make_unique<NeighbourInformation>(record, target, conditions);
}

}  // namespace crowdspin::flow
