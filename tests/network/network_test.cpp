#include "crowdspin/network/network.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "crowdspin/network/communities.hpp"
#include "crowdspin/network/generator.hpp"
#include "support/checks.hpp"

namespace crowdspin::network {
namespace {

using ::testing::ElementsAre;

Network listed(std::vector<Tie> ties, std::vector<double> weights = {}, bool directed = false) {
  return Network(TieList{4, {}, std::move(ties), std::move(weights), directed});
}

Generator generator(std::string_view text, bool directed = false) {
  return Generator::parse(text, directed).value();  // NOLINT(bugprone-unchecked-optional-access)
}

Network drawn(std::string_view text, std::uint64_t seed = 1) {
  return generator(text).draw(RandomKey(seed));
}

TEST(Network, DropsSelfTiesAndMergesRepeats) {
  const Network network = listed({{0, 2}, {0, 1}, {1, 0}, {1, 1}, {0, 1}});
  EXPECT_EQ(network.ties(), 2);
  EXPECT_EQ(network.cleaning().self_ties, 1);
  EXPECT_EQ(network.cleaning().repeats, 2);
  EXPECT_EQ(network.isolated_nodes(), 1);
  EXPECT_THAT(network.neighbours(0), ElementsAre(1, 2));
  EXPECT_THAT(network.neighbours(2), ElementsAre(0));
}

TEST(Network, KeepsTheTwoDirectionsApart) {
  const Network network = listed({{0, 1}, {1, 0}, {0, 2}}, {2, 3, 4}, true);
  EXPECT_EQ(network.ties(), 3);
  EXPECT_EQ(network.weight(0, 0), 2);
  EXPECT_EQ(network.weight(1, 0), 3);
  EXPECT_EQ(network.degree(2), 0);
  EXPECT_EQ(network.isolated_nodes(), 1);
}

TEST(Network, AddsTheWeightsOfRepeatsButNotOfMirrorImages) {
  EXPECT_EQ(listed({{0, 1}, {0, 1}, {0, 2}}, {2, 3, 1}).weight(1, 0), 5);
  EXPECT_EQ(listed({{0, 1}, {1, 0}, {0, 2}}, {2, 3, 1}).weight(0, 0), 5);
  EXPECT_EQ(listed({{0, 1}, {1, 0}, {0, 2}}, {2, 2, 1}).weight(0, 0), 2);
}

TEST(Network, AWeightOfZeroIsNoTie) {
  const Network network = listed({{0, 1}, {0, 2}}, {0, 1});
  EXPECT_EQ(network.ties(), 1);
  EXPECT_EQ(network.cleaning().zero_weights, 1);
}

TEST(Network, RecognizesAListedClique) {
  const std::vector<Tie> all{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
  EXPECT_TRUE(listed(all).is_clique());
  EXPECT_EQ(listed(all).ties(), 6);
  EXPECT_FALSE(listed(all, {1, 1, 1, 1, 1, 2}).is_clique());
}

TEST(Generator, MakesTheStatedNodesAndTies) {
  const std::vector<std::tuple<std::string, std::size_t, std::size_t>> cases{
      {"clique:1e5", 100'000, 4'999'950'000},
      {"clique:6:4", 6, 11},
      {"er:100:5", 100, 250},
      {"ba:100:4", 100, 197},
      {"ws:100:6:0.1", 100, 300},
      {"regular:100:3", 100, 150},
      {"regular:100:95", 100, 4750},
      {"lattice:3:4", 12, 17},
      {"blocks:3:4:3:0", 12, 18},
      {"karate", 34, 78}};
  for (const auto& [text, nodes, ties] : cases) {
    EXPECT_EQ(drawn(text).nodes(), nodes) << text;
    EXPECT_EQ(drawn(text).ties(), ties) << text;
  }
  EXPECT_EQ(generator("er:100:5", true).draw(RandomKey()).arcs(), 500);
}

double triangles_in(const Network& network) {
  double corners = 0;
  for (Node node = 0; node < network.nodes(); ++node) {
    const auto own = network.neighbours(node);
    for (const Node other : own) {
      for (const Node third : network.neighbours(other)) corners += std::ranges::count(own, third);
    }
  }
  return corners / 6;
}

TEST(Generator, DrawsDenseRegularNetworksEvenly) {
  // Of the 70 networks of six nodes with two ties each, 10 are two triangles and 60 are a ring.
  double split = 0;
  for (int seed = 0; seed < 3500; ++seed) split += triangles_in(drawn("regular:6:2", seed)) / 2;
  EXPECT_NEAR(split, 500, 4 * std::sqrt(3500.0 * 6 / 49));

  // A random one has about (d - 1)^3 / 6 triangles, far fewer than the ring that it starts from.
  const Network network = drawn("regular:800:25");
  for (Node node = 0; node < network.nodes(); ++node) ASSERT_EQ(network.degree(node), 25);
  EXPECT_NEAR(triangles_in(network), 2304, 4 * std::sqrt(2304));
}

TEST(Generator, CountsTheTableOfBlocksInItsMemory) {
  EXPECT_GT(generator("blocks:5000:4:0.5:0.0001").bytes(), 8 * 5000.0 * 5000);
}

TEST(Generator, FollowsItsKey) {
  EXPECT_EQ(drawn("er:100:5", 1).audiences(), drawn("er:100:5", 1).audiences());
  EXPECT_NE(drawn("er:100:5", 1).audiences(), drawn("er:100:5", 2).audiences());
}

TEST(Generator, RefusesImpossibleParametersAndLeavesFilesAlone) {
  EXPECT_FALSE(Generator::parse("ties.csv", false));
  EXPECT_REFUSED(generator("er:10"), "er:N:DEGREE");
  EXPECT_REFUSED(generator("er:10:10"), "at most N - 1");
  EXPECT_REFUSED(generator("regular:5:3"), "even");
  EXPECT_REFUSED(generator("clique:2.5"), "whole number");
  EXPECT_REFUSED(generator("er:1e12:10"), "limits");
  EXPECT_REFUSED(generator("karate", true), "--directed");
}

TEST(Communities, RecoverPlantedBlocks) {
  const Generator blocks = generator("blocks:4:30:15:1");
  EXPECT_EQ(find_communities(blocks.draw(RandomKey()), RandomKey()), blocks.blocks());
  EXPECT_THAT(find_communities(drawn("er:3:0"), RandomKey()), ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace crowdspin::network
