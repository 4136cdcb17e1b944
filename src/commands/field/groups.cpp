#include "crowdspin/inputs/groups.hpp"

#include "commands/command.hpp"
#include "commands/cooperation/model_options.hpp"
#include "commands/field/common.hpp"
#include "commands/field/groups_findings.hpp"
#include "commands/field/miscoding.hpp"
#include "commands/field/repeats.hpp"
#include "commands/table_options.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/fieldstudy/best_threshold.hpp"

namespace crowdspin::commands {
namespace {

struct NamedContrast {
  std::string name;
  std::string title;
  std::string unit;
  fieldstudy::Contrast contrast;
};

class GroupsCommand : public Command {
 public:
  void declare(options::Set& set) override {
    set.add("input", inputs_,
            "Tables of groups or results of timeline; by default the paper's 59 groups")
        .shown_as("FILE")
        .names_files();
    set.add("permutations", permutations_, "Relabellings for each permutation test")
        .fallback("99999")
        .within(19, 1e8);
    declare_resamples(set, resamples_, "clips");
    miscoding_.declare(set);
    declare_burst_lag(set, burst_lag_);
    declare_values(set, values_);
    declare_table_options(set, format_);
  }

  void run(Job& job) override {
    read(job);
    const std::vector<NamedContrast> contrasts{
        {"welch", "Share of defectors", "1", defector_contrast(groups_)},
        {"welch_collective", "The same with collective violence only", "1",
         collective_defector_contrast(groups_)},
        {"welch_synchrony", "Synchrony", "s", synchrony_contrast(groups_)}};
    std::vector<Stage> stages = miscoding_.stages(groups_);
    stages.push_back(bootstrap().stage());
    for (const NamedContrast& named : contrasts) stages.push_back(permutations(named).stage());
    job.plan(stages, 600.0 * groups_.size(), 100.0 * groups_.size() + 16.0 * miscoding_.simulations,
             "Use fewer --permutations, --resamples or --simulations.");

    put_group_table(job, "/groups/table", groups_);
    put_indicators(job, groups_);
    for (const NamedContrast& named : contrasts) test(job, named);
    put_predictions(job, groups_, values_);
    fit_threshold(job);
    put_size_effects(job, groups_);
    const auto miscoded =
        obstacle_to_test(contrasts[0].contrast) ? std::nullopt : miscoding_.run(job, groups_);
    put_contradictions(job, groups_, burst_lag_.value);
    if (is_paper_table(groups_)) put_published(job, groups_, miscoded);
  }

 private:
  void read(Job& job) {
    if (inputs_.empty()) {
      job.options().refuse({"encoding", "separator", "decimal", "header"}, "without --input");
      groups_ = fieldstudy::paper_groups();
    } else {
      auto table = job.read_once([&] { return inputs::read_groups(inputs_, format_); });
      mark_if_synthetic(job, table.synthetic);
      for (const std::string& note : table.notes) job.note("{}", note);
      groups_ = std::move(table.groups);
    }
    clips_ = groups_by_clip(groups_).size();
    job.say("{} in {}, {} with a burst{}", count_of(groups_.size(), "group"),
            count_of(clips_, "clip"),
            with_commas(std::ranges::count(groups_, true, &fieldstudy::Group::burst)),
            is_paper_table(groups_) ? " (the data of Bruggeman, Weenink and Mak)" : "");
  }

  [[nodiscard]] Repeats permutations(const NamedContrast& named) const {
    const std::size_t drawn = std::min(named.contrast.bursts.size(), named.contrast.others.size());
    return {named.name + "_permutations", permutations_, static_cast<double>(drawn), 5000};
  }

  [[nodiscard]] Repeats bootstrap() const {
    return {"bootstrap", resamples_, 2.0 * groups_.size()};
  }

