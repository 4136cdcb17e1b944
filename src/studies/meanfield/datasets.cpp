#include "crowdspin/studies/meanfield.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

const Catalogue& meanfield_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  static const Catalogue catalogue = [] {
    Catalogue all;
    all.add(
        "/meanfield",
        {{"defector_share", "defector_share", "1", rounding,
          "The grid of shares p of unconditional defectors"},
         {"critical_temperature", "defector_share", "energy", rounding, "T_c(p); NaN above p_c"},
         {"critical_share", "", "1", rounding, "p_c"},
         {"bias", "", "1", rounding, "S0"},
         {"offset", "", "1", rounding, "Delta"},
         {"temperature", "temperature", "energy", rounding, "The grid of turmoil T"}});
    all.add("/meanfield/branch",
            {{"defecting", "defector_share temperature", "1", rounding,
              "The solution in which most defect, as N_C/n; NaN where it does not exist"},
             {"unstable", "defector_share temperature", "1", rounding, "The unstable solution"},
             {"cooperating", "defector_share temperature", "1", rounding,
              "The solution in which most cooperate"}});
    all.add("/meanfield/by_offset",
            {{"offset", "offset", "1", rounding, "The other values of Delta that were asked for"},
             {"defector_share", "offset point", "1", rounding, "51 shares p, up to each one's p_c"},
             {"critical_temperature", "offset point", "energy", rounding, "T_c at those shares"}});
    all.add("/meanfield/clique",
            {{"size", "state", "1", rounding, "The members of a clique"},
             {"cooperators", "state", "1", rounding, "How many of them cooperate"},
             {"energy", "state", "energy", rounding, "The hill H/n in that state"},
             {"cooperator_payoff", "state", "1", rounding,
              "A member's payoff for cooperating amid that many other cooperators"},
             {"defector_payoff", "state", "1", rounding, "Its payoff for defecting"}});
    all.add({{},
             {{"temperature", Kind::values, "/meanfield/temperature"},
              {"defector_share", Kind::values, "/meanfield/defector_share"}}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
