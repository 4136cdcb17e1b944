#include "crowdspin/rhythms/band_models.hpp"

#include <gtest/gtest.h>

#include "rhythms/examples.hpp"
#include "crowdspin/rhythms/model_description.hpp"

namespace crowdspin::rhythms {
namespace {

std::vector<maxent::Spins> example_spins() {
  const Series series = testing::synthetic_series(signal::SyntheticKind::flat, 4000, 1, {15, 40});
  signal::Locking locking(series.values, {.periods = {15, 40}});
  return {band_spins(locking, 0, 0.9), band_spins(locking, 1, 0.9)};
}

TEST(BandModels, SpinsLeaveOutHalfAWindowAtEachEnd) {
  const std::vector<maxent::Spins> spins = example_spins();
  EXPECT_NEAR(spins[0].patterns().samples(), 4000 - 8 * 15, 1);
  EXPECT_NEAR(spins[1].patterns().samples(), 4000 - 8 * 40, 1);
}

TEST(BandModels, AFitThatIsSavedAfterEachSliceGivesTheSameBits) {
  const std::vector<maxent::Spins> spins = example_spins();
  for (const std::size_t exact_limit : {18, 0}) {
    const ModelSettings settings{.exact_limit = exact_limit};
    BandFitter whole(spins, settings, RandomKey(1));
    while (whole.advance()) {
    }
    Bytes saved = pack(BandFitter(spins, settings, RandomKey(1)));
    for (bool more = true; more;) {
      BandFitter resumed(spins, settings, RandomKey(1));
      unpack_into(saved, resumed);
      more = resumed.advance();
      saved = pack(resumed);
    }
    EXPECT_EQ(saved, pack(whole));
    EXPECT_GT(whole.models()[1].peak_height(), 0);
  }
}

TEST(BandModels, AFitThatDidNotConvergeDescribesOnlyTheData) {
  BandFitter fitter(example_spins(), {}, RandomKey(1));
  while (fitter.advance()) continue;
  BandModel band = fitter.models().front();
  EXPECT_FALSE(describe_model(band, RandomKey(1)).minima.empty());
  band.fit.verdict = maxent::Verdict::stalled;
  const ModelDescription description = describe_model(band, RandomKey(1));
  EXPECT_TRUE(description.minima.empty() && description.model_zipf.probability.empty());
  EXPECT_FALSE(description.data_zipf.probability.empty());
}

}  // namespace
}  // namespace crowdspin::rhythms
