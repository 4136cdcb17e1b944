#include "crowdspin/studies/trace.hpp"
#include "studies/common/ensemble.hpp"
#include "studies/common/estimates.hpp"
#include "studies/common/parts.hpp"

namespace crowdspin::studies {

namespace {

Catalogue join_datasets(const std::string& part) {
  using enum tasks::Drift;
  return with_both_errors({{"/" + part + "/join_rank", part, "1", estimate,
                            "Its mean place in the order of joining, from 1, over the runs that "
                            "burst and in which it could cooperate"}})
      .add("/" + part, {{"first_mover", part, "1", quotation,
                         "1 if it joins surely earlier than the average, and not surely later than "
                         "the earliest"}});
}

Catalogue wait_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  Catalogue all;
  all.add(
      "/wait",
      {{"temperature", "temperature", "energy", rounding, "The grid of turmoil T, for splitting"},
       {"horizon", "horizon", "steps", rounding, "Lengths of a run, --steps among them"}});
  all.add(with_both_errors(
      {{"/wait/mean_burst_step", "temperature", "steps", estimate,
        "The mean wait for a burst; NaN if it is too long to measure, and infinite if no member "
        "can cooperate"},
       {"/wait/burst_chance", "temperature horizon", "1", estimate,
        "The chance of a burst within each horizon"},
       {"/wait/critical_temperature", "horizon", "energy", estimate,
        "The T at which half of the runs burst within it; NaN if the grid does not span that"}}));
  all.add(
      "/wait",
      {{"mean_burst_step_low", "temperature", "steps", quotation,
        "The lower end of the mean's 95% interval, or a rough lower bound if the mean is NaN"},
       {"mean_burst_step_high", "temperature", "steps", quotation, "Its upper end"},
       {"median_burst_step", "temperature", "steps", quotation,
        "The wait by which half of the runs have burst"},
       {"lasting_share", "temperature", "1", quotation,
        "The share of the conditional cooperators who still cooperate 32 steps for each after all "
        "did"},
       {"estimates", "temperature", "1", quotation, "The independent estimates that were made"}});
  all.add("/wait/exact",
          {{"mean_burst_step", "temperature", "steps", relative,
            "The exact mean wait, for up to 12 conditional cooperators or a clique of up to 1,000; "
            "infinite beyond 1e30"},
           {"burst_chance", "temperature horizon", "1", rounding,
            "The chance of a burst, from the same chain"},
           {"critical_temperature", "horizon", "energy", rounding, "T_c, interpolated from it"}});
  return all.add({{},
                  {{"temperature", Kind::values, "/wait/temperature"},
                   {"horizon", Kind::values, "/wait/horizon"}}});
}

}  // namespace

const Catalogue& trace_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  static const Catalogue catalogue = [] {
    Catalogue all = network_datasets();
    all.add(
        "/trace",
        {{"step", "step", "steps", rounding, "The stored moments, from step 0"},
         {"time", "step", "time", rounding,
          "With --turmoil, each as a time of its table; in seconds for dates and clips"},
         {"temperature", "step", "energy", rounding, "The turmoil T at each"},
         {"burst_step", "replica", "steps", rounding, "The step of each run's burst, or NaN"},
         {"examples", "example step", "1", rounding, "N_C/n in up to 8 single, independent runs"}});
    all.add(with_both_errors(
        {{"/trace/cooperation", "step", "1", estimate,
          "The mean of N_C/n, the share of nodes that cooperate"},
         {"/trace/burst_chance", "step", "1", estimate, "The share of runs that have burst"},
         {"/trace/mean_burst_step", "", "steps", estimate,
          "The mean time to a burst; NaN if any run ended without one. Splitting stores it for a "
          "single temperature"}}));
    all.add("/trace/exact",
            {{"cooperation", "step", "1", rounding, "The exact mean of N_C/n, for a clique"},
             {"burst_chance", "step", "1", rounding, "The exact chance of having burst"},
             {"mean_burst_step", "", "steps", rounding,
              "The exact mean time to a burst, for runs without an end at one temperature"}});
    all.add(parts_datasets()).add(join_datasets("node")).add(join_datasets("community"));
    all.add(wait_datasets());
    all.add({{}, {{"step", Kind::values, "/trace/step"}}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
