#pragma once

#include <optional>

#include "crowdspin/flow/search.hpp"
#include "crowdspin/studies/transfer.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// What a channel's own past and the covariates tell of it.
struct OwnPast {
  std::vector<flow::Variable> conditions;  ///< As the estimator chose them.
  flow::Residual residual;                 ///< By regression.
  std::vector<flow::Peak> peaks;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(conditions, residual, peaks);
  }
};

/// What every stage of `transfer` works on.
struct TransferStudy {
  /// Refuses input that the settings do not suit.
  TransferStudy(Job& job, const TransferSettings& options, Series data);

  [[nodiscard]] std::size_t channels() const { return series.channels(); }
  [[nodiscard]] std::size_t samples() const { return series.samples(); }
  /// Pairwise values are [source, target, lag], flat.
  [[nodiscard]] std::size_t tests() const { return channels() * channels() * lags.size(); }
  [[nodiscard]] std::size_t first_test(std::size_t source, std::size_t target) const {
    return (source * channels() + target) * lags.size();
  }
  [[nodiscard]] bool is_tested() const { return settings.surrogates > 0; }
  [[nodiscard]] bool seeks_direct() const {
    return is_tested() && settings.until == TransferSettings::Until::direct;
  }
  /// Whether a channel's pairwise values are those of its residual, and not of its own classes.
  [[nodiscard]] bool counts_residual(std::size_t channel) const;
  [[nodiscard]] bool needs_record() const;
  [[nodiscard]] information::Rotations rotations(std::size_t circle) const {
    return {circle, reach.sources.values.back(), schedule.step};
  }

  /// Rough costs on one core: of a regression of one target, and of one estimate by the estimator.
  [[nodiscard]] double fit_seconds() const;
  [[nodiscard]] double estimate_seconds() const;
  [[nodiscard]] double fit_bytes() const;

  const TransferSettings& settings;
  Series series;
  signal::SurrogateSettings surrogate;
  /// Each channel's values, counted up to one beyond `--classes`.
  std::vector<std::size_t> distinct;
  std::vector<rhythms::SteadyCycle> steady;
  rhythms::Cycle cycle;
  flow::Schedule schedule;
  flow::Reach reach;
  std::vector<std::size_t> lags;  ///< Of the pairwise values.

  // From `find_pasts` on, if they are needed.
  std::optional<flow::Record> record;
  std::vector<OwnPast> pasts;
};

Stage pasts_stage(const TransferStudy& study);
/// Prepares the record, and chooses each channel's own past. Adds to the default lags those beyond
/// the dense ones at which a pair stands out.
void find_pasts(Job& job, TransferStudy& study);

}  // namespace crowdspin::studies
