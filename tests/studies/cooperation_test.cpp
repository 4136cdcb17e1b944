#include "crowdspin/studies/meanfield.hpp"
#include "crowdspin/studies/sweep.hpp"
#include "crowdspin/studies/threshold.hpp"
#include "crowdspin/studies/trace.hpp"
#include "studies/in_memory.hpp"

namespace crowdspin::studies {
namespace {

/// Student's t with 31 degrees of freedom passes this once in a million.
constexpr double allowed_errors = 6;

TEST(Sweep, SamplingAgreesWithTheExactChain) {
  const Population five(network::Network::clique(5));
  SweepSettings settings;
  settings.temperatures = {0.2, 0.5};
  settings.defectors.count = 1;
  const auto sampled = results_of(five, settings);
  settings.method = Method::exact;
  const auto exact = results_of(five, settings);
  for (const std::size_t t : {0, 1}) {
    EXPECT_NEAR(sampled.numbers("/sweep/cooperation")[t], exact.numbers("/sweep/cooperation")[t],
                allowed_errors * sampled.numbers("/sweep/cooperation_error")[t]);
  }
  EXPECT_EQ(exact.text("/sweep/verdict"), "burst");
  EXPECT_THAT(sampled.numbers("/node/temperature"), ElementsAre(0.2, 0.5));
}

TEST(Sweep, NamedDefectorsNeverCooperate) {
  Population five(network::Network::clique(5));
  five.defectors = {{3}};
  SweepSettings settings;
  settings.temperatures = {0.5};
  const auto positive = ::testing::Gt(0);
  EXPECT_THAT(results_of(five, settings).numbers("/node/cooperation"),
              ElementsAre(positive, positive, positive, 0, positive));
  five.defectors = {{5}};
  EXPECT_REFUSED(results_of(five, settings), "must fit its nodes");
}

TEST(Trace, TheMeanWaitAgreesWithTheExactOne) {
  TraceSettings settings;
  EXPECT_REFUSED(results_of(Population(network::Network::clique(4)), settings), "is needed");
  settings.temperatures = {0.3};
  const auto found = results_of(Population(network::Network::clique(4)), settings);
  EXPECT_NEAR(found.number("/trace/mean_burst_step"), found.number("/trace/exact/mean_burst_step"),
              allowed_errors * found.number("/trace/mean_burst_step_error"));
}

TEST(Threshold, GivesThePapersTable3) {
  ThresholdSettings settings;
  settings.sizes = {2, 3, 5, 6, 9};
  EXPECT_THAT(results_of(std::nullopt, settings).numbers("/threshold/min_blocking_defectors"),
              ElementsAre(1, 1, 2, 2, 3));
}

TEST(Meanfield, BurstsUpToAThirdOfDefectors) {
  MeanfieldSettings settings;
  settings.defector_share = {0.3, 0.4};
  const auto found = results_of(settings);
  EXPECT_DOUBLE_EQ(found.number("/meanfield/critical_share"), 1.0 / 3);
  EXPECT_THAT(found.numbers("/meanfield/critical_temperature"),
              ElementsAre(::testing::Gt(0), ::testing::IsNan()));
}

}  // namespace
}  // namespace crowdspin::studies
