#pragma once

#include "commands/cooperation/model_options.hpp"
#include "commands/cooperation/node_table.hpp"
#include "commands/job.hpp"

namespace crowdspin::commands {

struct LoadedGroup {
  cooperation::Ensemble ensemble;
  Communities communities;  ///< From the node table or the generator, if they have any.
};

/// Reads or draws the network, says what was understood, and stores `/network`. `defectors` is
/// null for a command that places them itself.
LoadedGroup load_group(Job& job, const GroupOptions& options, const DefectorOptions* defectors);

/// Refuses what `--method exact` cannot solve, and the options that it has no use for.
cooperation::Clique require_clique(const Job& job, const cooperation::Ensemble& ensemble);

}  // namespace crowdspin::commands
