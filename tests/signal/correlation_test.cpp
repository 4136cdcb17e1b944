#include "crowdspin/signal/correlation.hpp"

#include <gtest/gtest.h>

#include "crowdspin/core/random.hpp"
#include "support/targets.hpp"

namespace crowdspin::signal {
namespace {

TEST(Correlator, MatchesTheSumsAtEveryOffset) {
  for (const auto& [samples, step] :
       {std::pair<std::size_t, std::size_t>{97, 1}, {500, 17}, {3, 1}}) {
    const std::size_t circle = circle_for(samples, step);
    ASSERT_TRUE(circle >= samples && circle % step == 0);
    Random random;
    std::vector<float> a(circle);
    std::vector<float> b(circle);
    for (std::size_t t = 0; t < samples; ++t) a[t] = random.normal(), b[t] = random.normal();
    testing::on_every_target([&] {
      Correlator correlator(circle);
      const auto first = correlator.transform(a);
      const auto second = correlator.transform(b);
      const std::span found = correlator.correlate(first, second);
      double squares = 0;
      for (std::size_t offset = 0; offset < circle; ++offset) {
        double sum = 0;
        for (std::size_t t = 0; t < circle; ++t) sum += a[t] * b[(t + circle - offset) % circle];
        ASSERT_NEAR(found[offset], sum, 1e-4);
        squares += sum * sum;
      }
      EXPECT_NEAR(correlator.mean_square(first, second) * circle / squares, 1, 1e-5);
    });
  }
}

}  // namespace
}  // namespace crowdspin::signal
