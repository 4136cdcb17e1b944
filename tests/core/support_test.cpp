#include "crowdspin/core/archive.hpp"
#include "crowdspin/core/memory.hpp"
#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/series.hpp"
#include "support/checks.hpp"
#include "support/targets.hpp"

namespace crowdspin {

TEST(Archive, RestoresNestedValues) {
  using Nested = std::map<std::string, std::optional<std::vector<Matrix<int>>>>;
  const Nested nested{{"none", std::nullopt}, {"some", {{Matrix<int>(2, 3, 7), Matrix<int>()}}}};
  const Bytes bytes = pack(nested);
  EXPECT_EQ(unpack<Nested>(bytes), nested);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_THROW(unpack<Nested>(bytes.substr(0, size)), std::runtime_error);
  }
}

TEST(ParallelFor, VisitsEachBlockAndReportsTheFirstFailure) {
  std::vector<int> visits(100);
  parallel_for(visits.size(), [&](std::size_t block) { ++visits[block]; });
  EXPECT_EQ(visits, std::vector<int>(100, 1));
  const auto fail_from_40 = [](std::size_t block) {
    if (block >= 40) throw InputError("block {}", block);
  };
  EXPECT_REFUSED(parallel_for(100, fail_from_40), "block 40");
}

TEST(Memory, RefusesWithTheEstimateAndTheRemedy) {
  EXPECT_NO_THROW(require_memory(1e6, "a fit", ""));
  EXPECT_REFUSED(require_memory(2e15, "a fit", "Use fewer."), "a fit needs about 2 PB");
}

TEST(VectorTarget, CanBeSetToEachAvailableOne) {
  std::vector<VectorTargets> used;
  testing::on_every_target([&] { used.push_back(current_vector_target()); });
  EXPECT_EQ(used, available_vector_targets());
  EXPECT_EQ(current_vector_target(), used.front());
}

}  // namespace crowdspin
