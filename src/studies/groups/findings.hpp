#pragma once

#include <vector>

#include "crowdspin/cooperation/model.hpp"
#include "crowdspin/fieldstudy/group.hpp"
#include "studies/common/job.hpp"

// The findings of `groups` that need no random numbers. Each stores and summarizes its own.

namespace crowdspin::studies {

using Groups = std::vector<fieldstudy::Group>;

void put_indicators(Job& job, const Groups& groups);
/// A task solves the clique of one size.
Stage prediction_stage(const Groups& groups);
void put_predictions(Job& job, const Groups& groups, const cooperation::Values& values);
void put_size_effects(Job& job, const Groups& groups);
void put_contradictions(Job& job, const Groups& groups, double burst_lag);

bool is_paper_table(const Groups& groups);

struct MiscodedMeans {
  double t;
  double p;
};

/// The paper's statistics beside ours. `miscoded` needs the paper's error rates.
void put_published(Job& job, const Groups& groups, std::optional<MiscodedMeans> miscoded);

/// A finding that cannot be had gets a reason in place of its numbers.
void put_reason(Job& job, const std::string& path, std::string_view title, std::string_view reason);

}  // namespace crowdspin::studies
