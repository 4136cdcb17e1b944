#include "crowdspin/studies/transfer.hpp"
#include "studies/common/series.hpp"

namespace crowdspin::studies {

const Catalogue& transfer_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  static const Catalogue catalogue = [] {
    Catalogue all = series_datasets();
    all.add("/transfer",
            {{"lag", "lag", "samples", rounding, "The lags, ascending"},
             {"entropy", "source target lag", "bits", rounding,
              "Raw transfer entropy; 0 from a channel to itself"},
             {"corrected_entropy", "source target lag", "bits", rounding,
              "The entropy less the surrogates' mean, so it can be negative. Like all results of "
              "the test it is absent without surrogates"},
             {"critical_entropy", "source target lag", "bits", rounding,
              "The raw entropy above which a flow is significant"},
             {"p_value", "source target lag", "1", counted_p,
              "Corrected across all pairs and lags; 1 from a channel to itself, and NaN without "
              "surrogates"},
             {"uncorrected_p_value", "source target lag", "1", counted_p, "For each test alone"},
             {"score", "source target lag", "1", rounding,
              "The standard score from which p_value is counted"},
             {"surrogate_largest_score", "surrogate", "1", redrawn,
              "Each surrogate's largest score, with those that stand for undrawn rotations"},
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
