#include "inputs/series/covariates.hpp"

#include "crowdspin/core/error.hpp"
#include "inputs/series/channels.hpp"

namespace crowdspin::inputs {

std::size_t count_covariates(const SeriesRequest& request) {
  return expand_ranges(request.covariates).size();
}

void set_covariates_apart(Series& series, const SeriesRequest& request) {
  const std::size_t covariates = count_covariates(request);
  if (covariates == 0) return;
  const std::size_t channels = series.channels() - covariates;
  if (channels == 0) throw InputError("--covariates leaves no channel: name fewer");
  series.covariate_names.assign(series.names.begin() + channels, series.names.end());
  series.names.resize(channels);
  const std::span<const double> all = series.values.flat();
  const auto border = all.begin() + channels * series.samples();
  series.covariates = Matrix<double>::of_rows(covariates, {border, all.end()});
  series.values = Matrix<double>::of_rows(channels, {all.begin(), border});
}

}  // namespace crowdspin::inputs
