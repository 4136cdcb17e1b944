#include "crowdspin/studies/agreement.hpp"

#include <algorithm>

#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/common/field.hpp"
#include "studies/common/repeats.hpp"

namespace crowdspin::studies {
namespace {

void describe_codes(Job& job, const fieldstudy::CodeTable& table,
                    const fieldstudy::Agreement& agreement) {
  mark_if_synthetic(job, table.synthetic);
  job.say("{} by {}: {}", count_of(table.codes.rows(), "unit"),
          count_of(table.coders.size(), "coder"), list_names(table.coders));
  if (!table.ignored_columns.empty()) {
    job.say("Taken for names or remarks: {}", list_names(table.ignored_columns));
  }
  if (!table.categories.empty()) job.say("Categories: {}", list_names(table.categories));
  job.say("{} missing; {} with fewer than two left out.",
          count_of(std::ranges::count_if(table.codes.flat(), is_missing), "code"),
          count_of(table.codes.rows() - agreement.units(), "unit"));
  job.put("/agreement/coder", table.coders);
  job.put("/agreement/units", agreement.units());
  job.put("/agreement/codes", agreement.codes());
}

void put_interval(Job& job, const fieldstudy::Agreement& agreement, const fieldstudy::Alpha& alpha,
                  const std::vector<double>& resampled) {
  const std::array interval{quantile(resampled, 0.025), quantile(resampled, 0.975)};
  if (!(interval[0] < interval[1])) {
    const char* reason = alpha.observed_disagreement == 0
                             ? "The coders never disagree, so resampling shows no spread."
                             : "There are too few different units to resample.";
    job.put("/agreement/reason", reason);
    job.say("No interval. {}", reason);
    return;
  }
  job.put("/agreement/interval", interval);
  job.put("/agreement/resampled_alpha", resampled);
  job.say("95% interval: {:.3f} to {:.3f}", interval[0], interval[1]);
  if (const std::size_t undefined = std::ranges::count_if(resampled, is_missing)) {
    job.note("{} had only one value, and so no alpha.", count_of(undefined, "resample"));
  }
  if (agreement.units() < 30)
    job.note("With fewer than 30 units the interval tends to be too narrow.");
}

}  // namespace

void AgreementSettings::declare(settings::Set& set) {
  set.add("scale", scale, settings::choices_of<fieldstudy::Scale>(fieldstudy::scale_names),
          "What the difference between two codes means");
  declare_resamples(set, resamples, "units");
}

tasks::Results run(const fieldstudy::CodeTable& table, const AgreementSettings& settings,
                   tasks::Executor& executor) {
  Job job(settings, executor, agreement_datasets());
  const fieldstudy::Agreement agreement(table.codes, settings.scale);
  if (agreement.units() == 0) {
    throw InputError("--input: no unit has codes from two coders, so there is nothing to compare");
  }
  if (agreement.distinct_values() == 1) {
    throw InputError(
        "--input: all codes are the same, so alpha is undefined: add units that differ");
  }
  describe_codes(job, table, agreement);
  const Repeats bootstrap("bootstrap", settings.resamples, agreement.cost());
  job.plan({bootstrap.stage()}, 40.0 * table.codes.flat().size(), 8.0 * settings.resamples,
           "Use fewer units or fewer --resamples.");

  const fieldstudy::Alpha alpha = agreement.alpha();
  job.put("/agreement/alpha", alpha.value());
  job.put("/agreement/observed_disagreement", alpha.observed_disagreement);
  job.put("/agreement/expected_disagreement", alpha.expected_disagreement);
  job.say("Krippendorff's alpha ({}): {:.4f}",
          fieldstudy::scale_names.at(static_cast<std::size_t>(settings.scale)), alpha.value());
  const auto resampled = bootstrap.run_draws(
      job, [&](Random& random) { return agreement.alpha_resampled(random).value(); });
  put_interval(job, agreement, alpha, resampled);
  return job.finish();
}

}  // namespace crowdspin::studies
