#include <algorithm>

#include "commands/command.hpp"
#include "commands/field/common.hpp"
#include "commands/field/repeats.hpp"
#include "commands/table_options.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/inputs/codes.hpp"

namespace crowdspin::commands {
namespace {

class AgreementCommand : public Command {
 public:
  void declare(options::Set& set) override {
    using enum fieldstudy::Scale;
    set.add("input", input_, "A table with a row for each unit and a column for each coder")
        .shown_as("FILE")
        .required()
        .names_files();
    set.add("scale", request_.scale,
            {{"nominal", nominal}, {"ordinal", ordinal}, {"interval", interval}, {"ratio", ratio}},
            "What the difference between two codes means")
        .fallback("nominal");
    set.add("columns", request_.columns, "The coders; by default all but the units' names")
        .shown_as("COLUMN")
        .comma_separated();
    set.add("levels", request_.levels, "Ordinal codes that are words, from lowest to highest")
        .comma_separated();
    declare_resamples(set, resamples_, "units");
    declare_table_options(set, format_);
  }

  void run(Job& job) override {
    if (request_.scale != fieldstudy::Scale::ordinal) {
      job.options().refuse({"levels"}, "without --scale ordinal");
    }
    const inputs::CodeTable table =
        job.read_once([&] { return inputs::read_codes(input_, request_, format_); });
    const fieldstudy::Agreement agreement(table.codes, request_.scale);
    if (agreement.units() == 0) {
      throw InputError("{}: no unit has codes from two coders, so there is nothing to compare",
                       input_);
    }
    if (agreement.distinct_values() == 1) {
      throw InputError("{}: all codes are the same, so alpha is undefined: add units that differ",
                       input_);
    }
    describe(job, table, agreement);
    const Repeats bootstrap("bootstrap", resamples_, agreement.cost());
    job.plan({bootstrap.stage()}, 40.0 * table.codes.flat().size(), 8.0 * resamples_,
             "Use fewer units or fewer --resamples.");

    const fieldstudy::Alpha alpha = agreement.alpha();
    job.put("/agreement/alpha", alpha.value(), "1");
    job.put("/agreement/observed_disagreement", alpha.observed_disagreement, "squared distance");
    job.put("/agreement/expected_disagreement", alpha.expected_disagreement, "squared distance");
    job.say("Krippendorff's alpha ({}): {:.4f}", job.options().find("scale").text(), alpha.value());
    const auto resampled = bootstrap.run_draws(
        job, [&](Random& random) { return agreement.alpha_resampled(random).value(); });
    put_interval(job, agreement, alpha, resampled);
  }

 private:
  static void describe(Job& job, const inputs::CodeTable& table,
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
    job.put("/agreement/coder", table.coders, "text");
    job.put("/agreement/units", agreement.units(), "1");
    job.put("/agreement/codes", agreement.codes(), "1");
  }

  static void put_interval(Job& job, const fieldstudy::Agreement& agreement,
                           const fieldstudy::Alpha& alpha, const std::vector<double>& resampled) {
    const std::array interval{quantile(resampled, 0.025), quantile(resampled, 0.975)};
    if (!(interval[0] < interval[1])) {
      const char* reason = alpha.observed_disagreement == 0
                               ? "The coders never disagree, so resampling shows no spread."
                               : "There are too few different units to resample.";
      job.put("/agreement/reason", reason, "text");
      job.say("No interval. {}", reason);
      return;
    }
    job.put("/agreement/interval", interval, "1");
    job.put("/agreement/resampled_alpha", resampled, "1");
    job.say("95% interval: {:.3f} to {:.3f}", interval[0], interval[1]);
    if (const std::size_t undefined = std::ranges::count_if(resampled, is_missing)) {
      job.note("{} had only one value, and so no alpha.", count_of(undefined, "resample"));
    }
    if (agreement.units() < 30)
      job.note("With fewer than 30 units the interval tends to be too narrow.");
  }

  std::string input_;
  inputs::CodeRequest request_;
  std::size_t resamples_ = 0;
  table::Format format_;
};

const Registration<AgreementCommand> agreement_command(
    {.name = "agreement", .summary = "Krippendorff's alpha between coders"});

}  // namespace
}  // namespace crowdspin::commands
