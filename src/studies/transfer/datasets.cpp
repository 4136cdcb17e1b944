#include "crowdspin/studies/transfer.hpp"
#include "studies/common/series.hpp"

namespace crowdspin::studies {

const Catalogue& transfer_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  static const Catalogue catalogue = [] {
    Catalogue all = series_datasets();
    all.add(covariate_datasets());
    all.add(
        "/direct",
        {{"p_value", "source target", "1", counted_p,
          "Of a flow given the target's own past and its other sources, corrected across the "
          "network; 1 for a pair that was not chosen. The group is absent with --until pairs or "
          "without surrogates"},
         {"lag", "source target", "samples", rounding,
          "The lag with the best evidence; 0 for a pair that was not chosen"},
         {"entropy", "source target", "bits", reranked,
          "What the source's chosen lags add to the target's other conditions; 0 for a pair that "
          "was not chosen"},
         {"is_diffuse", "source target", "1", rounding,
          "1 if the flow is spread over the source's recent past, so that its lag is no delay"},
         {"has_too_few_samples", "target", "1", rounding,
          "1 if the samples could not bear all the conditions that the target needs. No flow into "
          "it is then chosen"},
         {"surrogate_largest_evidence", "surrogate", "1", reranked,
          "Each surrogate's best evidence, with those that stand for undrawn rotations"}});
    all.add("/conditions", {{"target_name", "condition", "text", rounding,
                             "A target, once for each of its conditions"},
                            {"channel_name", "condition", "text", rounding,
                             "The channel or covariate of that condition"},
                            {"lag", "condition", "samples", rounding, "Its lag"}});
    all.add(
        "/local",
        {{"source_name", "flow", "text", rounding,
          "The source of each significant direct flow, the most bits first. The group is absent if "
          "there is none"},
         {"target_name", "flow", "text", rounding, "Its target"},
         {"entropy", "flow time", "bits", redrawn_series,
          "The flow at each sample of the target, whose mean is /direct/entropy. It is negative "
          "where the source misled, and NaN where a term is missing"}});
    all.add(
        "/undelayed",
        {{"p_value", "channel partner", "1", counted_p,
          "Of dependence at the same sample, between what the channels' conditions leave of them, "
          "corrected across all pairs. The group is absent without surrogates"},
         {"correlation", "channel partner", "1", reranked,
          "The rank correlation of those residuals"}});
    all.add(
        "/prepared",
        {{"cycle", "", "samples", rounding,
          "The cycle whose profile was taken out, or NaN. The group is absent if nothing was "
          "prepared"},
         {"has_trend", "channel", "1", rounding, "1 if a trend was taken out"},
         {"power", "channel", "1", rounding,
          "The power to which the values were raised to steady their spread: 1, 0.5, or 0 for the "
          "logarithm"}});
    all.add("/transfer",
            {{"lag", "lag", "samples", rounding, "The lags, ascending"},
             {"entropy", "source target lag", "bits", reranked,
              "Raw transfer entropy of each pair by itself; 0 from a channel to itself"},
             {"history", "", "samples", rounding,
              "The length of the target's past in tables of classes"},
             {"corrected_entropy", "source target lag", "bits", reranked,
              "The entropy less the surrogates' mean, so it can be negative. Like all results of "
              "the test it is absent without surrogates"},
             {"critical_entropy", "source target lag", "bits", reranked,
              "The raw entropy above which a flow is significant"},
             {"p_value", "source target lag", "1", counted_p,
              "Corrected across all pairs and lags; 1 from a channel to itself, and NaN without "
              "surrogates"},
             {"uncorrected_p_value", "source target lag", "1", counted_p, "For each test alone"},
             {"score", "source target lag", "1", reranked,
              "The standard score from which p_value is counted"},
             {"surrogate_largest_score", "surrogate", "1", redrawn,
              "Each surrogate's largest score, with those that stand for undrawn rotations"},
             {"direction_p_value", "source target", "1", reranked,
              "For a significant pair that also depends without delay, that its flow has this "
              "direction; 0 for all other pairs"},
             {"best_lag", "source target", "samples", rounding,
              "The lag with the largest corrected entropy, among the significant ones if there are "
              "any; by raw entropy without surrogates. It is 0 from a channel to itself"}});
    all.add("/classes",
            {{"limit", "channel class", "as in the input", rounding,
              "Each class's largest value; NaN if it is unused"},
             {"count", "channel class", "samples", rounding, "The samples in each class"}});
    all.add({{},
             {{"source", Kind::values, "/series/channel"},
              {"target", Kind::values, "/series/channel"}}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
