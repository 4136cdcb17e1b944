#pragma once

#include <vector>

#include "studies/common/job.hpp"
#include "studies/timeline/tables.hpp"

namespace crowdspin::studies {

/// Stores and summarizes the indicators of all clips, which `parts` hold in order.
void put_timeline(Job& job, const fieldstudy::CodedVideo& video, std::vector<TimelineTables> parts);

}  // namespace crowdspin::studies
