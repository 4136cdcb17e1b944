#include "crowdspin/rhythms/significance.hpp"

#include <gmock/gmock.h>

#include "crowdspin/rhythms/flows.hpp"

namespace crowdspin::rhythms {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::IsNan;

/// 19 surrogates of two statistics, which run from 1 to 19 in opposite orders.
NullValues opposed_null() {
  Matrix<double> null(19, 2);
  for (std::size_t s = 0; s < 19; ++s) {
    null(s, 0) = s + 1;
    null(s, 1) = 19 - s;
  }
  return {null};
}

TEST(Significance, FindingsOnInsignificantBandsAreNotInTheOthersFamily) {
  const std::vector observed{17.5, 17.5};
  const std::vector nulls{opposed_null()};
  EXPECT_THAT(test_dependent(observed, nulls, std::vector{0.05, 0.05}, 0.05).own_p_value,
              ElementsAre(0.25, 0.25));
  EXPECT_THAT(test_dependent(observed, nulls, std::vector{0.4, 0.05}, 0.05).own_p_value,
              ElementsAre(0.25, 0.15));
}

TEST(Significance, AFindingIsNoStrongerThanItsBand) {
  const DependentTest test = test_dependent(std::vector{100.0, 100.0}, std::vector{opposed_null()},
                                            std::vector{0.05, 0.4}, 0.05);
  EXPECT_THAT(test.own_p_value, ElementsAre(0.05, 0.05));
  EXPECT_THAT(test.p_value, ElementsAre(0.05, 0.4));
}

TEST(Significance, AFindingMustBeatEveryNull) {
  const std::vector nulls{opposed_null(), NullValues{Matrix<double>(19, 2, 100)}};
  EXPECT_THAT(
      test_dependent(std::vector{100.0, 101.0}, nulls, std::vector{0.05, 0.05}, 0.05).p_value,
      ElementsAre(1, ::testing::Lt(1)));
}

TEST(Flows, AreAveragedOverLagsAndScaledForEachSource) {
  EXPECT_THAT(mean_over_lags(std::vector<double>{1, 3, 5, 9}, 2), ElementsAre(2, 7));
  const FlowsByDistance flows =
      flows_by_distance(std::vector<double>{0, 4, 1, 7, 0, 2, 6, 3, 0}, 3);
  EXPECT_THAT(flows.upward.column(0), ElementsAre(1, 1, IsNan()));
  EXPECT_THAT(flows.upward.column(1), ElementsAre(DoubleEq(0.25), IsNan(), IsNan()));
  EXPECT_THAT(flows.downward.column(0), ElementsAre(IsNan(), 1, 0.5));
  EXPECT_THAT(weaker_band(std::vector{0.1, 0.3}), ElementsAre(0.1, 0.3, 0.3, 0.3));
}

}  // namespace
}  // namespace crowdspin::rhythms
