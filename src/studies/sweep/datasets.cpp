#include "crowdspin/studies/sweep.hpp"
#include "studies/common/ensemble.hpp"
#include "studies/common/estimates.hpp"
#include "studies/common/parts.hpp"

namespace crowdspin::studies {

const Catalogue& sweep_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  static const Catalogue catalogue = [] {
    Catalogue all = network_datasets();
    all.add("/sweep",
            {{"temperature", "temperature", "energy", rounding, "The grid of turmoil T"},
             {"verdict", "", "text", rounding, "burst, fizzle or undecided"},
             {"ceiling", "", "energy", rounding, "The T below which the verdict is judged"},
             {"steps", "", "steps", rounding, "The length of a run"},
             {"replicas", "", "1", rounding, "Runs at each temperature, for Metropolis"},
             {"batches", "", "1", rounding, "The independent batches that they form"}});
    all.add(with_both_errors(
        {{"/sweep/cooperation", "temperature", "1", estimate,
          "The cooperators N_C as a share of all nodes"},
         {"/sweep/conditional_cooperation", "temperature", "1", estimate,
          "N_C as a share of the conditional cooperators"},
         {"/sweep/energy", "temperature", "energy", estimate, "H/n"},
         {"/sweep/susceptibility", "temperature", "1/energy", estimate, "n Var(N_C/n)/T"},
         {"/sweep/acceptance", "temperature", "1", estimate, "Flips for each step"},
         {"/sweep/critical_temperature", "", "energy", estimate,
          "T_c; NaN without a burst, or if the grid does not span its onset"}}));
    all.add(parts_datasets());
    all.add(with_both_errors(
        {{"/node/cooperation", "temperature node", "1", estimate,
          "The share of the time that it cooperates, over all batches, also those in which it was "
          "a defector"},
         {"/node/conditional_cooperation", "temperature node", "1", estimate,
          "The same over the runs in which it could cooperate; NaN without any"},
         {"/community/cooperation", "temperature community", "1", estimate,
          "The mean cooperation of its members"},
         {"/community/conditional_cooperation", "temperature community", "1", estimate,
          "That of its conditional cooperators"}}));
    all.add("/clique",
            {{"size", "clique", "1", rounding, "The members of each compared clique"},
             {"defectors", "clique", "1", rounding, "Its unconditional defectors"},
             {"steps", "clique", "steps", rounding, "The length of its run"},
             {"critical_temperature", "clique", "energy", rounding, "Its T_c"},
             {"cooperation", "clique temperature", "1", rounding, "Its exact cooperation"}});
    all.add({{}, {{"temperature", Kind::values, "/sweep/temperature"}}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
