#pragma once

#include <iosfwd>

#include "crowdspin/tasks/results.hpp"

namespace crowdspin::commands {

/// The counts of `synth` as CSV, under a comment that says how they were made.
void write_synth_table(const tasks::Results& results, std::ostream& stream);

}  // namespace crowdspin::commands
