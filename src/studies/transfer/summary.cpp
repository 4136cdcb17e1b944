#include <fmt/ranges.h>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/transfer/results.hpp"

namespace crowdspin::studies {
namespace {

constexpr std::size_t most_listed_flows = 12;

template <class Has>
std::vector<std::string> names_with(const TransferStudy& study, const Has& has) {
  std::vector<std::string> names;
  for (std::size_t c = 0; c < study.channels(); ++c) {
    if (has(c)) names.push_back(study.series.names[c]);
  }
  return names;
}

std::string describe_flow(const TransferStudy& study, std::size_t source, std::size_t target,
                          std::size_t lag) {
  return fmt::format("  {} -> {} at lag {}", quote(study.series.names[source]),
                     quote(study.series.names[target]), study.series.describe_length(lag));
}

/// The least that the surrogates can give is only a bound.
std::string describe_flow_p(const TransferStudy& study, double p_value) {
  const bool is_least = p_value * (study.settings.surrogates + 1) < 1 + 1e-9;
  return fmt::format("p {} {:.2g}", is_least ? "<=" : "=", p_value);
}

std::string describe_level(const TransferStudy& study) {
  return fmt::format("level {} across all pairs and lags, {}", study.settings.significance,
                     count_of(study.settings.surrogates, "surrogate"));
}

/// Says so if they cannot.
bool can_reach_level(Job& job, const TransferSettings& settings) {
  const std::size_t needed = surrogates_needed(settings.significance);
  if (settings.surrogates >= needed) return true;
  job.say("{} cannot reach the level {}: use at least --surrogates {}.",
          count_of(settings.surrogates, "surrogate"), settings.significance, with_commas(needed));
  return false;
}

std::string describe_estimator(const TransferStudy& study) {
  const flow::Method& method = study.settings.method;
  std::string classes = fmt::format("tables of up to {} classes", study.settings.classes);
  switch (method.estimator) {
    case flow::Estimator::automatic:
      return study.seeks_direct() ? "regression with curves and products for direct flows, and " +
                                        classes + " for pairs"
                                  : classes;
    case flow::Estimator::classes:
      return classes;
    case flow::Estimator::gaussian:
      return "Gaussian, which sees only linear flows";
    case flow::Estimator::gaussian_ranks:
      return "Gaussian on ranks, which sees only flows that rise or fall steadily";
    case flow::Estimator::neighbours:
      break;
  }
  return count_of(method.neighbours, "nearest neighbour");
}

}  // namespace

void say_method(Job& job, const TransferStudy& study) {
  const Series& series = study.series;
  job.say("Estimator: {}. Lags from {} to {}.", describe_estimator(study),
          series.describe_length(study.lags.front()),
          series.describe_length(study.seeks_direct() ? study.reach.sources.values.back()
                                                      : study.lags.back()));
  const auto still = names_with(study, [&](std::size_t c) {
    return study.record ? !(*study.record)[c].varies() : study.distinct[c] < 2;
  });
  if (!still.empty())
    job.say("Constant, empty or set by the clock, and so without any flow: {}.", list_names(still));
  std::vector<std::string> allowed;
  if (!series.covariate_names.empty())
    allowed.push_back("the covariates " + list_names(series.covariate_names));
  if (study.record && study.settings.method.prepares) {
    const flow::Record& record = *study.record;
    std::vector<double> periods = study.schedule.other_periods;
    if (study.cycle.keeps(study.cycle.length) && study.cycle.exists())
      periods.insert(periods.begin(), study.cycle.length);
    for (const double period : periods)
      allowed.push_back("a cycle of " + series.describe_length(period));
    if (study.schedule.has_trials()) allowed.emplace_back("the course that all trials share");
    const auto add = [&](std::string_view what, const std::vector<std::string>& names) {
      if (!names.empty()) allowed.push_back(fmt::format("{} in {}", what, list_names(names, 3)));
    };
    add("a trend", names_with(study, [&](std::size_t c) { return record[c].has_trend; }));
    add("a spread that grows with the level",
        names_with(study, [&](std::size_t c) { return record[c].power < 1; }));
  }
  if (!allowed.empty()) job.say("Allowed for: {}.", fmt::join(allowed, "; "));
}

void say_direct(Job& job, const TransferStudy& study, const DirectFlows& flows) {
  const auto crowded = names_with(study, [&](std::size_t c) { return flows.is_crowded[c] != 0; });
  if (!crowded.empty()) {
    job.say(
        "Too few samples for all the conditions that they need, so nothing is known of direct "
        "flows into: {}. "
        "Use a longer record, fewer channels or covariates, a shorter --history, or --estimator "
        "gaussian.",
        list_names(crowded));
  }
  if (study.settings.surrogates < surrogates_needed(study.settings.significance)) return;
  const std::vector<std::size_t> found = found_links(study, flows);
  if (!found.empty()) {
    job.say("{}, given the target's own past and its other sources ({}):",
            count_of(found.size(), "direct flow"), describe_level(study));
  } else if (crowded.size() < study.channels()) {
    job.say("No direct flow is significant ({}).", describe_level(study));
  }
  for (const std::size_t k : std::span(found).first(std::min(found.size(), most_listed_flows))) {
    const flow::Link& link = flows.links[k];
    job.say("{}{}: {:.2g} bits, {}", describe_flow(study, link.source, link.target, link.lag),
            link.is_diffuse() ? " and many others" : "", link.bits,
            describe_flow_p(study, flows.p_value[k]));
  }
  if (found.size() > most_listed_flows)
    job.say("  and {} weaker ones.", with_commas(found.size() - most_listed_flows));
  if (!found.empty())
    job.say(
        "A driver that was not measured also shows as a flow, if it reaches one channel before "
        "another.");
}

void say_pairs(Job& job, const TransferStudy& study, const Pairs& pairs,
               const Matrix<double>& direction) {
  std::vector<BestLag> best = best_lags(study, pairs);
  const std::size_t all = best.size();
  if (!pairs.test) {
    job.say(
        "Nothing was tested, and raw entropies are biased upwards. The largest pairwise values:");
  } else if (can_reach_level(job, study.settings)) {
    std::erase_if(best, [&](const BestLag& pair) {
      return !pair.is_significant ||
             direction(pair.source, pair.target) > study.settings.significance;
    });
    if (study.seeks_direct()) {
      return job.say(
          "Pairwise, where paths through other channels count too, {} of {} ordered pairs have a "
          "flow.",
          with_commas(best.size()), with_commas(all));
    }
    job.say("A pairwise flow is significant in {} of {} ordered pairs ({}).{}",
            with_commas(best.size()), with_commas(all), describe_level(study),
            best.empty() ? "" : " Paths through other channels count too:");
  }
  for (const BestLag& pair : std::span(best).first(std::min(best.size(), most_listed_flows))) {
    const std::string tested =
        !pairs.test
            ? ""
            : fmt::format(", {:.3g} without the bias, {}", pairs.test->corrected_entropy[pair.test],
                          describe_flow_p(study, pairs.test->p_value[pair.test]));
    job.say("{}: {:.3g} bits{}", describe_flow(study, pair.source, pair.target, pair.lag),
            pairs.entropy[pair.test], tested);
  }
}

void say_undelayed(Job& job, const TransferStudy& study, const Undelayed& undelayed) {
  std::vector<std::pair<std::size_t, std::size_t>> found;
  for (std::size_t a = 0; a < study.channels(); ++a) {
    for (std::size_t b = a + 1; b < study.channels(); ++b) {
      if (undelayed.p_value(a, b) <= study.settings.significance) found.emplace_back(a, b);
    }
  }
  if (found.empty()) return;
  std::ranges::stable_sort(found, std::greater(), [&](auto pair) {
    return std::abs(undelayed.correlation(pair.first, pair.second));
  });
  job.say(
      "Dependence without delay, which has no direction, in {}. A shared source does this, and so "
      "does "
      "a flow that is faster than the samples:",
      count_of(found.size(), "pair"));
  for (const auto& [a, b] : std::span(found).first(std::min<std::size_t>(found.size(), 5))) {
    job.say("  {} and {}: what their pasts leave has a rank correlation of {:.2f}, {}",
            quote(study.series.names[a]), quote(study.series.names[b]), undelayed.correlation(a, b),
            describe_flow_p(study, undelayed.p_value(a, b)));
  }
  if (found.size() > 5) job.say("  and {} more.", with_commas(found.size() - 5));
}

}  // namespace crowdspin::studies
