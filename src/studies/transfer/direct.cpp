#include "studies/transfer/direct.hpp"

#include "crowdspin/core/collect.hpp"
#include "studies/transfer/rotated.hpp"

namespace crowdspin::studies {
namespace {

/// The test allows one false flow for each hundred that it finds (Romano and Wolf 2007).
constexpr std::size_t flows_for_a_false_one = 100;

struct Searched {
  std::vector<flow::Variable> conditions;
  bool is_crowded = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(conditions, is_crowded);
  }
};

struct Weighed {
  std::vector<flow::Link> links;
  flow::Residual residual;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(links, residual);
  }
};

Stage search_stage(const TransferStudy& study) {
  constexpr double rounds = 4;
  const double estimates = study.settings.method.is_regression()
                               ? 0
                               : study.channels() * (study.reach.sources.values.size() + 64.0) +
                                     study.reach.own.values.size();
  return {.name = "search",
          .tasks = study.channels(),
          .task_seconds = rounds * ((6 + 0.08 * study.channels()) * study.fit_seconds() +
                                    estimates * study.estimate_seconds()),
          .task_bytes = study.fit_bytes(),
          .row_bytes = 200};
}

Stage links_stage(const TransferStudy& study) {
  constexpr double links = 3;
  return {.name = "links",
          .tasks = study.channels(),
          .task_seconds = links * (3 * study.fit_seconds() + 100 * study.estimate_seconds()),
          .task_bytes = 2 * study.fit_bytes(),
          .row_bytes = (2 + links) * sizeof(float) * study.samples()};
}

Searched search_sources(Task& task, const TransferStudy& study) {
  const flow::Record& record = *study.record;
  const std::size_t target = task.index();
  auto& search = task.state([&] {
    // A table cannot bear as long a past as a regression has chosen.
    const bool begins_anew =
        record.method.estimator == flow::Estimator::classes && record.symbols_are_input;
    return flow::Search::of_sources(
        target, begins_anew ? flow::Search::of_past(record, target, study.reach, false).chosen()
                            : study.pasts[target].conditions);
  });
  while (!search.advance(record, study.reach)) task.pause_point();
  return {search.chosen(), search.is_crowded()};
}

/// The sources are rotated against what the target's whole model leaves, so that no real flow is
/// left to raise the null.
std::vector<MaximumNull> draw_direct_null(Job& job, const TransferStudy& study,
                                          const DirectFlows& flows) {
  const flow::Lags& lags = study.reach.sources;
  const RotatedSources rotated(study, lags.values);
  const std::size_t kept = flows.links.size() / flows_for_a_false_one + 1;
  const auto rows =
      job.run(rotated.stage("direct_surrogates", kept),
              [&](Task& task) {
                const RotatedSources::Block block = rotated.block(task.index());
                if (!(*study.record)[block.target].varies() || flows.is_crowded[block.target])
                  return Matrix<float>();
                auto& fit = task.scratch([] { return std::unique_ptr<flow::Fit>(); });
                task.prepare(block.target, [&] {
                  fit =
                      flow::fit_target(*study.record, block.target, flows.conditions[block.target]);
                });
                Matrix<float> largest(block.surrogates, std::min(kept, block.sources.size()),
                                      -INFINITY);
                rotated.run(task, job.key("direct"),
                            std::bind_front(&flow::Fit::rotated_evidence, fit.get()),
                            [&](std::size_t, std::size_t s, std::span<const double> by_lag) {
                              double best = -INFINITY;
                              for (std::size_t k = 0; k < by_lag.size(); ++k)
                                best = std::max(best, by_lag[k] + lags.log_shares[k]);
                              keep_if_large(largest.row(s), best);
                            });
                return largest;
              })
          .rows;
  return rotated.largest(rows, kept);
}

/// A link counts by its sharp evidence, or by all of it if its level leads the target's. Where
/// dependence without delay could have made it, it needs a direction either way.
void test_links(const TransferStudy& study, const std::vector<MaximumNull>& nulls,
                DirectFlows& flows) {
  const auto is_undelayed = [&](const flow::Link& link) {
    return flows.undelayed.could_explain(link.source, link.target, link.evidence);
  };
  const auto directions =
      test_directions(study, each(flows.links, [&](const flow::Link& link) {
                        return Claim{{link.source, link.lag},
                                     link.target,
                                     is_undelayed(link) || link.sharp_evidence < link.evidence};
                      }));
  double least = 0;
  std::size_t found = 0;
  for (std::size_t k = 0; k < flows.links.size(); ++k) {
    const flow::Link& link = flows.links[k];
    const MaximumNull& null = nulls[(found + 1) / flows_for_a_false_one];
    least = std::max(least, null.p_value(link.evidence));
    const double sharp =
        std::max(null.p_value(link.sharp_evidence), is_undelayed(link) ? directions[k].at_lag : 0);
    const bool level_matters = link.sharp_evidence < link.evidence;
    flows.p_value.push_back(
        std::max(least, level_matters ? std::min(sharp, directions[k].of_level) : sharp));
    // Not at --significance, so that no p-value depends on that.
    if (flows.p_value.back() <= 0.05) ++found;
  }
}

}  // namespace

std::vector<Stage> direct_stages(const TransferStudy& study) {
  return {search_stage(study), links_stage(study),
          RotatedSources(study, study.reach.sources.values)
              .stage("direct_surrogates", 1 + study.channels() / 30)};
}

DirectFlows find_direct_flows(Job& job, const TransferStudy& study) {
  const flow::Record& record = *study.record;
  DirectFlows flows;
  for (Searched& found :
       job.run(search_stage(study), [&](Task& task) { return search_sources(task, study); }).rows) {
    flows.conditions.push_back(std::move(found.conditions));
    flows.is_crowded.push_back(found.is_crowded ? 1 : 0);
  }
  std::vector<flow::Residual> residuals;
  for (Weighed& weighed :
       job.run(links_stage(study),
               [&](Task& task) {
                 const std::size_t target = task.index();
                 Weighed own{{}, flow::residual_of(record, target, flows.conditions[target])};
                 if (!flows.is_crowded[target])
                   own.links =
                       flow::weigh_links(record, target, flows.conditions, study.reach.sources);
                 return own;
               })
           .rows) {
    std::ranges::move(weighed.links, std::back_inserter(flows.links));
    residuals.push_back(std::move(weighed.residual));
  }
  std::erase_if(flows.links, [](const flow::Link& link) { return !std::isfinite(link.evidence); });
  std::ranges::stable_sort(flows.links, std::greater(), &flow::Link::evidence);
  std::vector<MaximumNull> nulls = draw_direct_null(job, study, flows);
  flows.undelayed = test_undelayed(job, study, residuals);
  test_links(study, nulls, flows);
  flows.largest_evidence = std::move(nulls.front().largest_scores);
  return flows;
}

}  // namespace crowdspin::studies
