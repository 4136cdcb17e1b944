#include <algorithm>

#include "crowdspin/core/p_value.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/common/series.hpp"
#include "studies/transfer/study.hpp"

namespace crowdspin::studies {
namespace {

/// An ordered pair at its best lag.
struct Link {
  std::size_t source;
  std::size_t target;
  std::size_t lag;
  std::size_t test;  ///< The place among the entropies.
};

/// The lag with the largest value, among the significant ones if there are any.
std::vector<Link> best_links(const TransferStudy& study, std::span<const double> value,
                             const std::function<bool(std::size_t)>& significant) {
  std::vector<Link> links;
  for (std::size_t pair = 0; pair < study.channels() * study.channels(); ++pair) {
    const std::size_t first = pair * study.lags.size();
    std::size_t best = first;
    for (std::size_t i = first; i < first + study.lags.size(); ++i) {
      if (std::pair(significant(i), value[i]) > std::pair(significant(best), value[best])) best = i;
    }
    links.push_back(
        {pair / study.channels(), pair % study.channels(), study.lags[best - first], best});
  }
  return links;
}

void put_classes(Job& job, const TransferStudy& study) {
  Matrix<double> limits(study.channels(), study.settings.classes, missing);
  Matrix<std::size_t> counts(study.channels(), study.settings.classes);
  for (std::size_t channel = 0; channel < study.channels(); ++channel) {
    std::ranges::copy(study.limits[channel], limits.row(channel).begin());
    for (const std::uint8_t symbol : study.symbols[channel].values) {
      if (symbol != information::no_symbol) ++counts(channel, symbol);
    }
  }
  job.put("/classes/limit", limits);
  job.put("/classes/count", counts);
}

void say_verdict(Job& job, const TransferStudy& study, std::size_t found) {
  const TransferSettings& settings = study.settings;
  const std::size_t needed = surrogates_needed(settings.significance);
  if (settings.surrogates == 0) {
    job.say("Nothing was tested, and raw entropies are biased upwards. The largest:");
  } else if (settings.surrogates < needed) {
    job.say("{} cannot reach the level {}: use at least --surrogates {}. The largest flows:",
            count_of(settings.surrogates, "surrogate"), settings.significance, with_commas(needed));
  } else {
    job.say(
        "A flow is significant in {} of {} ordered pairs (level {}, corrected across pairs and "
        "lags, {}). The largest:",
        with_commas(found), with_commas(study.channels() * (study.channels() - 1)),
        settings.significance, count_of(settings.surrogates, "surrogate"));
  }
}

}  // namespace

void report_transfer(Job& job, const TransferStudy& study, const std::vector<double>& entropy,
                     const std::optional<TransferTest>& test) {
  const tasks::Shape shape{study.channels(), study.channels(), study.lags.size()};
  put_series(job, study.series);
  put_classes(job, study);
  job.put("/transfer/lag", study.lags);
  job.put("/transfer/entropy", {entropy, shape});
  std::vector<double> corrected = entropy;
  if (test) {
    std::ranges::transform(entropy, test->null_mean, corrected.begin(), std::minus());
    job.put("/transfer/corrected_entropy", {corrected, shape});
    job.put("/transfer/critical_entropy", {test->critical_entropy, shape});
    job.put("/transfer/p_value", {test->p_value, shape});
    job.put("/transfer/uncorrected_p_value", {test->uncorrected_p, shape});
    job.put("/transfer/score", {test->score, shape});
    job.put("/transfer/surrogate_largest_score", test->largest_scores);
  } else {
    job.put("/transfer/p_value", {std::vector(entropy.size(), missing), shape});
  }

  const auto significant = [&](std::size_t i) {
    return test && test->p_value[i] <= study.settings.significance;
  };
  std::vector<Link> links = best_links(study, corrected, significant);
  Matrix<std::size_t> best_lag(study.channels(), study.channels());
  std::erase_if(links, [](const Link& link) { return link.source == link.target; });
  for (const Link& link : links) best_lag(link.source, link.target) = link.lag;
  job.put("/transfer/best_lag", best_lag);

  job.say("Transfer entropy at {}, from {} to {}.", count_of(study.lags.size(), "lag"),
          study.series.describe_length(study.lags.front()),
          study.series.describe_length(study.lags.back()));
  const std::size_t found = std::ranges::count_if(links, significant, &Link::test);
  say_verdict(job, study, found);
  std::ranges::stable_sort(links, std::greater(), [&](const Link& link) {
    return std::pair(significant(link.test), corrected[link.test]);
  });
  for (const Link& link : std::span(links).first(std::min<std::size_t>(links.size(), 8))) {
    const std::size_t i = link.test;
    job.say(
        "  {} -> {} at lag {}: {:.3g} bits{}", quote(study.series.names[link.source]),
        quote(study.series.names[link.target]), study.series.describe_length(link.lag), entropy[i],
        test ? fmt::format(", {:.3g} without the bias, p = {:.3g}", corrected[i], test->p_value[i])
             : "");
  }
  if (found > 0) job.say("A shared driver, such as the time of day, also shows as a flow.");
}

}  // namespace crowdspin::studies
