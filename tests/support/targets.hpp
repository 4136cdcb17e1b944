#pragma once

#include <gtest/gtest.h>

#include "crowdspin/core/vector_target.hpp"

namespace crowdspin::testing {

/// Runs `check` once on each vector target that this CPU can run.
template <class Check>
void on_every_target(const Check& check) {
  for (const VectorTargets target : available_vector_targets()) {
    SCOPED_TRACE(vector_target_name(target));
    restrict_vector_targets(target);
    check();
  }
  restrict_vector_targets(~VectorTargets{0});
}

}  // namespace crowdspin::testing