  void test(Job& job, const NamedContrast& named) const {
    const std::string path = "/groups/" + named.name;
    const fieldstudy::Contrast& contrast = named.contrast;
    if (const auto obstacle = obstacle_to_test(contrast))
      return put_reason(job, path, named.title, *obstacle);
    const auto counts = permutations(named).run_tasks(job, [&](std::size_t draws, Random& random) {
      return count_exceedances(contrast, draws, random);
    });
    const auto p_value = [&](std::int64_t fieldstudy::Exceedances::*side) {
      double extreme = 1;
      for (const auto& count : counts) extreme += static_cast<double>(count.*side);
      return extreme / (1.0 + permutations_);
    };
    const double permuted = p_value(&fieldstudy::Exceedances::one_sided);
    const auto& [bursts, others, higher_in_bursts] = contrast;
    const fieldstudy::WelchTest welch = welch_test(contrast);
    job.put(path + "/groups", std::array{bursts.size(), others.size()}, "1");
    job.put(path + "/mean", std::array{mean(bursts), mean(others)}, named.unit);
    job.put(path + "/deviation", std::array{standard_deviation(bursts), standard_deviation(others)},
            named.unit);
    job.put(path + "/t", welch.t, "1");
    job.put(path + "/df", welch.degrees_of_freedom, "1");
    job.put(path + "/p_one_sided", welch.p_one_sided, "1");
    job.put(path + "/p_two_sided", welch.p_two_sided, "1");
    job.put(path + "/permutation_one_sided_p_value", permuted, "1");
    job.put(path + "/permutation_two_sided_p_value", p_value(&fieldstudy::Exceedances::two_sided),
            "1");
    job.put(path + "/hedges_g", hedges_g(contrast), "1");
    job.put(path + "/superiority", superiority(contrast), "1");
    job.say("{}: {:.4g} in {} with a burst, {:.4g} in {} without; Hedges' g = {:.2f}", named.title,
            mean(bursts), with_commas(bursts.size()), mean(others), with_commas(others.size()),
            hedges_g(contrast));
    job.say(
        "  Welch t = {:.3f}, df = {:.2f}, one-sided P = {:.4g} (two-sided {:.4g}, permutation "
        "{:.2g})",
        welch.t, welch.degrees_of_freedom, welch.p_one_sided, welch.p_two_sided, permuted);
  }

  void fit_threshold(Job& job) const {
    const std::string path = "/groups/threshold";
    const fieldstudy::ThresholdSearch search(groups_);
    const std::size_t bursts = std::ranges::count(groups_, true, &fieldstudy::Group::burst);
    if (bursts == 0 || bursts == groups_.size() || clips_ < 2 || search.shares().size() < 2) {
      return put_reason(
          job, path, "Best threshold",
          "it needs two clips, different shares, and groups with and without a burst");
    }
    std::vector<double> lowest;
    std::vector<double> highest;
    const auto draw = [&](Random& random) { return search.fit_resampled(random); };
    for (const auto& fit : bootstrap().run_draws(job, draw)) {
      lowest.push_back(fit.lowest);
      highest.push_back(fit.highest);
    }
    const std::array interval{quantile(lowest, 0.025), quantile(highest, 0.975)};
    const fieldstudy::ThresholdFit fit = search.fit();
    job.put(path + "/best", fit.threshold, "1");
    job.put(path + "/equally_good", std::array{fit.lowest, fit.highest}, "1");
    job.put(path + "/interval", interval, "1");
    job.put(path + "/errors", fit.errors, "groups");
    job.put(path + "/share", search.shares(), "1");
    job.put(path + "/errors_at_share", search.errors_at_shares(), "groups");
    job.say("Best threshold: {:.3f} with {} wrong; 95% interval {:.3f} to {:.3f}, resampling clips",
            fit.threshold, fit.errors, interval[0], interval[1]);
  }

  std::vector<std::string> inputs_;
  std::size_t permutations_ = 0, resamples_ = 0;
  Miscoding miscoding_;
  Duration burst_lag_;
  cooperation::Values values_;
  table::Format format_;

  Groups groups_;
  std::size_t clips_ = 0;
};

const Registration<GroupsCommand> groups_command(
    {.name = "groups", .summary = "Test observed groups against the cooperation model"});

}  // namespace
}  // namespace crowdspin::commands
