#include "crowdspin/studies/surrogates.hpp"
#include "studies/common/series.hpp"

namespace crowdspin::studies {

const Catalogue& surrogates_datasets() {
  using enum tasks::Drift;
  static const Catalogue catalogue = [] {
    Catalogue all = series_datasets();
    all.add(
        "/surrogates",
        {{"values", "surrogate channel time", "as in the input", redrawn_series, "The surrogates"},
         {"spectral_error", "surrogate channel", "1", redrawn_share,
          "The distance between the Fourier amplitudes of the surrogate and of the data, over the "
          "size of the data's, without the mean. Values near 1e-7 are rounding, and fresh noise "
          "with the same smooth spectrum gives 0.66"},
         {"autocorrelation", "surrogate channel", "1", redrawn,
          "Each surrogate's autocorrelation at lag 1"},
         {"data_autocorrelation", "channel", "1", rounding, "The same for the data"},
         {"kept_period", "", "samples", rounding,
          "Longer periods keep their phases; for truncated only"}});
    return all;
  }();
  return catalogue;
}

}  // namespace crowdspin::studies
