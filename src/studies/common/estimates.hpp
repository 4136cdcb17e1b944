#pragma once

#include "crowdspin/cooperation/sweep_summary.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// A dataset, and its errors as PATH_error.
Catalogue with_errors(const std::vector<tasks::Dataset>& datasets);
/// With PATH_error, which is widened to give a 95% interval, and the plain PATH_standard_error.
Catalogue with_both_errors(const std::vector<tasks::Dataset>& datasets);
void put_estimates(Job& job, const std::string& path, const cooperation::Estimates& estimates,
                   const tasks::Shape& shape);

/// "96 replicas in 32 independent batches".
std::string describe_batches(const cooperation::Batches& batches);
std::string_view verdict_name(cooperation::Verdict verdict);

}  // namespace crowdspin::studies
