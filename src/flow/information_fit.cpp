#include <cmath>
#include <map>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/statistics.hpp"
#include "flow/estimators.hpp"
#include "flow/regression_fit.hpp"

namespace crowdspin::flow {
namespace {

double on_scale(const Information& information, double bits) {
  return information.counts_roots() ? std::sqrt(std::max(bits, 0.0)) : bits;
}

class InformationFit final : public Fit {
 public:
  InformationFit(const Record& record, std::size_t target, std::vector<Variable> conditions)
      : record_(record),
        target_(target),
        conditions_(std::move(conditions)),
        information_(information_given(record, target, conditions_)) {}

  [[nodiscard]] int room() const override { return information_->room(); }

  [[nodiscard]] std::vector<Variable> propose(std::span<const std::size_t> channels,
                                              const Lags& lags,
                                              std::size_t /*each*/) const override {
    std::vector<Variable> all;
    for (const std::size_t channel : channels) {
      for (const std::size_t lag : lags.values) all.push_back({channel, lag});
    }
    std::erase_if(all, [&](Variable v) { return std::ranges::count(conditions_, v) > 0; });
    std::vector<double> found = evidence(all);
    for (std::size_t k = 0; k < all.size(); ++k) found[k] += lags.log_share_of(all[k].lag);
    if (all.empty()) return {};
    return {all[std::ranges::max_element(found) - found.begin()]};
  }

  [[nodiscard]] std::vector<double> evidence(std::span<const Variable> variables) const override {
    return evidence_of(readings_of(variables));
  }

  [[nodiscard]] std::vector<float> rotated_evidence(
      std::size_t source, std::span<const std::size_t> offsets) const override {
    std::vector<Reading> readings;
    for (const std::size_t offset : offsets) readings.push_back({source, offset, true});
    const std::vector<double> found = evidence_of(readings);
    return {found.begin(), found.end()};
  }

  [[nodiscard]] std::unique_ptr<Fit> without(std::span<const Variable> dropped) const override {
    return information_fit(record_, target_, all_but(dropped));
  }

  [[nodiscard]] Signal local_bits(std::span<const Variable> added) const override {
    return information_given(record_, target_, all_but(added))->local_bits(added);
  }

 private:
  [[nodiscard]] std::vector<Variable> all_but(std::span<const Variable> dropped) const {
    std::vector<Variable> kept = conditions_;
    std::erase_if(kept, [&](Variable v) { return std::ranges::count(dropped, v) > 0; });
    return kept;
  }

  [[nodiscard]] std::vector<double> evidence_of(std::span<const Reading> readings) const {
    std::vector<std::size_t> unknown;
    for (const Reading& reading : readings) {
      if (chance_.emplace(reading.channel, Chance{}).second) unknown.push_back(reading.channel);
    }
    auto [found, chances] =
        information_->bits_and_chance({readings.begin(), readings.end()}, unknown, 1, record_);
    for (std::size_t k = 0; k < unknown.size(); ++k) chance_[unknown[k]] = chances[k];
    for (std::size_t k = 0; k < found.size(); ++k) {
      const auto [centre, spread] = chance_[readings[k].channel];
      const double z = (on_scale(*information_, found[k]) - centre) / spread;
      found[k] = z * std::abs(z) / 2;
    }
    return found;
  }

  const Record& record_;
  std::size_t target_;
  std::vector<Variable> conditions_;
  std::unique_ptr<Information> information_;
  mutable std::map<std::size_t, Chance> chance_;
};

}  // namespace

Information::WithChance Information::bits_and_chance(std::vector<Reading> readings,
                                                     std::span<const std::size_t> channels,
                                                     std::size_t history,
                                                     const Record& record) const {
  constexpr std::size_t pilots = 47;  // With one reading, they fill whole vectors.
  // By any number of samples: if whole cycles are few, the surrogates would be the pilots again.
  const information::Rotations rotations{record.circle, record.circle / 8};
  const std::size_t asked = readings.size();
  for (const std::size_t channel : channels) {
    for (std::size_t k = 0; k < pilots; ++k) {
      readings.push_back({channel, rotations.draw(record.pilot_key.child(k)), true});
    }
  }
  std::vector<double> found = bits(readings, history);
  const std::vector<double> scaled =
      each(found, [&](double some) { return on_scale(*this, some); });
  found.resize(asked);
  // The floor keeps a source whose pilots happened to be alike from ruling the largest score.
  const double least_spread = 0.3 / std::sqrt(record.samples());
  std::vector<Chance> chances;
  for (std::size_t c = 0; c < channels.size(); ++c) {
    const std::span own = std::span(scaled).subspan(asked + c * pilots, pilots);
    chances.push_back({mean(own), std::max(standard_deviation(own),
                                           counts_roots() ? least_spread : least_spread / 10)});
  }
  return {std::move(found), std::move(chances)};
}

std::unique_ptr<Information> information_given(const Record& record, std::size_t target,
                                               std::vector<Variable> conditions) {
  if (record.method.is_linear()) return gaussian_information(record, target, std::move(conditions));
  if (record.method.estimator == Estimator::neighbours) {
    return neighbour_information(record, target, conditions);
  }
  return table_information(record, target, std::move(conditions));
}

std::unique_ptr<Fit> information_fit(const Record& record, std::size_t target,
                                     std::vector<Variable> conditions) {
  return std::make_unique<InformationFit>(record, target, std::move(conditions));
}

std::unique_ptr<Fit> fit_target(const Record& record, std::size_t target,
                                std::vector<Variable> conditions) {
  if (!record.method.is_regression()) return information_fit(record, target, std::move(conditions));
  return regression_fit(Regression(record, target, std::move(conditions)));
}

}  // namespace crowdspin::flow
