#include "crowdspin/flow/search.hpp"

#include <numbers>

#include "crowdspin/core/statistics.hpp"
#include "crowdspin/flow/links.hpp"
#include "flow/examples.hpp"
#include "support/targets.hpp"

namespace crowdspin::flow {
namespace {

std::vector<Variable> conditions_for(const Record& record, std::size_t target) {
  const Reach reach{Lags::from_to(1, 10), Lags::from_to(1, 10), {}, {}};
  Search search = Search::of_sources(target, {{target, 1}});
  while (!search.advance(record, reach)) {
  }
  return search.chosen();
}

TEST(Search, FindsTheLagOnEveryTarget) {
  testing::on_every_target([] {
    EXPECT_THAT(conditions_for(record_of(coupled_series(1000), {}), 1),
                ::testing::Contains(Variable{0, 2}));
  });
}

TEST(Search, DropsASourceThatOnlyStoodInForAnother) {
  // The sum of two samples of the driver tells the most at first, and nothing in the end.
  Series series = coupled_series(3000);
  Random random{RandomKey(2)};
  for (std::size_t t = 3; t < series.samples(); ++t) {
    series.values(2, t) = series.values(0, t - 1) + series.values(0, t - 2) + 0.3 * random.normal();
    series.values(1, t) = series.values(0, t - 2) + series.values(0, t - 3) + random.normal();
  }
  EXPECT_THAT(conditions_for(record_of(series, {}), 1),
              ::testing::AllOf(::testing::IsSupersetOf({Variable{0, 2}, Variable{0, 3}}),
                               ::testing::Not(::testing::Contains(Variable{2, 1}))));
}

TEST(Preparation, TakesOutACycleWhoseHeightFollowsATrend) {
  constexpr std::size_t samples = 4800;
  const Series plain = coupled_series(samples);
  Series series = plain;
  for (std::size_t t = 0; t < samples; ++t) {
    const double level = 1 + 5.0 * t * t / samples / samples;
    series.values(2, t) += level * (t % 24 < 8 ? -3 : 2 + std::sin(2 * std::numbers::pi * t / 12));
  }
  const Record record(series, Schedule(series, {{24}, 24}, {24}), {}, RandomKey());
  const Signal& left = record[2].shapes[value];
  // Fitting some 30 numbers takes 30 / 4800 of the noise's variance, and 0.3% of the correlation.
  EXPECT_GT(correlation(std::vector<double>(left.begin(), left.end()), plain.values.row(2)), 0.99);
  EXPECT_TRUE(record[2].has_trend);
  EXPECT_FALSE(record[0].has_trend);
}

TEST(Preparation, DoesNotDependOnTheUnit) {
  const Series plain = coupled_series(500);
  const Signal expected = record_of(plain, {})[1].shapes[innovation];
  for (const double unit : {1e160, 1e-200}) {
    Series series = plain;
    for (double& x : series.values.flat()) x *= unit;
    EXPECT_THAT(record_of(series, {})[1].shapes[innovation],
                ::testing::Pointwise(::testing::FloatNear(1e-5), expected));
  }
}

TEST(Direction, IsThatOfAFlowAndNotOfASharedSource) {
  Series series = coupled_series(4000);
  // Channel 2 becomes a noisy reading of channel 0, which helps to predict it.
  for (std::size_t t = 0; t < series.samples(); ++t) series.values(2, t) += series.values(0, t);
  const Record record = record_of(series, {});
  EXPECT_LT(test_direction(record, {0, 2}, 1).at_lag, 1e-5);
  EXPECT_GT(test_direction(record, {1, 2}, 0).at_lag, 0.5);
  EXPECT_GT(fit_target(record, 2, {{2, 1}})->evidence(std::vector<Variable>{{0, 1}})[0], 20);
  EXPECT_GT(test_direction(record, {0, 1}, 2).at_lag, 0.01);
}

}  // namespace
}  // namespace crowdspin::flow
