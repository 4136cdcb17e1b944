#include "crowdspin/studies/groups.hpp"
#include "studies/common/field.hpp"

namespace crowdspin::studies {
namespace {

std::vector<tasks::Dataset> contrast_datasets(const std::string& quantity,
                                              const std::string& unit) {
  using enum tasks::Drift;
  return {{"mean", "outcome", unit, rounding, quantity + ", in groups with a burst and without"},
          {"deviation", "outcome", unit, rounding, "Its standard deviation"},
          {"groups", "outcome", "1", rounding, "The groups on each side"},
          {"t", "", "1", rounding, "Welch's t"},
          {"df", "", "1", rounding, "Its degrees of freedom"},
          {"p_one_sided", "", "1", relative, "Its one-sided p-value"},
          {"p_two_sided", "", "1", relative, "Its two-sided p-value"},
          {"permutation_one_sided_p_value", "", "1", relative, "The same from relabelled groups"},
          {"permutation_two_sided_p_value", "", "1", relative, "The same on both sides"},
          {"hedges_g", "", "1", rounding, "Hedges' g"},
          {"superiority", "", "1", rounding,
           "The chance that a random group from each side is ordered as predicted"},
          {"reason", "", "text", rounding, "Why this could not be had, in place of its numbers"}};
}

}  // namespace

const Catalogue& groups_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  static const Catalogue catalogue = [] {
    Catalogue all = group_table_datasets("/groups/table");
    all.add("/groups/indicators",
            {{"name", "indicator", "text", rounding,
              "The rows of the paper's Table 2, then those on synchrony"},
             {"yes_or_no", "indicator", "1", rounding, "1 for an indicator that is 1 or 0"},
             {"groups", "indicator", "1", rounding, "The groups for which it was coded"},
             {"mean", "indicator", "as named", rounding, "Its mean"},
             {"deviation", "indicator", "as named", rounding, "Its standard deviation"},
             {"minimum", "indicator", "as named", rounding, "Its least value"},
             {"maximum", "indicator", "as named", rounding, "Its largest value"}});
    all.add("/groups/welch", contrast_datasets("The share of defectors", "1"));
    all.add("/groups/welch_collective",
            contrast_datasets("The share of defectors, with collective violence only", "1"));
    all.add("/groups/welch_synchrony", contrast_datasets("Synchrony", "s"));
    all.add("/groups", {{"critical_share", "", "1", rounding, "The mean field's p_c"}});
    for (const char* group : {"/groups/mean_field", "/groups/exact_clique"}) {
      all.add(group, {{"predicted", "group", "1", rounding,
                       "1 for each group for which this model predicts a burst"},
                      {"predicted_but_absent", "predicted_but_absent", "text", rounding,
                       "The groups that were predicted to burst and did not"},
                      {"present_but_not_predicted", "present_but_not_predicted", "text", rounding,
                       "The groups that burst against the prediction"}});
    }
    all.add(
        "/groups/threshold",
        {{"best", "", "1", rounding, "The share of defectors that best parts bursts from fizzles"},
         {"equally_good", "end", "1", rounding, "The span of all best gaps"},
         {"interval", "end", "1", rounding, "Its 95% interval, from resampling clips"},
         {"errors", "", "groups", rounding, "The groups that it gets wrong"},
         {"share", "share", "1", rounding, "The shares of defectors that occur"},
         {"errors_at_share", "share", "groups", rounding,
          "The groups that each gets wrong as the threshold"},
         {"reason", "", "text", rounding, "Why this could not be had, in place of its numbers"}});
    all.add(
        "/groups/by_size",
        {{"size", "size", "members", rounding, "Each size of group that occurs"},
         {"groups", "size", "1", rounding, "The groups of that size"},
         {"bursts", "size", "1", rounding, "Those that burst"},
         {"low", "size", "1", rounding, "The lower end of Wilson's 95% interval for their share"},
         {"high", "size", "1", rounding, "Its upper end"}});
    all.add(
        "/groups/size_turmoil",
        {{"groups", "", "1", rounding, "The bursts with a coded turmoil"},
         {"r", "", "1", rounding, "Pearson's r between their size and turmoil"},
         {"p_two_sided", "", "1", relative, "Its p-value"},
         {"reason", "", "text", rounding, "Why this could not be had, in place of its numbers"}});
    all.add(
        "/groups/coding_errors",
        {{"errors", "errors", "text", rounding, "Each set of coding errors"},
         {"t", "errors coding", "1", rounding,
          "Welch's t in each simulated coding; NaN where it could not be tested"},
         {"tested", "errors", "1", rounding, "The codings that could be tested"},
         {"mean_t", "errors", "1", rounding, "Their mean t"},
         {"mean_p", "errors", "1", rounding, "Their mean one-sided P"},
         {"significant_share", "errors", "1", rounding,
          "The share of them with a P of 0.05 or less"},
         {"reason", "", "text", rounding, "Why this could not be had, in place of its numbers"}});
    all.add("/groups/contradictions",
            {{"group", "contradiction", "text", rounding, "A group whose columns cannot all hold"},
             {"reason", "contradiction", "text", rounding, "Why not"}});
    all.add(
        "/groups/published",
        {{"quantity", "quantity", "text", rounding,
          "A statistic of the paper, if the input is its table"},
         {"paper", "quantity", "as named", rounding, "Its published value"},
         {"ours", "quantity", "as named", rounding, "Its value here"},
         {"reproduces", "quantity", "1", rounding, "1 if they agree to the last published digit"}});
    all.add({{},
             {{"group", Kind::values, "/groups/table/group"},
              {"indicator", Kind::values, "/groups/indicators/name"},
              {"outcome", Kind::names, "", {"burst", "no burst"}},
              {"end", Kind::names, "", {"low", "high"}}}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
