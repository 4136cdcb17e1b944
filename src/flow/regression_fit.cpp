#include "flow/regression_fit.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "flow/probes.hpp"

namespace crowdspin::flow {
namespace {

using enum Regression::Response;

/// A condition that multiplies the source, for a flow whose sign depends on it.
enum Gate : std::uint8_t { no_gate, own_gate, other_gate };

struct Probe {
  Regression::Response response;
  std::size_t shape;
  Gate gate;
  float share;  ///< Of the level, before all are scaled to a sum of 1.
};

/// Half of the level goes to linear flows, whose probes come first.
std::vector<Probe> probes_for(const Method& method) {
  constexpr std::size_t even = first_curve;
  std::vector<Probe> probes{{residual, value, no_gate, 16}, {residual, innovation, no_gate, 3}};
  if (!method.is_linear()) {
    probes.insert(probes.end(), {{place, rank, no_gate, 4},
                                 {residual, even, no_gate, 1},
                                 {place, even, no_gate, 2},
                                 {place, even + 1, no_gate, 1},
                                 {place, even + 2, no_gate, 1},
                                 {size, rank, no_gate, 1},
                                 {size, even, no_gate, 1},
                                 {skew, rank, no_gate, 1},
                                 {place, rank, own_gate, 1},
                                 {size, rank, own_gate, 0.5},
                                 {skew, rank, own_gate, 0.5},
                                 {place, rank, other_gate, 1}});
  }
  float total = 0;
  for (const Probe& probe : probes) total += probe.share;
  for (Probe& probe : probes) probe.share /= total;
  return probes;
}

class RegressionFit final : public Fit {
 public:
  explicit RegressionFit(Regression regression)
      : regression_(std::move(regression)),
        record_(regression_.record()),
        probes_(probes_for(record_.method)),
        correlator_(record_.circle) {
    const std::vector<Variable>& conditions = regression_.conditions();
    gates_.fill(regression_.weights());
    if (record_.method.is_linear()) return;
    const auto other = std::ranges::find_if(
        conditions, [&](Variable v) { return v.channel != conditions.front().channel; });
    multiply(gates_[own_gate], regression_.shaped(conditions.front(), rank));
    multiply(gates_[other_gate],
             regression_.shaped(other == conditions.end() ? conditions.back() : *other, rank));
  }

  [[nodiscard]] int room() const override { return regression_.room(); }

  /// A scan of all lags at once ignores what the conditions already tell of the source, and so
  /// underrates a smooth one. The best lag of the plain linear probe is therefore proposed too.
  [[nodiscard]] std::vector<Variable> propose(std::span<const std::size_t> channels,
                                              const Lags& lags, std::size_t each) const override {
    constexpr std::size_t most_channels = 16;
    std::vector<std::pair<float, std::vector<Variable>>> found;
    for (const std::size_t channel : channels) {
      std::vector<float> best = lags.log_shares;
      std::vector<Variable> proposed;
      const auto take_best = [&] {
        const auto top = std::ranges::max_element(best);
        const Variable variable{channel, lags.values[top - best.begin()]};
        if (std::ranges::count(proposed, variable) == 0) proposed.push_back(variable);
        return top;
      };
      for (std::size_t k = 0; k < probes_.size(); ++k) {
        scan(k, channel, lags, best);
        if (k == 0) take_best();
      }
      const float highest = std::ranges::max(best);
      for (std::size_t k = 0; k < each; ++k) *take_best() = -INFINITY;
      found.emplace_back(highest, std::move(proposed));
    }
    std::ranges::stable_sort(found, std::greater(), [](const auto& pair) { return pair.first; });
    found.resize(std::min(found.size(), most_channels));
    std::vector<Variable> variables;
    for (const auto& pair : found)
      variables.insert(variables.end(), pair.second.begin(), pair.second.end());
    return variables;
  }

