#include "studies/common/series.hpp"

#include <algorithm>
#include <cmath>

namespace crowdspin::studies {

void check_series(const Series& series) {
  const std::vector<std::size_t>& starts = series.segment_starts;
  if (series.values.flat().empty() || series.names.size() != series.channels()) {
    throw InputError("A series needs values, and a name for each channel.");
  }
  if (std::ranges::any_of(series.values.flat(), [](double x) { return std::isinf(x); }) ||
      !std::isfinite(series.start + series.step) || series.step <= 0) {
    throw InputError("A series needs finite values and times, and a step above 0.");
  }
  const Conditions& conditions = series.conditions;
  if (series.covariates.flat().size() != series.covariate_names.size() * series.samples() ||
      std::ranges::any_of(series.covariates.flat(), [](double x) { return std::isinf(x); }) ||
      (!conditions.names.empty() &&
       (conditions.names.size() != 2 || conditions.of_sample.size() != series.samples()))) {
    throw InputError(
        "A series' covariates and its two conditions need a finite value for each sample.");
  }
  if (std::ranges::adjacent_find(starts, std::greater_equal()) != starts.end() ||
      (!starts.empty() && (starts.front() == 0 || starts.back() >= series.samples()))) {
    throw InputError("A series' segments must start at ascending samples inside it.");
  }
}

Catalogue series_datasets() {
  using enum tasks::Drift;
  using Kind = tasks::Axis::Kind;
  return {{{"/series/channel", "channel", "text", input, "The channels' names"},
           {"/series/values", "channel time", "as in the input", input,
            "The input as it was understood, with NaN for a missing sample"},
           {"/series/start", "", "", input,
            "The first sample's time. It is in seconds if the group's attribute has_clock is 1, "
            "and counts from 1970 in UTC if has_dates is"},
           {"/series/step", "", "", input, "The time from one sample to the next"},
           {"/series/segment_start", "later_segment", "samples", input,
            "The first sample of each segment but the first, if there are several. The time axes "
            "then count samples"}},
          {{"channel", Kind::values, "/series/channel"},
           {"partner", Kind::values, "/series/channel"},
           {"later_segment", Kind::from_one},
           {"time", Kind::times}}};
}

void put_series(Job& job, Series series) {
  job.put("/series/channel", series.names);
  job.put("/series/values", std::move(series.values));
  const std::string_view unit = series.has_clock ? "s" : "samples";
  job.put("/series/start", series.start, series.has_dates ? tasks::date_unit : unit);
  job.put("/series/step", series.step, unit);
  if (!series.segment_starts.empty()) job.put("/series/segment_start", series.segment_starts);
  job.annotate("/series", "has_clock", int{series.has_clock});
  job.annotate("/series", "has_dates", int{series.has_dates});
  job.annotate("/series", "synthetic", int{series.synthetic});
}

Catalogue covariate_datasets() {
  using enum tasks::Drift;
  return {{{"/covariates/name", "covariate", "text", input, "The series of --covariates"},
           {"/covariates/values", "covariate time", "as in the input", input, "Their values"}},
          {{"covariate", tasks::Axis::Kind::values, "/covariates/name"}}};
}

void put_covariates(Job& job, const Series& series) {
  if (series.covariate_names.empty()) return;
  job.put("/covariates/name", series.covariate_names);
  job.put("/covariates/values", series.covariates);
}

}  // namespace crowdspin::studies
