#include "crowdspin/fieldstudy/indicators.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "crowdspin/core/random.hpp"

namespace crowdspin::fieldstudy {
namespace {

using enum Category;
using Acts = std::vector<Event>;

Event state(Category category, double start, double stop, Pace pace = Pace::walk) {
  return {{to_time(start), to_time(stop)}, static_cast<std::uint32_t>(category), category, pace};
}

Event punch(double time) { return state(violence, time, time); }

Clip clip_of(const std::vector<Acts>& focal, const std::vector<Acts>& opponents = {},
             const Acts& bystander = {}) {
  Clip clip{"clip", {"focal", "opponents"}, {}};
  for (const Acts& acts : focal) clip.people.push_back({"", acts, 0});
  for (const Acts& acts : opponents) clip.people.push_back({"", acts, 1});
  clip.people.push_back({"", bystander, std::nullopt});
  return clip;
}

Group focal_of(const Clip& clip) { return measure_clip(clip, {}).groups.at(0).group; }

TEST(Indicators, ADyadAgainstALoneOpponent) {
  const Clip clip = clip_of({{state(violence, 10, 14)}, {state(violence, 11, 12)}},
                            {{state(aggressing, 2, 6), state(approaching, 4, 8), punch(10.75)}},
                            {state(aggressing, 0, 20)});
  EXPECT_EQ(measure_clip(clip, {}).groups.size(), 1U);
  const Group group = focal_of(clip);
  EXPECT_EQ(group.size, 2);
  EXPECT_EQ(group.max_fighters, 2);
  EXPECT_EQ(group.lag, 1);
  EXPECT_TRUE(group.burst);
  EXPECT_EQ(group.turmoil, 6.25);  // From 2 to 8 once, and the punch until 11.
  EXPECT_EQ(group.defectors, 0);
}

TEST(Indicators, ALagOfExactlyTheLimitIsABurstAtAnyTime) {
  for (int hundredths = 0; hundredths < 3000; hundredths += 7) {
    const auto bursts_after = [&](double lag) {
      const double start = hundredths / 100.0;
      return focal_of(clip_of({{state(violence, start, 99)}, {punch(start + lag)}})).burst;
    };
    EXPECT_TRUE(bursts_after(2.1));
    EXPECT_FALSE(bursts_after(2.101));
  }
}

TEST(Indicators, PunchesJoinOnlyIfLessThanTwoSecondsApart) {
  EXPECT_EQ(focal_of(clip_of({{punch(1), punch(2.999)}, {punch(2)}})).max_fighters, 2);
  const Group apart = focal_of(clip_of({{punch(1), punch(3)}, {punch(2)}}));
  EXPECT_EQ(apart.max_fighters, 1);
  EXPECT_TRUE(is_missing(apart.lag));
}

TEST(Indicators, NeitherOwnOverlapsNorTakingTurnsAreCollective) {
  const Clip clip = clip_of({{state(violence, 1, 3), punch(2)}, {state(violence, 3, 4)}},
                            {{state(aggressing, 0, 9)}});
  EXPECT_EQ(focal_of(clip).collective, 0);
  EXPECT_EQ(focal_of(clip).turmoil, 1);
}

TEST(Indicators, OnlyTheFirstEpisodeIsJudgedButTheLagStartsAtTheFirstAct) {
  const Acts late{state(violence, 20, 22)};
  const Group group = focal_of(
      clip_of({{punch(1), state(violence, 5, 22)}, {state(violence, 6, 7), late[0]}, late}));
  EXPECT_EQ(group.max_fighters, 2);
  EXPECT_EQ(group.lag, 5);
  EXPECT_FALSE(group.burst);
}

TEST(Indicators, ABurstNeedsHalfOfTheGroup) {
  EXPECT_TRUE(focal_of(clip_of({{punch(1)}, {punch(1)}, {}, {}})).burst);
  EXPECT_FALSE(focal_of(clip_of({{punch(1)}, {punch(1)}, {}, {}, {}})).burst);
}

TEST(Indicators, WithoutViolenceTheWholeClipCounts) {
  const Group group = focal_of(clip_of({{state(aggressing, 0, 4)}, {state(aggressing, 1, 9)}},
                                       {{state(falling, 30, 32)}, {punch(40)}}));
  EXPECT_EQ(group.max_fighters, 0);
  EXPECT_EQ(group.turmoil, 2.5);
  EXPECT_EQ(group.synchrony, 3);
  EXPECT_EQ(group.defectors, 2);
}

TEST(Indicators, EachDefectorHasItsReasons) {
  const Clip clip = clip_of({{punch(10), state(deescalating, 11, 12)},
                             {punch(10), state(blocked, 0, 3), state(blocked, 4, 7)},
                             {state(blocked, 0, 3), state(falling, 3, 5), punch(30)},
                             {state(blocked, 6, 20), punch(40)},
                             {state(deescalating, 9, 9)}});
  const auto defectors = measure_clip(clip, {}).groups.at(0).defectors;
  ASSERT_EQ(defectors.size(), 2U);
  EXPECT_EQ(defectors[0].person, 2U);
  EXPECT_EQ(defectors[0].reason(), "blocked or down");
  EXPECT_EQ(defectors[1].reason(), "de-escalated; never violent");
}

bool covers(const Event& event, int second) {
  return event.interval.start <= to_time(second) && to_time(second) < event.interval.stop;
}

bool in_step(const Acts& one, const Acts& other, int second) {
  for (const Event& a : one) {
    for (const Event& b : other) {
      if (!covers(a, second) || !covers(b, second) || a.category != b.category) continue;
      if (a.category == aggressing || (a.category == approaching && a.pace == b.pace)) return true;
      if (a.category == distancing && a.pace == Pace::walk && b.pace == Pace::walk) return true;
    }
  }
  return false;
}

TEST(Indicators, IntegralsMatchACountForEachSecondOnRandomClips) {
  Random random;
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<Acts> people(4);
    for (int event = 0; event < 40; ++event) {
      const double start = random.below(30);
      const double stop = start + 1 + random.below(8);
      const auto category = static_cast<Category>(1 + random.below(4));
      const auto pace = static_cast<Pace>(random.below(3));
      people[event % 4].push_back(state(category, start, stop, pace));
    }
    double pairs = 0;
    double turmoil = 0;
    for (int second = 0; second < 25; ++second) {
      for (std::size_t a = 0; a < 4; ++a) {
        turmoil += std::ranges::any_of(people[a], [&](const Event& event) {
          return covers(event, second) && event.category != distancing;
        });
        for (std::size_t b = 0; b < a; ++b) pairs += in_step(people[a], people[b], second);
      }
    }
    std::vector<Acts> focal = people;
    focal[0].push_back(punch(25));
    const Group group = focal_of(clip_of(focal, people));
    EXPECT_EQ(group.synchrony, pairs / 6);
    EXPECT_EQ(group.turmoil, turmoil);
  }
}

TEST(TimeBudgets, CountOverlapsOnceAndDoNotJoinPunches) {
  const Clip clip = clip_of({{punch(1), punch(1.25), punch(3), state(present, 0, 9)}});
  const auto budgets = time_budgets(clip, to_time(0.5));
  ASSERT_EQ(budgets.size(), 1U);
  EXPECT_EQ(budgets[0].events, 3U);
  EXPECT_EQ(budgets[0].episodes, 2U);
  EXPECT_EQ(budgets[0].duration, to_time(1.25));
}

}  // namespace
}  // namespace crowdspin::fieldstudy