  [[nodiscard]] std::vector<double> evidence(std::span<const Variable> variables) const override {
    std::vector<double> found;
    for (const Variable variable : variables) found.push_back(evidence_of(variable));
    return found;
  }

  [[nodiscard]] std::vector<float> rotated_evidence(
      std::size_t source, std::span<const std::size_t> offsets) const override {
    std::vector<float> best(record_.circle, -INFINITY);
    for (std::size_t k = 0; k < probes_.size(); ++k) {
      raise_to_probe(carrier(k), expected_squares(k), record_[source].spectra[probes_[k].shape],
                     std::log(probes_[k].share), correlator_, best);
    }
    std::vector<float> picked(offsets.size());
    std::ranges::transform(offsets, picked.begin(),
                           [&](std::size_t offset) { return best[offset]; });
    return picked;
  }

  [[nodiscard]] std::unique_ptr<Fit> without(std::span<const Variable> dropped) const override {
    return regression_fit(regression_.without(dropped));
  }

  [[nodiscard]] Signal local_bits(std::span<const Variable> added) const override {
    return bits_gained(regression_.without(added), regression_.space());
  }

 private:
  /// The target's side of a probe.
  const Transformed& carrier(std::size_t probe) const {
    Transformed& known = carriers_[probes_[probe].response][probes_[probe].gate];
    if (known.values.empty()) {
      known = transformed(
          product(regression_.responses()[probes_[probe].response], gates_[probes_[probe].gate]),
          correlator_);
    }
    return known;
  }

  const signal::Correlator::Spectrum& expected_squares(std::size_t probe) const {
    auto& known = expected_squares_[probes_[probe].response][probes_[probe].gate];
    const Signal& gate = gates_[probes_[probe].gate];
    if (known.empty())
      known = expected_squares_of(regression_.responses()[probes_[probe].response], gate,
                                  regression_.rows(), correlator_);
    return known;
  }

  /// Raises `best` to a rough evidence at each lag. The first probe marks the lags that are
  /// conditions already.
  void scan(std::size_t probe, std::size_t channel, const Lags& lags, std::span<float> best) const {
    const Transformed& source = record_[channel].spectra[probes_[probe].shape];
    if (source.values.empty()) return;
    const Transformed& target = carrier(probe);
    const double factor = 0.5 / (correlator_.mean_square(target.values, source.values) + 1e-30);
    const std::span sums = correlator_.correlate(target.values, source.values);
    const float log_share = std::log(probes_[probe].share);
    for (std::size_t k = 0; k < best.size(); ++k) {
      const float sum = sums[lags.values[k]];
      const auto rough = static_cast<float>(factor * sum * sum + log_share + lags.log_shares[k]);
      best[k] = probe == 0 ? rough : std::max(best[k], rough);
    }
    for (const Variable condition : regression_.conditions()) {
      const auto place = std::ranges::lower_bound(lags.values, condition.lag);
      if (condition.channel != channel || place == lags.values.end()) continue;
      if (*place == condition.lag) best[place - lags.values.begin()] = -INFINITY;
    }
  }

  /// The least share that the conditions leave of the source, of a few rotations. Those of a slow
  /// target explain much of any slow source, which raises its scores by chance alone, as in the
  /// spurious regressions of Granger and Newbold (1974).
  [[nodiscard]] double left_by_chance(std::size_t channel) const {
    if (left_by_chance_.contains(channel)) return left_by_chance_[channel];
    constexpr std::size_t rotations = 8;
    std::vector<Signal> rotated(rotations, record_[channel].shapes[value]);
    std::vector<double> energies;
    for (std::size_t k = 0; k < rotations; ++k) {
      const auto begin = rotated[k].begin();
      std::rotate(begin, begin + record_.samples() * (k + 1) / (rotations + 1),
                  begin + record_.samples());
      multiply(rotated[k], regression_.weights());
      energies.push_back(inner_product(rotated[k], rotated[k]));
    }
    const std::vector<double> explained = regression_.space().explain(rotated).squares;
    double least = 1;
    for (std::size_t k = 0; k < rotations; ++k)
      least = std::min(least, 1 - explained[k] / (energies[k] + 1e-30));
    return left_by_chance_[channel] = std::max(least, 1e-6);
  }

