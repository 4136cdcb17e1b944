#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <numeric>

#include "cooperation/sampled.hpp"
#include "cooperation/transition_matrix.hpp"
#include "crowdspin/cooperation/ensemble.hpp"
#include "crowdspin/cooperation/sweep_summary.hpp"
#include "crowdspin/cooperation/trace_run.hpp"
#include "crowdspin/core/archive.hpp"
#include "support/targets.hpp"

namespace crowdspin::cooperation {
namespace {

using network::Network;
using network::Node;

/// About 2,000 comparisons are made, and Student's t with 31 degrees of freedom passes 6 errors
/// once in a million.
constexpr double allowed_errors = 6;

void expect_within_errors(const Estimates& found, std::size_t at, double exact) {
  constexpr double rounding = 1e-6;
  EXPECT_NEAR(found.value[at], exact, allowed_errors * found.error[at] + rounding) << at;
}

PlainModel random_model(Random& random, bool directed, bool weighted, bool complete) {
  const std::size_t size = 3 + random.below(4);
  PlainModel plain{complete_ties(size)};
  for (std::size_t i = 0; i < size && !complete; ++i) {
    for (std::size_t j = 0; j < size; ++j) {
      const double weight = weighted ? 0.1 + 3 * random.uniform() : 1;
      plain.ties(i, j) = i != j && random.uniform() < 0.55 ? weight : 0;
      if (!directed) plain.ties(j, i) = plain.ties(i, j);
    }
  }
  if (random.below(2) == 0) plain.defectors = {static_cast<Node>(random.below(size))};
  plain.model.values = {0.8 + 0.4 * random.uniform(), 0.3 + 0.3 * random.uniform()};
  for (std::size_t i = 0; i < size; ++i) {
    plain.traits.bias.push_back(plain.model.values.bias() + (i == 0 ? 0.3 : 0));
    plain.traits.norm.push_back(random.below(2) == 0 ? 0 : 0.4 * random.uniform() - 0.2);
    plain.traits.turmoil.push_back(0.7 + random.uniform());
  }
  return plain;
}

TEST(Metropolis, AgreesWithTheTransitionMatrixOnRandomModelsAndEveryTarget) {
  constexpr std::size_t steps = 1200;
  const std::vector temperatures{0.5, 0.9, 2.5};
  Random random;
  for (std::size_t trial = 0; trial < 20; ++trial) {
    const bool directed = (trial & 2) != 0;
    PlainModel plain = random_model(random, directed, (trial & 4) != 0, trial >= 16);
    plain.model.scale = (trial & 1) != 0 ? EnergyScale::total : EnergyScale::local;
    const Ensemble group =
        fixed_group(plain.network(directed), plain.defectors, plain.traits, plain.model);
    // One replica in a batch shares its noise; 5, 10 and 21 fill each width of the kernel.
    const Batches batches(32 * std::array{1, 5, 10, 21, 1}[trial % 5], 3, 32);
    std::vector<std::uint32_t> each_node(plain.size());
    std::iota(each_node.begin(), each_node.end(), 0);
    SCOPED_TRACE(trial);
    testing::on_every_target([&] {
      const auto [tallies, summary] = sample(group, temperatures, batches, steps);
      const Estimates by_node = cooperation_by_part(batches, tallies, each_node, plain.size());
      for (std::size_t t = 0; t < temperatures.size(); ++t) {
        const auto expected = plain.expected(temperatures[t], steps);
        expect_within_errors(summary.cooperation, t, expected.cooperation);
        expect_within_errors(summary.acceptance, t, expected.acceptance);
        expect_within_errors(summary.energy, t, expected.energy);
        for (std::size_t node = 0; node < plain.size(); ++node) {
          expect_within_errors(by_node, t * plain.size() + node, expected.by_node[node]);
        }
      }
    });
  }
}

TEST(Metropolis, GivesTheKnownValuesOfAnIrregularNetwork) {
  PlainModel plain{Matrix<double>(5, 5), {4}};
  for (const auto& [a, b] : {std::pair{0, 1}, {0, 2}, {0, 3}, {1, 2}, {3, 4}}) {
    plain.ties(a, b) = plain.ties(b, a) = 1;
  }
  const std::vector temperatures{0.1, 0.2, 0.5};
  for (const auto& [scale, known] :
       {std::pair{EnergyScale::local, std::array{0.711006, 0.765024, 0.609942}},
        {EnergyScale::total, {0.001894, 0.666937, 0.686097}}}) {
    plain.model.scale = scale;
    const Ensemble group = fixed_group(plain.network(false), plain.defectors, {}, plain.model);
    const auto found = sample(group, temperatures, Batches(8000, 3), 10'000).summary;
    for (std::size_t t = 0; t < known.size(); ++t) {
      EXPECT_NEAR(plain.expected(temperatures[t], 10'000).cooperation, known[t], 5e-7);
      expect_within_errors(found.cooperation, t, known[t]);
    }
  }
}

TEST(Metropolis, CountsMoreNeighboursOrStrangersThanFitInAByte) {
  // Two cliques side by side. If they are equal, neighbours are stored; if not, strangers.
  for (const auto& [second, ties] :
       {std::pair{300U, Group::Ties::counted}, {200, Group::Ties::all_but}}) {
    constexpr Node first = 300;
    network::TieList list{first + second, {}, {}, {}, false};
    for (Node a = 0; a < list.nodes; ++a) {
      for (Node b = a < first ? 0 : first; b < a; ++b) list.ties.push_back({a, b});
    }
    const Ensemble stored = fixed_group(Network(std::move(list)), {});
    ASSERT_EQ(stored.group(0)->ties, ties);
    const double exact =
        (Clique{first}.equilibrium_cooperators(0.6) + Clique{second}.equilibrium_cooperators(0.6)) /
        (first + second);
    testing::on_every_target([&] {
      const auto found = sample(stored, {0.6}, Batches(8 * 17, 1), 20'000).summary;
      expect_within_errors(found.cooperation, 0, exact);
    });
  }
}

TEST(Metropolis, ATemperatureGivesTheSameChainInAnyLaneAndAtAnyWidth) {
  std::vector<double> temperatures(max_lanes);
  for (std::size_t t = 0; t < max_lanes; ++t) temperatures[t] = 0.1 + 0.01 * static_cast<double>(t);
  for (const char* text : {"clique:20", "er:20:17", "er:20:5"}) {
    for (const EnergyScale scale : {EnergyScale::local, EnergyScale::total}) {
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
      const Group group(network::Generator::parse(text, false)->draw(RandomKey()), {3}, {},
                        {{}, scale});
      const auto last_of = [&](std::span<const double> block) {
        const SweepTally tally = finish(SweepRun(group, block, 1, 2000, true, RandomKey()));
        return pack(tally.averages.back(),
                    std::vector(tally.by_node.end() - 20, tally.by_node.end()));
      };
      testing::on_every_target([&] {
        for (const std::size_t count : {17, 33, 64, 65, 100, 128}) {
          const auto block = std::span(temperatures).first(count);
          EXPECT_EQ(last_of(block), last_of(block.last(1))) << text << ", " << count;
        }
      });
    }
  }
}

TEST(Metropolis, GivesTheExactSusceptibility) {
  const std::vector temperatures{0.2, 0.3, 0.6};
  const Ensemble group = fixed_group(Network::clique(20), {0, 1, 2});
  const auto found = sample(group, temperatures, Batches(672, 3), 40'000).summary;
  const SweepSummary exact = solve({20, 3}, temperatures, 40'000);
  for (std::size_t t = 0; t < temperatures.size(); ++t) {
    expect_within_errors(found.susceptibility, t, exact.susceptibility.value[t]);
  }
}

TEST(Metropolis, JudgesBurstsWithinItsErrors) {
  const std::vector grid{0.1, 0.15, 0.2, 0.25, 0.3, 0.33, 0.4};
  const auto verdict = [](std::size_t size, const std::vector<Node>& defectors, const auto& at) {
    const Ensemble group = fixed_group(Network::clique(size), defectors);
    return sample(group, at, Batches(32, at.size()), 2000 * size).summary.verdict;
  };
  EXPECT_EQ(verdict(5, {0}, grid), Verdict::burst);
  EXPECT_EQ(verdict(5, {0, 1}, grid), Verdict::fizzle);
  EXPECT_EQ(verdict(2, {0, 1}, grid), Verdict::fizzle);
  EXPECT_EQ(verdict(7, {0, 1}, grid), Verdict::undecided) << "an exact tie";
  EXPECT_EQ(verdict(5, {0}, std::vector{0.02, 0.03}), Verdict::undecided) << "too cold to tell";
}

TEST(Metropolis, ARestoredRunEndsInTheSameBits) {
  const Group group(Network::clique(50), {3}, {}, {});
  const std::vector temperatures{0.2, 0.4};
  const auto make = [&] { return SweepRun(group, temperatures, 2, 20'000'000, true, RandomKey()); };
  SweepRun run = make();
  std::size_t pauses = 0;
  for (; !run.finished(); ++pauses) {
    run.advance();
    const Bytes saved = pack(run);
    run = make();
    unpack_into(saved, run);
  }
  EXPECT_GT(pauses, 2);
  EXPECT_EQ(pack(run.tally()), pack(finish(make())));
}

TEST(Trace, FollowsTheExactCurvesAtOneTemperatureAndOnARamp) {
  const Group group(Network::clique(5), {0}, {}, {});
  const Batches batches(2048, 1);
  for (const Ramp ramp : {Ramp{0.16, 0.16, 900}, Ramp{0.12, 0.3, 900}}) {
    const TracePlan plan{ramp, 3, 0.8};
    const ExactTraceTally exact = finish(ExactTrace({5, 1}, plan));
    testing::on_every_target([&] {
      Matrix<double> means(batches.count(), 6);
      for (std::size_t batch = 0; batch < batches.count(); ++batch) {
        const TraceTally tally = finish(TraceRun(group, plan, 64, RandomKey().child(batch)));
        for (std::size_t moment = 1; moment <= 3; ++moment) {
          const auto come = [&](double step) { return step <= 300 * static_cast<double>(moment); };
          means(batch, moment - 1) = tally.cooperation[moment];
          means(batch, moment + 2) = std::ranges::count_if(tally.burst_step, come) / 64.0;
        }
      }
      const Estimates found = jackknife(batches, means, Matrix<double>(1, 6));
      for (std::size_t moment = 1; moment <= 3; ++moment) {
        expect_within_errors(found, moment - 1, exact.cooperation[moment]);
        expect_within_errors(found, moment + 2, exact.burst_chance[moment]);
      }
    });
  }
}

TEST(Trace, TimesABurstToTheStep) {
  // A strong norm makes the only member join at the first step.
  const Group group(Network::clique(2), {1}, {.bias = {}, .norm = {5, 0}, .turmoil = {}}, {});
  EXPECT_THAT(finish(TraceRun(group, {{0.1, 0.1, 500}, 1, 1}, 3, RandomKey())).burst_step,
              ::testing::ElementsAre(1, 1, 1));
}

TEST(Ensemble, RedrawsWhatIsRandomAndSharesWhatIsNot) {
  const auto make = [](std::string_view text) {
    const auto generator = network::Generator::parse(text, false);
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
    auto first = std::make_shared<Network>(generator->draw(Ensemble::network_key(RandomKey(), 0)));
    return Ensemble(first, generator, {}, {}, RandomKey());
  };
  EXPECT_NE(make("regular:50:4").group(0)->neighbours, make("regular:50:4").group(1)->neighbours);
  Ensemble karate = make("karate");
  EXPECT_EQ(karate.group(0), karate.group(1));
  karate.place({Placement::Rule::random, 5});
  EXPECT_NE(karate.group(0)->node_of_member, karate.group(1)->node_of_member);
  EXPECT_THAT(place_defectors(karate.network(), {Placement::Rule::degree, 2}, RandomKey()),
              ::testing::ElementsAre(33, 0));
}

TEST(Group, HoldsNodesThatSenseNobodyUnlessTheyHaveANorm) {
  const Network network(network::TieList{4, {}, {{0, 1}, {0, 2}, {1, 0}}, {}, true});
  EXPECT_EQ(held_nodes(network, {}).count, 2);
  EXPECT_DOUBLE_EQ(held_nodes(network, {}).attention, 0.25);
  const Traits norms{.bias = {}, .norm = {0, 0, 0.1, 0}, .turmoil = {}};
  EXPECT_THAT(Group(network, {}, norms, {}).node_of_member, ::testing::ElementsAre(0, 1, 2));
}

}  // namespace
}  // namespace crowdspin::cooperation
