#include "crowdspin/studies/threshold.hpp"
#include "studies/common/ensemble.hpp"

namespace crowdspin::studies {

const Catalogue& threshold_datasets() {
  using enum tasks::Drift;
  static const Catalogue catalogue = [] {
    Catalogue all = network_datasets();
    all.add(
        "/threshold",
        {{"size", "size", "1", rounding, "Each group's members, n"},
         {"min_blocking_defectors", "size", "1", rounding,
          "The fewest defectors that prevent a burst, in this placement"},
         {"min_blocking_defectors_low", "size", "1", rounding, "The lower end of their interval"},
         {"min_blocking_defectors_high", "size", "1", rounding, "Its upper end"},
         {"critical_share", "size", "1", rounding, "Their share of the members, p_c"},
         {"critical_share_low", "size", "1", rounding, "The lower end of its interval"},
         {"critical_share_high", "size", "1", rounding, "Its upper end"},
         {"placement", "", "text", rounding, "How they were placed"},
         {"defector_names", "member", "text", rounding, "With --placement best, who they are"},
         {"method", "", "text", rounding, "exact or metropolis"},
         {"mean_field_share", "", "1", rounding,
          "The mean field's p_c, S0/Delta, or 0 if that is negative"}});
    all.add("/threshold/trial",
            {{"size", "trial", "1", rounding,
              "The members of each group that was judged on the way, or for the exact method of "
              "each clique up to 9"},
             {"defectors", "trial", "1", rounding, "Its defectors"},
             {"verdict", "trial", "text", rounding, "burst, fizzle or undecided"},
             {"peak", "trial", "1", rounding,
              "Its highest conditional cooperation below the ceiling"}});
    all.add("/committed", {{"temperature", "", "energy", rounding, "The turmoil of --commit-at"},
                           {"count", "", "1", rounding,
                            "The fewest committed cooperators found that surely set off a burst"},
                           {"names", "member", "text", rounding, "Who they are"}});
    all.add("/placements", {{"name", "placement", "text", rounding,
                             "In a search: best, attention, degree and random"},
                            {"members", "placement", "1", rounding,
                             "The fewest that surely prevent the burst, or set it off"},
                            {"members_low", "placement", "1", rounding,
                             "One more than the most that surely did not"}});
    all.add("/placements/trial",
            {{"placement", "trial", "text", rounding,
              "The placement of each set that was judged on the way"},
             {"members", "trial", "1", rounding, "Its size"},
             {"verdict", "trial", "text", rounding, "burst, fizzle or undecided"},
             {"cooperation", "trial", "1", rounding,
              "The highest conditional cooperation below the ceiling, or that at the T of "
              "--commit-at"}});
    all.add({{}, {{"placement", tasks::Axis::Kind::values, "/placements/name"}}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
