#include "crowdspin/studies/agreement.hpp"
#include "crowdspin/studies/groups.hpp"
#include "crowdspin/studies/timeline.hpp"
#include "studies/in_memory.hpp"

namespace crowdspin::studies {
namespace {

TEST(Groups, GivesThePapersTest) {
  GroupsSettings settings;
  settings.permutations = 99;
  settings.simulations = 5;
  const auto found = results_of(fieldstudy::GroupTable{fieldstudy::paper_groups(), {}}, settings);
  EXPECT_NEAR(found.number("/groups/welch/t"), 4.796, 5e-4);
  EXPECT_THAT(found.numbers("/groups/welch/mean"),
              ElementsAre(DoubleNear(0.19, 5e-3), DoubleNear(0.49, 5e-3)));
  EXPECT_THAT(found.texts("/groups/welch/outcome"), ElementsAre("burst", "no burst"));
  EXPECT_REFUSED(results_of(fieldstudy::GroupTable(), settings), "Give groups");
}

// Of 8 codes, 3 are 0. One unit in four disagrees, so D_o = 1/4 and D_e = 2 * 3 * 5 / (8 * 7).
TEST(Agreement, GivesAlphaByItsDefinition) {
  fieldstudy::CodeTable table;
  table.coders = {"first", "second"};
  table.codes = Matrix<double>::of_rows(4, {0, 0, 0, 1, 1, 1, 1, 1});
  EXPECT_DOUBLE_EQ(results_of(table, AgreementSettings()).number("/agreement/alpha"),
                   1 - 0.25 / (30.0 / 56));
}

TEST(Timeline, TheLagDecidesOnABurst) {
  using fieldstudy::Category;
  using fieldstudy::to_time;
  const auto fighter = [](const char* name, double start) {
    return fieldstudy::Person{name, {{{to_time(start), to_time(10)}, 0, Category::violence}}, 0};
  };
  fieldstudy::CodedVideo video;
  video.recording = {{"hit"}, {{"clip", {"side"}, {fighter("a", 1), fighter("b", 3)}}}};
  video.has_sides = video.has_categories = true;
  TimelineSettings settings;
  const auto found = results_of(video, settings);
  EXPECT_THAT(found.numbers("/timeline/lag"), ElementsAre(2));
  EXPECT_THAT(found.numbers("/timeline/burst"), ElementsAre(1));
  settings.burst_lag = {1.9, true};
  EXPECT_THAT(results_of(video, settings).numbers("/timeline/burst"), ElementsAre(0));
}

}  // namespace
}  // namespace crowdspin::studies
