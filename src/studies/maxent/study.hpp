#pragma once

#include "crowdspin/studies/maxent.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// What every stage of `maxent` works on.
struct MaxentStudy {
  /// Turns the series into spins, and refuses input that the settings do not suit.
  MaxentStudy(Job& job, const MaxentSettings& options, Series data);

  [[nodiscard]] std::size_t size() const { return spins.spins(); }
  [[nodiscard]] const maxent::Patterns& patterns() const { return spins.patterns(); }
  [[nodiscard]] Stage fit_stage(std::string name, maxent::Solver with) const;

  const MaxentSettings& settings;
  Series series;
  maxent::Solver solver;
  std::vector<double> temperatures;
  std::size_t block_length = 0;
  std::vector<double> thresholds;  ///< A spin is up where its value is above this.
  maxent::Spins spins;
};

/// Runs a stage in which each task advances the object `make(index)` to its end, and returns their
/// results.
template <class Make>
auto finish_with_pauses(Job& job, const Stage& stage, const Make& make) {
  const auto finish = [&](Task& task) {
    auto& work = task.state([&] { return make(task.index()); });
    while (work.advance()) task.pause_point();
    return work.result();
  };
  return job.run(stage, finish).rows;
}

// Each step runs its stages, stores its datasets and adds to the summary.

maxent::Fit fit_model(Job& job, const MaxentStudy& study);

Stage bootstrap_stage(const MaxentStudy& study);
void estimate_errors(Job& job, const MaxentStudy& study, const maxent::Fit& fit);

/// The stages of the three steps below.
std::vector<Stage> maxent_description_stages(const MaxentStudy& study);
void describe_heat_capacity(Job& job, const MaxentStudy& study, const maxent::Model& model);
void describe_landscape(Job& job, const MaxentStudy& study, const maxent::Model& model);
void describe_predictions(Job& job, const MaxentStudy& study, const maxent::Model& model);

}  // namespace crowdspin::studies
