#include "crowdspin/studies/agreement.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

const Catalogue& agreement_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  static const Catalogue catalogue = [] {
    Catalogue all;
    all.add("/agreement",
            {{"alpha", "", "1", rounding, "Krippendorff's alpha"},
             {"observed_disagreement", "", "squared distance", rounding, "D_o"},
             {"expected_disagreement", "", "squared distance", rounding, "D_e"},
             {"interval", "end", "1", rounding, "The 95% interval of alpha"},
             {"resampled_alpha", "resample", "1", rounding, "Alpha in each resample"},
             {"reason", "", "text", rounding, "Why there is no interval, in place of those two"},
             {"coder", "coder", "text", rounding, "The coders' names"},
             {"units", "", "1", rounding, "The units that took part"},
             {"codes", "", "1", rounding, "The codes that took part"}});
    all.add({{}, {{"end", Kind::names, "", {"low", "high"}}}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