  /// Both sides of each probe lose what the conditions explain, so that an error in either model
  /// alone makes no flow (Shah and Peters 2020).
  [[nodiscard]] double evidence_of(Variable variable) const {
    const Channel& source = record_[variable.channel];
    if (!source.varies()) return -INFINITY;
    std::vector<Signal> sides;
    std::array<std::array<std::optional<std::size_t>, 3>, scanned_shapes> side_of{};
    for (const Probe& probe : probes_) {
      if (source.shapes[probe.shape].empty() || side_of[probe.shape][probe.gate]) continue;
      side_of[probe.shape][probe.gate] = sides.size();
      multiply(sides.emplace_back(regression_.shaped(variable, probe.shape)), gates_[probe.gate]);
    }
    const auto [weights, explained] = regression_.space().explain(sides);
    const double freedom = std::max(1.0, regression_.rows() - regression_.space().size());

    // The evidence with steady spreads and no memory is an upper bound, which spares most probes.
    struct Bound {
      double evidence;
      std::size_t probe;
      std::size_t side;
      double left;  ///< The share of the side that the conditions leave.
    };
    std::vector<Bound> bounds;
    for (std::size_t k = 0; k < probes_.size(); ++k) {
      const std::optional side = side_of[probes_[k].shape][probes_[k].gate];
      if (!side) continue;
      const double energy = inner_product(sides[*side], sides[*side]);
      const double rest = energy - explained[*side];
      if (rest <= 1e-7 * energy) continue;  // The conditions span it.
      const Signal& response = regression_.responses()[probes_[k].response];
      const double sum = inner_product(response, sides[*side]);
      const double variance = rest * inner_product(response, response) / freedom + 1e-30;
      bounds.push_back(
          {sum * sum / variance / 2 + std::log(probes_[k].share), k, *side, rest / energy});
    }
    std::ranges::stable_sort(bounds, std::greater(), &Bound::evidence);
    double best = -INFINITY;
    for (const Bound& bound : bounds) {
      // Within a tenth is near enough.
      if (bound.evidence <= best + std::max(0.0, 0.1 * best - 2)) break;
      const Probe& probe = probes_[bound.probe];
      Signal side = sides[bound.side];
      regression_.space().subtract(weights.row(bound.side), side);
      double own = evidence_of_sum(regression_.responses()[probe.response], side, freedom);
      // A needless condition does no harm, so only a source must stand out of what memory gives.
      if (record_.is_source(variable.channel, regression_.conditions().front().channel)) {
        const double left =
            bound.left < 0.8 && probe.shape != innovation ? left_by_chance(variable.channel) : 1;
        own /= std::max(
            1.0, inflation(carrier(bound.probe), source.spectra[probe.shape], correlator_) / left);
      }
      best = std::max(best, own + std::log(probe.share));
    }
    return best;
  }

  Regression regression_;
  const Record& record_;
  std::vector<Probe> probes_;
  std::array<Signal, 3> gates_;  ///< Times the weights.
  mutable signal::Correlator correlator_;
  mutable std::array<std::array<signal::Correlator::Spectrum, 3>, Regression::skew + 1>
      expected_squares_;
  mutable std::map<std::size_t, double> left_by_chance_;
  mutable std::array<std::array<Transformed, 3>, Regression::skew + 1>
      carriers_;  ///< [response][gate]
};

}  // namespace

std::unique_ptr<Fit> regression_fit(Regression regression) {
  return std::make_unique<RegressionFit>(std::move(regression));
}

}  // namespace crowdspin::flow
