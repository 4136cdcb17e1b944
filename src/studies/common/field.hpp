#pragma once

#include "crowdspin/fieldstudy/group.hpp"
#include "studies/common/columns.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

void declare_burst_lag(settings::Set& set, Duration& target);
void declare_resamples(settings::Set& set, std::size_t& target, const std::string& of_what);

void mark_if_synthetic(Job& job, bool synthetic);

/// The table that `timeline` makes and `groups` reads.
Catalogue group_table_datasets(const std::string& path);
void put_group_table(Job& job, const std::string& path,
                     const std::vector<fieldstudy::Group>& groups);

}  // namespace crowdspin::studies
