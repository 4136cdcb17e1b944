#include "crowdspin/studies/timeline.hpp"
#include "studies/common/field.hpp"

namespace crowdspin::studies {
namespace {

std::vector<tasks::Dataset> budget_datasets(const std::string& axis) {
  using enum tasks::Drift;
  return {{"behavior", axis, "text", rounding, "A behaviour, in the coder's words"},
          {"events", axis, "1", rounding, "Its events"},
          {"episodes", axis, "1", rounding, "Its episodes, with overlaps merged"},
          {"seconds", axis, "s", rounding, "The time that they take"}};
}

std::vector<tasks::Dataset> curve_datasets(const std::string& quantity, const std::string& unit) {
  using enum tasks::Drift;
  return {{"level", "point", unit, rounding, quantity + ", as step functions one after another"},
          {"time", "point", "s", rounding, "When each level begins"},
          {"offset", "curve", "1", rounding,
           "Curve i has the points from offset[i] up to offset[i + 1]"}};
}

}  // namespace

const Catalogue& timeline_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  static const Catalogue catalogue = [] {
    Catalogue all = group_table_datasets("/timeline");
    all.add("/timeline",
            {{"side", "group", "index", rounding, "Its row in /sides"},
             {"first_violence", "group", "s", rounding, "The time of its first violent act"},
             {"judged_at", "group", "s", rounding,
              "When N_C is first reached, or the clip's end without violence"},
             {"unmapped", "unmapped", "text", rounding, "The behaviours without a category"},
             {"reason", "", "text", rounding, "Why there are no groups, if so"}});
    all.add("/defectors", {{"subject", "defector", "text", rounding, "Each defector"},
                           {"clip", "defector", "text", rounding, "Its clip"},
                           {"group", "defector", "text", rounding, "Its group"},
                           {"reason", "defector", "text", rounding, "What makes it a defector"}});
    all.add("/budget", budget_datasets("behavior"));
    all.add("/budget/by_subject", budget_datasets("row"));
    all.add("/budget/by_subject", {{"subject", "row", "text", rounding, "Who showed it"},
                                   {"clip", "row", "text", rounding, "In which clip"}});
    all.add("/clips", {{"name", "clip", "text", rounding, "Each clip"},
                       {"start", "clip", "s", rounding, "The start of its first event"},
                       {"end", "clip", "s", rounding, "The end of its last"}});
    all.add("/sides", {{"name", "side", "text", rounding, "Each side of each clip"},
                       {"clip", "side", "index", rounding, "Its row in /clips"},
                       {"size", "side", "members", rounding, "Its members"}});
    all.add("/curves/violence", curve_datasets("The violent members of each side", "members"));
    all.add("/curves/provocation", curve_datasets("The provoking members of each side", "members"));
    all.add("/curves/synchrony",
            curve_datasets("The pairs of each side that are in step", "pairs"));
    all.add("/curves/deescalation", curve_datasets("Those who de-escalate in each clip", "people"));
    all.add({{}, {{"clip", Kind::values, "/clips/name"}}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
