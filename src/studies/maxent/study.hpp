#pragma once

#include "crowdspin/maxent/checks.hpp"
#include "crowdspin/studies/maxent.hpp"
#include "studies/common/pauses.hpp"

namespace crowdspin::studies {

/// A spin is up where its value is above its channel's threshold. `rule` is `--threshold`.
std::vector<double> choose_thresholds(const Series& series, const std::string& rule);
maxent::Spins spins_of(const Series& series, std::span<const double> thresholds);

/// What every stage of `maxent` works on.
struct MaxentStudy {
  /// Turns the series into spins, and refuses input that the settings do not suit.
  MaxentStudy(Job& job, const MaxentSettings& options, Series data);

  [[nodiscard]] std::size_t size() const { return spins.spins(); }
  [[nodiscard]] bool is_enumerable() const { return size() <= maxent::max_exact_spins; }
  [[nodiscard]] const maxent::Patterns& patterns() const { return spins.patterns(); }
  [[nodiscard]] Stage fit_stage(std::string name, maxent::Solver with) const;
  /// For a fit that is compared with the data's `fit`, to this `share` of as many samples. It has
  /// the same prior, but always a ridge, since it can have an empty cell where the data have none.
  [[nodiscard]] maxent::FitSettings settings_like(const maxent::Fit& fit, double share = 1) const;

  const MaxentSettings& settings;
  Series series;
  maxent::Solver solver;
  std::vector<double> temperatures;
  std::size_t block_length = 0;
  std::vector<double> thresholds;
  maxent::Spins spins;
  double independent_samples = 0;
};

// Each step runs its stages, stores its datasets and adds to the summary.

/// None unless the samples are few, or the settings ask for the choice.
std::vector<Stage> penalty_stages(const MaxentStudy& study);
/// The further ridge on the couplings.
double choose_coupling_penalty(Job& job, const MaxentStudy& study);

maxent::Fit fit_model(Job& job, const MaxentStudy& study);
void put_model(Job& job, const maxent::Model& model);

Stage bootstrap_stage(const MaxentStudy& study);
void estimate_errors(Job& job, const MaxentStudy& study, const maxent::Fit& fit);

std::vector<Stage> model_choice_stages(const MaxentStudy& study);
void compare_models(Job& job, const MaxentStudy& study, const maxent::Fit& fit);

/// For each of `models`: ln Z and the entropy, exactly or from `visits` states.
Stage normalization_stage(std::string name, std::size_t spins, std::size_t models, double visits);
Stage entropy_stage(std::size_t spins);
/// The entropy and ln Z, which it returns.
double normalize_model(Job& job, const maxent::Model& model);
void put_likelihood(Job& job, const maxent::Model& model, double log_partition,
                    const maxent::Spins& spins);
Stage draw_stage(std::size_t spins, std::size_t draws);
void draw_samples(Job& job, const maxent::Model& model, std::size_t draws);

/// One pass over all states, or a descent or a sweep from each of `starts`.
Stage exploration_stage(const MaxentStudy& study, std::string name, double starts);

std::vector<Stage> heat_stages(const MaxentStudy& study);
void describe_heat_capacity(Job& job, const MaxentStudy& study, const maxent::Fit& fit);

/// Under /checks/OF.
void put_zipf_plot(Job& job, std::string_view of, const maxent::Zipf& zipf);

/// The stages of the two steps below.
std::vector<Stage> maxent_description_stages(const MaxentStudy& study);
void describe_landscape(Job& job, const MaxentStudy& study, const maxent::Model& model);
void describe_predictions(Job& job, const MaxentStudy& study, const maxent::Model& model);

}  // namespace crowdspin::studies
