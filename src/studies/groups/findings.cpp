#include "studies/groups/findings.hpp"

#include <algorithm>
#include <set>

#include "crowdspin/cooperation/clique.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/fieldstudy/contrast.hpp"
#include "crowdspin/fieldstudy/description.hpp"
#include "studies/common/columns.hpp"

namespace crowdspin::studies {
namespace {

using fieldstudy::Group;

template <class Predict>
void put_prediction(Job& job, const std::string& path, std::string_view title, const Groups& groups,
                    const Predict& predicts_burst) {
  std::vector<std::string> absent;
  std::vector<std::string> unpredicted;
  for (const Group& group : groups) {
    if (predicts_burst(group) != group.burst)
      (group.burst ? unpredicted : absent).push_back(group.name);
  }
  Columns(job, path, groups).numbers("predicted", predicts_burst);
  job.put(path + "/predicted_but_absent", absent);
  job.put(path + "/present_but_not_predicted", unpredicted);
  job.say("{}: right for {} of {}", title,
          with_commas(groups.size() - absent.size() - unpredicted.size()),
          with_commas(groups.size()));
  if (!absent.empty())
    job.say("  {} predicted but absent: {}", absent.size(), list_names(absent, 3));
  if (!unpredicted.empty()) {
    job.say("  {} present but not predicted: {}", unpredicted.size(), list_names(unpredicted, 3));
  }
}

std::vector<int> distinct_sizes(const Groups& groups) {
  std::set<int> sizes;
  for (const Group& group : groups) sizes.insert(group.size);
  return {sizes.begin(), sizes.end()};
}

}  // namespace

void put_reason(Job& job, const std::string& path, std::string_view title,
                std::string_view reason) {
  job.put(path + "/reason", reason);
  job.say("{}: not computed; {}.", title, reason);
}

void put_indicators(Job& job, const Groups& groups) {
  using fieldstudy::Indicator;
  const auto indicators = describe_groups(groups);
  Columns(job, "/groups/indicators", indicators)
      .texts("name", &Indicator::name)
      .numbers("yes_or_no", &Indicator::yes_or_no)
      .numbers("groups", &Indicator::groups)
      .numbers("mean", &Indicator::mean)
      .numbers("deviation", &Indicator::deviation)
      .numbers("minimum", &Indicator::minimum)
      .numbers("maximum", &Indicator::maximum);
}

Stage prediction_stage(const Groups& groups) {
  const std::vector<int> sizes = distinct_sizes(groups);
  return {.name = "cliques",
          .tasks = sizes.size(),
          .task_seconds = 3e-7 * sizes.back(),
          .row_bytes = 8};
}

void put_predictions(Job& job, const Groups& groups, const cooperation::Values& values) {
  const double critical = values.critical_share();
  job.put("/groups/critical_share", critical);
  // A share of exactly p_c is a burst, whichever way the two divisions were rounded.
  put_prediction(job, "/groups/mean_field",
                 fmt::format("Mean field, a burst if p <= {:.4g}", critical), groups,
                 [&](const Group& group) { return group.defector_share() <= critical + 1e-12; });

  const std::vector<int> sizes = distinct_sizes(groups);
  const auto solve = [&](Task& task) {
    return cooperation::min_blocking_defectors(sizes[task.index()], {values});
  };
  const std::vector<std::size_t> blocking = job.run(prediction_stage(groups), solve).rows;
  put_prediction(job, "/groups/exact_clique", "Exact clique", groups, [&](const Group& group) {
    return std::cmp_less(group.defectors,
                         blocking[std::ranges::lower_bound(sizes, group.size) - sizes.begin()]);
  });
}

void put_size_effects(Job& job, const Groups& groups) {
  using fieldstudy::BurstRate;
  const auto rates = burst_rates_by_size(groups);
  Columns(job, "/groups/by_size", rates)
      .numbers("size", &BurstRate::size)
      .numbers("groups", &BurstRate::groups)
      .numbers("bursts", &BurstRate::bursts)
      .numbers("low", &BurstRate::low)
      .numbers("high", &BurstRate::high);
  BurstRate small{};
  BurstRate large{};
  for (const BurstRate& rate : rates) {
    (rate.size <= 3 ? small : large).groups += rate.groups;
    (rate.size <= 3 ? small : large).bursts += rate.bursts;
  }
  job.say("Bursts in dyads and triads: {} of {}; in larger groups: {} of {}", small.bursts,
          small.groups, large.bursts, large.groups);

  const std::string path = "/groups/size_turmoil";
  const char* title = "Size against turmoil in bursts";
  const auto found = size_turmoil_correlation(groups);
  if (!found) return put_reason(job, path, title, "it needs three bursts that differ in both");
  job.put(path + "/groups", found->groups);
  job.put(path + "/r", found->r);
  job.put(path + "/p_two_sided", found->p_two_sided);
  job.say("{}: r = {:.3f}, two-sided P = {:.2g}", title, found->r, found->p_two_sided);
}

void put_contradictions(Job& job, const Groups& groups, double burst_lag) {
  using fieldstudy::Contradiction;
  const auto found = find_contradictions(groups, burst_lag);
  Columns(job, "/groups/contradictions", found)
      .texts("group", [&](const Contradiction& each) { return groups[each.group].name; })
      .texts("reason", &Contradiction::reason);
  if (found.empty()) return;
  job.say("{} within rows, which are used as coded:", count_of(found.size(), "contradiction"));
  for (const auto& [group, reason] :
       std::span(found).first(std::min<std::size_t>(found.size(), 10))) {
    job.say("  {}: {}", quote(groups[group].name), reason);
  }
}

bool is_paper_table(const Groups& groups) {
  return pack(groups) == pack(fieldstudy::paper_groups());
}

void put_published(Job& job, const Groups& groups, std::optional<MiscodedMeans> miscoded) {
  struct Published {
    std::string quantity;
    double paper, last_digit, ours;

    [[nodiscard]] bool reproduces() const { return std::abs(ours - paper) <= last_digit / 2; }
  };
  const auto contrast = defector_contrast(groups);
  const auto test = welch_test(contrast);
  const auto indicators = describe_groups(groups);
  const auto mean_of = [&](std::string_view name) {
    return std::ranges::find(indicators, name, &fieldstudy::Indicator::name)->mean;
  };
  std::vector<Published> rows{
      {"mean p with a burst", 0.19, 0.01, mean(contrast.bursts)},
      {"mean p without a burst", 0.49, 0.01, mean(contrast.others)},
      {"Welch's t", 4.796, 0.001, test.t},
      {"degrees of freedom", 54.76, 0.01, test.degrees_of_freedom},
      {"P, taken as one-sided", 6.411e-6, 1e-9, test.p_one_sided},
      {"size against turmoil", 0.53, 0.01,
       size_turmoil_correlation(groups).value_or(fieldstudy::Correlation{}).r},
      {"mean synchrony before a burst", 10.8, 0.1, mean_of("Synchrony before a burst")},
      {"mean synchrony without collective violence", 9.6, 0.1,
       mean_of("Synchrony without collective violence")}};
  if (miscoded) {
    rows.push_back({"mean t with coding errors", 3.879, 0.001, miscoded->t});
    rows.push_back({"mean P with coding errors", 0.0025, 0.0001, miscoded->p});
  }
  Columns(job, "/groups/published", rows)
      .texts("quantity", &Published::quantity)
      .numbers("paper", &Published::paper)
      .numbers("ours", &Published::ours)
      .numbers("reproduces", &Published::reproduces);
  job.say("What does not reproduce:");
  for (const Published& row : rows) {
    if (!row.reproduces())
      job.say("  {}: {} in the paper, {:.3g} here", row.quantity, row.paper, row.ours);
  }
}

}  // namespace crowdspin::studies
