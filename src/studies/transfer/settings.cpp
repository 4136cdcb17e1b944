#include "crowdspin/information/significance.hpp"
#include "crowdspin/studies/transfer.hpp"

namespace crowdspin::studies {

void TransferSettings::declare(settings::Set& set) {
  using flow::Estimator;
  using information::Binning;
  set.add("until", until, {{"pairs", Until::pairs}, {"direct", Until::direct}},
          "Stop after the values of each pair by itself, or go on to the direct flows");
  set.add("estimator", method.estimator,
          {{"auto", Estimator::automatic},
           {"classes", Estimator::classes},
           {"gaussian", Estimator::gaussian},
           {"gaussian-ranks", Estimator::gaussian_ranks},
           {"knn", Estimator::neighbours}},
          "auto finds direct flows, linear or not, by regression, and counts pairs by classes; "
          "gaussian sees only linear flows; knn uses nearest neighbours");
  set.add("prepare", method.prepares, {{"auto", true}, {"none", false}},
          "auto allows for cycles, trends, changes of spread and outliers; none only standardizes");
  set.add("cycle", cycle, "The cycle that the channels share, which then makes no flow")
      .shown_as("auto|none|DURATION");
  set.add(
      "lags", lags,
      "By default from 1 sample to a fortieth of the record, but to at least 32 and at most 512");
  set.add("history", history, "Samples of the target's past; chosen from the data by default")
      .within(1, 20);
  set.add("source-history", source_history, "Samples of the source's past in a pairwise value")
      .within(1, 20);
  set.add("recent-past", recent_past,
          "In pairwise values by classes, end the target's past one sample before its future, "
          "whatever the lag, as all else does");
  set.add("classes", classes,
          "Classes for each channel; a channel with no more values is kept as it is")
      .within(2, information::max_classes);
  set.add("binning", binning,
          {{"natural-breaks", Binning::natural_breaks},
           {"quantile", Binning::quantile},
           {"equal-width", Binning::equal_width}},
          "How values are cut into classes");
  set.add("neighbours", method.neighbours, "The nearest neighbours of each sample, for knn")
      .within(1, flow::most_neighbours);
  set.add("theiler", method.theiler,
          "For knn, samples that are at most this many apart in time are no neighbours");
  set.add("surrogates", surrogates,
          "Surrogates of the sources; 0 for pairwise values without a test")
      .within(0, information::NullSums::max_surrogates)
      .incidental();
  surrogate.declare(set,
                    "How they are made for pairwise values by classes; shuffle suits only series "
                    "without autocorrelation",
                    "a quarter of the record");
  set.add("significance", significance, "The level of each test across the whole network")
      .above(0)
      .below(1)
      .incidental();
}

void TransferSettings::refuse_idle(const settings::Given& given) const {
  if (surrogates == 0) given.refuse({"surrogate-method", "significance"}, "with --surrogates 0");
  if (method.estimator != flow::Estimator::neighbours) {
    given.refuse({"neighbours", "theiler"}, "without --estimator knn");
  }
  if (!counts_classes()) {
    given.refuse({"classes", "binning"}, "unless --estimator is auto or classes");
    if (surrogate.method != signal::SurrogateMethod::shift) {
      given.refuse({"surrogate-method"}, "unless --estimator is auto or classes");
    }
  }
  surrogate.refuse_idle(given);
}

}  // namespace crowdspin::studies
