#pragma once

#include "crowdspin/cooperation/model.hpp"
#include "crowdspin/fieldstudy/coding_errors.hpp"
#include "crowdspin/fieldstudy/group.hpp"
#include "crowdspin/studies/study.hpp"

namespace crowdspin::studies {

inline constexpr double paper_error_rate = 0.1;

struct GroupsSettings : StudySettings {
  std::size_t permutations = 99'999;
  std::size_t resamples = 2000;
  std::size_t simulations = 1000;
  fieldstudy::ErrorRates error_rates = {paper_error_rate, paper_error_rate, paper_error_rate};
  Duration burst_lag = {fieldstudy::paper_burst_lag, true};
  cooperation::Values values = {};

  void declare(settings::Set& set);
};

/// Observed groups, tested against the cooperation model.
tasks::Results run(const fieldstudy::GroupTable& table, const GroupsSettings& settings,
                   tasks::Executor& executor);
const tasks::Catalogue& groups_datasets();

}  // namespace crowdspin::studies
