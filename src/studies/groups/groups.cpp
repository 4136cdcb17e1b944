#include "crowdspin/studies/groups.hpp"

#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/fieldstudy/best_threshold.hpp"
#include "crowdspin/studies/cooperation.hpp"
#include "studies/common/field.hpp"
#include "studies/common/repeats.hpp"
#include "studies/groups/findings.hpp"
#include "studies/groups/miscoding.hpp"

namespace crowdspin::studies {
namespace {

struct NamedContrast {
  std::string name;
  std::string title;
  fieldstudy::Contrast contrast;
};

class GroupsStudy {
 public:
  GroupsStudy(const Groups& groups, const GroupsSettings& settings)
      : settings_(settings),
        groups_(groups),
        clips_(groups_by_clip(groups).size()),
        miscoding_{settings.simulations, settings.error_rates} {}

  void run(Job& job) const {
    job.say("{} in {}, {} with a burst{}", count_of(groups_.size(), "group"),
            count_of(clips_, "clip"),
            with_commas(std::ranges::count(groups_, true, &fieldstudy::Group::burst)),
            is_paper_table(groups_) ? " (the data of Bruggeman, Weenink and Mak)" : "");
    const std::vector<NamedContrast> contrasts{
        {"welch", "Share of defectors", defector_contrast(groups_)},
        {"welch_collective", "The same with collective violence only",
         collective_defector_contrast(groups_)},
        {"welch_synchrony", "Synchrony", synchrony_contrast(groups_)}};
    std::vector<Stage> stages = miscoding_.stages(groups_);
    stages.push_back(prediction_stage(groups_));
    stages.push_back(bootstrap().stage());
    for (const NamedContrast& named : contrasts) stages.push_back(permutations(named).stage());
    job.plan(stages, 600.0 * groups_.size(), 100.0 * groups_.size() + 16.0 * miscoding_.simulations,
             "Use fewer --permutations, --resamples or --simulations.");

    put_group_table(job, "/groups/table", groups_);
    put_indicators(job, groups_);
    for (const NamedContrast& named : contrasts) test(job, named);
    put_predictions(job, groups_, settings_.values);
    fit_threshold(job);
    put_size_effects(job, groups_);
    const auto miscoded =
        obstacle_to_test(contrasts[0].contrast) ? std::nullopt : miscoding_.run(job, groups_);
    put_contradictions(job, groups_, settings_.burst_lag.value);
    if (is_paper_table(groups_)) put_published(job, groups_, miscoded);
  }

 private:
  [[nodiscard]] Repeats permutations(const NamedContrast& named) const {
    const std::size_t drawn = std::min(named.contrast.bursts.size(), named.contrast.others.size());
    return {named.name + "_permutations", settings_.permutations, static_cast<double>(drawn), 5000};
  }

  [[nodiscard]] Repeats bootstrap() const {
    return {"bootstrap", settings_.resamples, 2.0 * groups_.size()};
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
      return extreme / (1.0 + settings_.permutations);
    };
    const double permuted = p_value(&fieldstudy::Exceedances::one_sided);
    const auto& [bursts, others, higher_in_bursts] = contrast;
    const fieldstudy::WelchTest welch = welch_test(contrast);
    job.put(path + "/groups", std::array{bursts.size(), others.size()});
    job.put(path + "/mean", std::array{mean(bursts), mean(others)});
    job.put(path + "/deviation",
            std::array{standard_deviation(bursts), standard_deviation(others)});
    job.put(path + "/t", welch.t);
    job.put(path + "/df", welch.degrees_of_freedom);
    job.put(path + "/p_one_sided", welch.p_one_sided);
    job.put(path + "/p_two_sided", welch.p_two_sided);
    job.put(path + "/permutation_one_sided_p_value", permuted);
    job.put(path + "/permutation_two_sided_p_value", p_value(&fieldstudy::Exceedances::two_sided));
    job.put(path + "/hedges_g", hedges_g(contrast));
    job.put(path + "/superiority", superiority(contrast));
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
    job.put(path + "/best", fit.threshold);
    job.put(path + "/equally_good", std::array{fit.lowest, fit.highest});
    job.put(path + "/interval", interval);
    job.put(path + "/errors", fit.errors);
    job.put(path + "/share", search.shares());
    job.put(path + "/errors_at_share", search.errors_at_shares());
    job.say("Best threshold: {:.3f} with {} wrong; 95% interval {:.3f} to {:.3f}, resampling clips",
            fit.threshold, fit.errors, interval[0], interval[1]);
  }

  const GroupsSettings& settings_;
  const Groups& groups_;
  std::size_t clips_;
  Miscoding miscoding_;
};

}  // namespace

void GroupsSettings::declare(settings::Set& set) {
  set.add("permutations", permutations, "Relabellings for each permutation test").within(19, 1e8);
  declare_resamples(set, resamples, "clips");
  set.add("simulations", simulations, "Simulated codings with errors").within(1, 1e7);
  const auto rate = [&](const char* name, double& target, const char* help) {
    set.add(name, target, help).within(0, 1);
  };
  rate("missed-acts", error_rates.missed_act, "The chance that a fighter is coded as a defector");
  rate("false-acts", error_rates.false_act, "The chance that a defector is coded as a fighter");
  rate("wrong-group", error_rates.wrong_group,
       "The chance that a member is put in the wrong group");
  declare_burst_lag(set, burst_lag);
  declare_values(set, values);
}

tasks::Results run(const fieldstudy::GroupTable& table, const GroupsSettings& settings,
                   tasks::Executor& executor) {
  Job job(settings, executor, groups_datasets());
  const auto is_possible = [](const fieldstudy::Group& group) {
    return group.size >= 2 && group.defectors >= 0 && group.defectors <= group.size;
  };
  if (table.groups.empty() || !std::ranges::all_of(table.groups, is_possible)) {
    throw InputError("Give groups of two or more members, with no more defectors than members.");
  }
  mark_if_synthetic(job, table.synthetic);
  for (const std::string& note : table.notes) job.note("{}", note);
  GroupsStudy(table.groups, settings).run(job);
  return job.finish();
}

}  // namespace crowdspin::studies
