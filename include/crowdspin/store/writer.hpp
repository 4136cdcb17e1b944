#pragma once

#include <string>

#include "crowdspin/tasks/results.hpp"

namespace crowdspin::store {

/// Adds the results to an HDF5 file, which is created if there is none. Coordinates become
/// dimension scales. A dataset without values is one that the file has already, as slabs.
void write_results(const std::string& file, const tasks::Results& results);

}  // namespace crowdspin::store
