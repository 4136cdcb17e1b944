#include "studies/groups/miscoding.hpp"

#include "crowdspin/core/text.hpp"
#include "crowdspin/studies/groups.hpp"
#include "studies/common/columns.hpp"
#include "studies/common/repeats.hpp"

namespace crowdspin::studies {
namespace {

/// What is left of the headline test in simulated codings.
struct MiscodedTests {
  std::string errors;
  std::vector<double> t = {};  ///< Of each coding; NaN where it could not be tested.
  std::size_t tested = 0;
  double mean_t = 0;
  double mean_p = 0;
  double significant_share = 0;
};

/// Without wrong groups, and with them.
std::array<Repeats, 2> miscodings(const Groups& groups, std::size_t simulations) {
  double members = 0;
  for (const auto& group : groups) members += group.size;
  return {{{"miscoded_acts", simulations, 2 * members},
           {"miscoded_acts_and_groups", simulations, 2 * members}}};
}

MiscodedTests test_miscoded(Job& job, const Groups& groups, const Repeats& codings,
                            std::string errors, const fieldstudy::ErrorRates& rates) {
  const fieldstudy::Miscoder miscoder(groups);
  const auto tests = codings.run_draws(job, [&](Random& random) {
    const fieldstudy::Contrast contrast = miscoder.miscode(rates, random);
    return obstacle_to_test(contrast) ? fieldstudy::WelchTest{missing, 0, 0, 0}
                                      : welch_test(contrast);
  });
  MiscodedTests result{std::move(errors)};
  for (const fieldstudy::WelchTest& test : tests) {
    result.t.push_back(test.t);
    if (is_missing(test.t)) continue;
    result.tested += 1;
    result.mean_t += test.t;
    result.mean_p += test.p_one_sided;
    result.significant_share += test.p_one_sided <= 0.05 ? 1 : 0;
  }
  for (double* sum : {&result.mean_t, &result.mean_p, &result.significant_share})
    *sum /= static_cast<double>(result.tested);
  return result;
}

}  // namespace

std::vector<Stage> Miscoding::stages(const Groups& groups) const {
  const auto [acts, all] = miscodings(groups, simulations);
  return {acts.stage(), all.stage()};
}

std::optional<MiscodedMeans> Miscoding::run(Job& job, const Groups& groups) const {
  const std::string path = "/groups/coding_errors";
  const auto [acts, all] = miscodings(groups, simulations);
  const std::vector rows{test_miscoded(job, groups, acts, "missed and false acts",
                                       {rates.missed_act, rates.false_act, 0}),
                         test_miscoded(job, groups, all, "those and wrong groups", rates)};
  if (rows[0].tested == 0 || rows[1].tested == 0) {
    put_reason(job, path, "Coding errors", "no simulated coding could be tested");
    return std::nullopt;
  }
  Columns(job, path, rows)
      .texts("errors", &MiscodedTests::errors)
      .numbers("tested", &MiscodedTests::tested)
      .numbers("mean_t", &MiscodedTests::mean_t)
      .numbers("mean_p", &MiscodedTests::mean_p)
      .numbers("significant_share", &MiscodedTests::significant_share);
  for (const MiscodedTests& row : rows) {
    job.say("With {}: mean t = {:.2f}, mean P = {:.2g}, P <= 0.05 in {:.1f}% of {}", row.errors,
            row.mean_t, row.mean_p, 100 * row.significant_share, count_of(row.tested, "coding"));
  }
  job.put(path + "/t", {joined(rows, &MiscodedTests::t), {rows.size(), simulations}});
  for (const double rate : {rates.missed_act, rates.false_act, rates.wrong_group}) {
    if (rate != paper_error_rate) return std::nullopt;
  }
  return MiscodedMeans{rows[1].mean_t, rows[1].mean_p};
}

}  // namespace crowdspin::studies
