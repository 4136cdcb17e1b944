#include "crowdspin/studies/rhythms.hpp"

namespace crowdspin::studies {
namespace {

void declare_links(settings::Set& set, RhythmsSettings& s) {
  set.section("Links");
  set.add("min-period", s.min_period, "The shortest period; by default 4 samples");
  set.add("max-period", s.max_period,
          "The longest period; by default the one whose window fills the record");
  set.add("periods-per-decade", s.periods_per_decade, "The density of the grid of periods")
      .within(1, 1000);
  s.locking.declare(set);
  set.add("threshold-quantile", s.locking.threshold_quantile,
          "The quantile of the surrogates' locking that makes a link")
      .at_least(0.5)
      .below(1);
  set.add("threshold-surrogates", s.threshold_surrogates, "Surrogates for the link threshold")
      .within(1, 1e6);
  s.surrogate.declare(set, "Of the threshold's surrogates; the nulls always shift the channels",
                      "twice the longest period");
}

void declare_tests(settings::Set& set, RhythmsSettings& s) {
  set.section("Bands and significance");
  set.add("bands", s.bands, "The bands' periods, if they are known in advance")
      .shown_as("auto|GRID");
  set.add("cycle", s.cycle,
          "The steady cycle that the channels share, which is tested and then kept by the nulls")
      .shown_as("auto|none|DURATION");
  set.add("surrogates", s.surrogates, "Surrogates in each null").within(1, 1e6).incidental();
  set.add("significance", s.significance, "The level of each family of tests")
      .at_least(1e-6)
      .below(1)
      .incidental();
}

void declare_models(settings::Set& set, RhythmsSettings& s) {
  set.section("Models and flows");
  set.add("exact-limit", s.models.exact_limit,
          "The most channels for exact models; larger ones are sampled")
      .within(0, maxent::max_exact_spins);
  set.add("temperatures", s.models.temperatures, "Of the heat capacity").within(0.01, 100);
  set.add("subsets", s.subsets, "Random subsets of channels of each size").within(1, 1e4);
  set.add("classes", s.classes, "Classes of energy for transfer entropy").within(2, 16);
  set.add("lags", s.lags, "Of transfer entropy; by default 1 to 512 samples in steps of 2^(1/4)");
}

}  // namespace

void RhythmsSettings::declare(settings::Set& set) {
  set.section("Scope");
  set.add("until", until,
          {{"sync", Until::sync}, {"models", Until::models}, {"flows", Until::flows}},
          "The last step; sync includes the bands");
  set.add("tests-only", tests_only,
          "Leave out what only describes: window stability, episodes, landscapes and subsets");
  declare_links(set, *this);
  declare_tests(set, *this);
  declare_models(set, *this);
}

void RhythmsSettings::refuse_idle(const settings::Given& given) const {
  surrogate.refuse_idle(given);
  locking.refuse_idle(given);
  if (until == Until::sync) {
    given.refuse({"exact-limit", "temperatures", "subsets"}, "with --until sync");
  }
  if (until != Until::flows) given.refuse({"classes", "lags"}, "without --until flows");
  if (tests_only) given.refuse({"subsets"}, "with --tests-only");
}

}  // namespace crowdspin::studies
