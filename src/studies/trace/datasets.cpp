#include "crowdspin/studies/trace.hpp"
#include "studies/common/ensemble.hpp"
#include "studies/common/estimates.hpp"

namespace crowdspin::studies {

const Catalogue& trace_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  static const Catalogue catalogue = [] {
    Catalogue all = network_datasets();
    all.add(
        "/trace",
        {{"step", "step", "steps", rounding, "The stored moments, from step 0"},
         {"temperature", "step", "energy", rounding, "The turmoil T at each"},
         {"burst_step", "replica", "steps", rounding, "The step of each run's burst, or NaN"},
         {"examples", "example step", "1", rounding, "N_C/n in up to 8 single, independent runs"}});
    all.add(with_errors(
        {{"/trace/cooperation", "step", "1", estimate,
          "The mean of N_C/n, the share of nodes that cooperate"},
         {"/trace/burst_chance", "step", "1", estimate, "The share of runs that have burst"},
         {"/trace/mean_burst_step", "", "steps", estimate,
          "The mean time to a burst; NaN if any run ended without one"}}));
    all.add("/trace/exact",
            {{"cooperation", "step", "1", rounding, "The exact mean of N_C/n, for a clique"},
             {"burst_chance", "step", "1", rounding, "The exact chance of having burst"},
             {"mean_burst_step", "", "steps", rounding,
              "The exact mean time to a burst, for runs without an end at one temperature"}});
    all.add({{}, {{"step", Kind::values, "/trace/step"}}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
