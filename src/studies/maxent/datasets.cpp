#include "crowdspin/studies/maxent.hpp"
#include "studies/common/estimates.hpp"
#include "studies/common/minima.hpp"
#include "studies/common/series.hpp"

namespace crowdspin::studies {

const Catalogue& maxent_datasets() {
  using enum tasks::Drift;
  static const Catalogue catalogue = [] {
    Catalogue all = series_datasets();
    all.add(with_errors(
        {{"/maxent/h", "channel", "1", estimate,
          "The fields, for spins of -1 and 1. Their errors come from the bootstrap"},
         {"/maxent/J", "channel partner", "1", estimate,
          "The couplings: symmetric, with a zero diagonal"},
         {"/maxent/entropy", "", "bits", estimate, "The model's entropy; sampled beyond 28 spins"},
         {"/maxent/log_partition", "", "1", estimate,
          "ln Z, so that a state has the probability exp(-E) / Z"},
         {"/held_out/gain", "model", "bits", estimate,
          "Each model's held-out log-likelihood less that of the model before it"}}));
    all.add(
        "/held_out",
        {{"model", "model", "text", rounding, "The models that were compared, the simplest first"},
         {"log_likelihood", "model", "bits", rounding,
          "The mean over samples that a model was not fitted to; NaN if its fit did not converge"},
         {"chosen", "", "text", rounding,
          "The simplest model that no richer one beats at the 95% level"},
         {"penalty", "penalty", "1", rounding,
          "The further ridges on the couplings that were tried"},
         {"penalty_score", "penalty", "bits", rounding,
          "The held-out log-likelihood with each; beyond 20 spins, the log-pseudolikelihood"}});
    all.add("/draws", {{"spins", "channel draw", "1", redrawn_series,
                        "Samples from the model, as -1 and 1"}});
    all.add(
        "/maxent",
        {{"h_zero_one", "channel", "1", rounding,
          "The fields of the same distribution, for variables of 0 and 1"},
         {"J_zero_one", "channel partner", "1", rounding, "Its couplings"},
         {"V", "up_spins", "1", rounding,
          "What a K-pairwise model takes off the energy, for each number of up spins"},
         {"block_length", "", "samples", rounding, "The length of the bootstrap's blocks"},
         {"solver", "", "text", rounding, "The solver that was used"},
         {"verdict", "", "text", rounding, "How the fit ended"},
         {"converged", "", "1", rounding, "1 if it converged"},
         {"iterations", "", "1", rounding, "The iterations that it took"},
         {"residual", "", "", absolute,
          "An exact solver's largest error in a moment; otherwise the gradient, in standard errors "
          "of the data"},
         {"penalty", "", "1", rounding, "The ridge on the mean log-likelihood"},
         {"coupling_penalty", "", "1", rounding,
          "The further ridge on the couplings, if held-out blocks chose one"},
         {"log_likelihood", "", "bits", rounding,
          "The mean of the next, over the samples that were used"},
         {"sample_log_likelihood", "time", "bits", rounding,
          "The logarithm of each sample's probability; NaN where it is left out"},
         {"multi_information_ratio", "", "1", rounding,
          "The share of the data's multi-information that the model holds; NaN where undefined"},
         {"negative_coupling_share", "", "1", rounding,
          "The share of the couplings that are negative"},
         {"sample_energy", "time", "1", rounding,
          "Each sample's energy; NaN where it is left out"}});
    all.add("/spins",
            {{"threshold", "channel", "as in the input", rounding, "A spin is up above this"},
             {"mean", "channel", "1", rounding, "Each spin's mean, which is fitted"},
             {"pair_mean", "channel partner", "1", rounding,
              "The mean of each pair's product, which is fitted"},
             {"samples", "", "samples", rounding, "The samples that were used"},
             {"transitions", "", "1", rounding, "The changes of state between them"}});
    all.add(with_errors({{"/heat_capacity/capacity", "temperature", "1", estimate,
                          "The heat capacity of the whole model"}}));
    all.add(
        "/heat_capacity",
        {{"temperature", "temperature", "1", rounding, "The grid"},
         {"peak_temperature", "", "1", rounding, "Where the capacity peaks"},
         {"peak_height", "", "1", rounding, "The peak's height, for the whole model"},
         {"shifted_capacity", "temperature", "1", rounding,
          "The capacity after each spin is shifted in time by its own offset"},
         {"traded_capacity", "temperature", "1", rounding,
          "The capacity after spins trade their up times, which keeps only a common drive"},
         {"shifted_peak_height", "", "1", rounding,
          "The most that the shifted spins reach within a factor of 1.25 of the peak's "
          "temperature"},
         {"traded_peak_height", "", "1", rounding, "The same for the traded spins"},
         {"drive_share", "", "1", rounding,
          "The share of the peak's excess over the shifted spins' that the traded spins have too; "
          "NaN without a clear excess"},
         {"drive_share_low", "", "1", rounding, "The low end of its 95% interval"},
         {"drive_share_high", "", "1", rounding, "The high end"},
         {"verdict", "", "text", quotation, "What the controls show, in words"},
         {"peak_inside", "", "1", rounding, "0 if the curve is highest at an end of the grid"}});
    all.add(
        "/subsets",
        {{"size", "size", "spins", rounding, "The sizes of the random subsets that were refitted"},
         {"multi_information_ratio", "size subset", "1", rounding,
          "Each subset's multi-information ratio"},
         {"peak_temperature", "size subset", "1", rounding, "Where its heat capacity peaks"},
         {"peak_height", "size subset", "1", rounding,
          "The peak's height, for the whole subset. From 40 spins, all but 3 subsets are NaN"}});
    all.add("/checks", {{"triplet_spins", "triplet member", "index", rounding,
                         "The three spins of each triplet that was checked"}});
    for (const char* group : {"/checks/data", "/checks/model"}) {
      all.add(
          group,
          {{"up_count", "up_spins", "1", rounding, "The probability of each number of up spins"},
           {"triplets", "triplet", "1", rounding, "Each triplet's connected correlation"}});
    }
    for (const char* group :
         {"/checks/data", "/checks/model", "/checks/shifted", "/checks/traded"}) {
      all.add(group,
              {{"zipf_rank", "zipf_rank", "1", rounding, "Ranks of states, by falling probability"},
               {"zipf_probability", "zipf_rank", "1", rounding,
                "The probability of the state of each rank"},
               {"zipf_slope", "", "1", rounding,
                "Of log probability against log rank; Zipf's law is -1"}});
    }
    all.add(maxent_minima.datasets("1", rounding));
    all.add("/landscape",
            {{"visited", "visited", "index", rounding,
              "The minima in whose basins samples lie, the most occupied first"},
             {"sample_basin", "time", "index", rounding,
              "The minimum below each sample; -1 if it is left out or ends on a plateau"},
             {"saddle_deeper", "saddle", "index", rounding,
              "The disconnectivity graph, lowest saddle first: the deeper of the two valleys that "
              "meet there. A valley is named by its deepest minimum"},
             {"saddle_shallower", "saddle", "index", rounding, "The other valley"},
             {"saddle_energy", "saddle", "1", rounding, "The energy at which they meet"},
             {"all_minima", "", "1", rounding, "1 if every minimum was found"},
             {"exact_basins", "", "1", rounding, "1 if basins and saddles are exact"}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
