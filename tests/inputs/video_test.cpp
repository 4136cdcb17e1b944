#include "crowdspin/inputs/video.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "crowdspin/core/random.hpp"
#include "support/checks.hpp"
#include "support/text_file.hpp"

namespace crowdspin::inputs {
namespace {

using fieldstudy::Category;
using fieldstudy::Pace;
using Names = std::vector<std::string>;

const std::string plain_header = "clip,group,subject,behavior,start,stop\n";
const std::string tabular_header = "Time,Subject,Behavior,Modifier #1,Status\n";

CodedVideo video_of(const std::string& events, const std::string& subjects = "",
                    const std::string& ethogram = "") {
  const testing::TextFile a(events, "events.csv");
  const testing::TextFile b(subjects, "subjects.csv");
  const testing::TextFile c(ethogram, "ethogram.csv");
  return read_coded_video(
      {{a.path()}, subjects.empty() ? "" : b.path(), ethogram.empty() ? "" : c.path()});
}

/// Each event as "clip subject behaviour start stop".
Names events_of(const CodedVideo& video) {
  Names lines;
  for (const auto& clip : video.recording.clips) {
    for (const auto& person : clip.people) {
      for (const auto& event : person.events) {
        lines.push_back(fmt::format("{} {} {} {} {}", clip.name, person.name,
                                    video.recording.behaviours[event.behaviour],
                                    event.interval.start / 1e6, event.interval.stop / 1e6));
      }
    }
  }
  std::ranges::sort(lines);
  return lines;
}

TEST(Video, EveryKindOfExportGivesTheSameEvents) {
  const Names exports{
      plain_header + "c,,Ann,hit,80.956,82.5\nc,,Bo,hit,3\n",
      ("clip,Time,Subject,Behavior,Modifier,Status\nc,3,Bo,hit,,Point\n"
       "c,80.956,Ann,hit,Hard,State\u00A0start\nc,82.5,Ann,Hit,hard,STOP\n"),
      "clip;subject;Behaviour;start;stop\nc;Ann;hit;80,956;82,5\nc;Bo;HIT;3;NA\n",
      ("\"Header Lines:\";\"4\";\n\"Observation Name\";\"c\";\n\n"
       "Time_Relative_hmsf;Subject;Behavior;Event_Type;\n00:00:03.000;Bo;hit;State point;\n"
       "00:01:20.956;Ann;hit;State start;\n00:01:22.500;Ann;hit;State stop;\n"),
      ("Time_Relative_hmsf,Time_Relative_sf,Observation,Subject,Behavior,Event_Type\n"
       "0.0009,80.956,c,Ann,hit,State start\n0.0009,82.5,c,Ann,hit,State stop\n"
       "0.00003,3,c,Bo,hit,Point\n"),
      "Observation id,c,,,\n,,,,\nvariable,value,,,\nsubject,12,,,\n,,,,\n" + tabular_header +
          "3.000,Bo,hit,,POINT\n80.956,Ann,hit,,START\n82.500,Ann,hit,,STOP\n",
      ("Observation id\tgroup\tSubject\tBehavior\tBehavior type\tTime\nc\t1\tBo\thit\tPOINT\t3\n"
       "c\t1\tAnn\thit\tSTOP\t82.5\nc\t1\tAnn\thit\tSTART\t80.956\n"),
      ("Observation id,Subject,Behavior,Behavior type,Start (s),Stop (s),Duration (s)\n"
       "c,Ann,hit,STATE,80.956,82.500,1.544\nc,Bo,hit,POINT,3.000,3.000,NA\n")};
  for (const std::string& text : exports) {
    const CodedVideo video = video_of(text);
    EXPECT_EQ(events_of(video), (Names{"c Ann hit 80.956 82.5", "c Bo hit 3 3"})) << text;
    EXPECT_EQ(video.unmapped, Names{"hit"});
    EXPECT_FALSE(video.has_sides);
  }
}

TEST(Video, StatesPairUpInAnyOrderOfRows) {
  Names rows{"1,A,s,,START\n",  "2,A,s,,STOP\n", "2,A,s,,START\n",   "2,A,s,,STOP\n",
             "2,A,s,,START\n",  "4,A,s,,STOP\n", "1.5,B,s,,START\n", "3,B,s,,STOP\n",
             "3,A,s,x,START\n", "5,A,s,x,STOP\n"};
  Random random;
  for (int trial = 0; trial < 30; ++trial) {
    random.shuffle(rows);
    std::string text = tabular_header;
    for (const std::string& row : rows) text += row;
    EXPECT_EQ(events_of(video_of(text)),
              (Names{"events A s 1 2", "events A s 2 2", "events A s 2 4", "events A s 3 5",
                     "events B s 1.5 3"}));
  }
}

TEST(Video, FaultsInTimesAreNamedWithTheirLines) {
  EXPECT_REFUSED(video_of(tabular_header + "1,A,s,,START\n2,A,s,,STOP\n3,A,s,,START\n"),
                 "events.csv, line 4: the START of 's' at 3 s has no STOP");
  EXPECT_REFUSED(video_of(tabular_header + "1,A,s,,START\n2,A,s,,START\n3,A,s,,STOP\n"),
                 "line 2: the START");
  EXPECT_REFUSED(video_of(tabular_header + "2,A,s,,START\n1,A,s,,STOP\n"), "line 3: the STOP");
  EXPECT_REFUSED(video_of(tabular_header + "2,A,s,,BEGIN\n"), "is not START, STOP or POINT");
  EXPECT_REFUSED(video_of(plain_header + "c,g,A,violence,5,4\n"),
                 "line 2, column 6 ('stop'): '4' is a stop before its start");
  EXPECT_REFUSED(video_of(plain_header + "c,g,A,violence,1:20,\n"), "minutes or hours");
  EXPECT_REFUSED(video_of(plain_header + "c,g,A,violence,,\n"), "is no time");
  EXPECT_REFUSED(video_of(plain_header + "c,g,A,violence,1e300,\n"), "limit");
  EXPECT_REFUSED(video_of("Subject,Behavior,Behavior type,Start (s),Stop (s)\nA,s,STATE,1,NA\n"),
                 "START without a STOP");
  EXPECT_REFUSED(video_of("clip,subject,behavior,start,stpo\nc,A,s,1,2\n"), "'stpo'");
  EXPECT_REFUSED(video_of(plain_header), "no events");
}

TEST(Video, FaultsInSidesAreNamedWithTheirLines) {
  const std::string two = "c,,A,violence,1,\nc,,B,violence,2,\n";
  EXPECT_REFUSED(video_of(plain_header + "c,x,A,violence,1,\nc,y,A,violence,2,\n"),
                 "events.csv, line 3: 'A' is on two sides");
  EXPECT_REFUSED(video_of(plain_header + two, "subject,side\nA,x\nB,x\nA,y\n"),
                 "subjects.csv, line 4: 'A' is on two sides");
  EXPECT_REFUSED(video_of(plain_header + two, "subject,side\nA,x\n"),
                 "events.csv, line 3: unknown subject 'B'");
  EXPECT_REFUSED(video_of(plain_header + "c,x,A,violence,1,\nc,x,a,violence,2,\n"), "spelled");
  EXPECT_REFUSED(video_of(plain_header + "c,x,Анна,violence,1,\nc,x,анна,violence,2,\n"),
                 "spelled");
  EXPECT_REFUSED(video_of(plain_header + "c,x,Ä,violence,1,\nc,x,ä,violence,2,\n"), "spelled");
  EXPECT_REFUSED(video_of(plain_header + "c,x,,violence,1,\n"), "no subject");
  EXPECT_REFUSED(
      video_of(plain_header + two + "d,,A,violence,1,\n", "subject,side\nA,x\nB,x\nC,x\n"),
      "line 4: 'C' has no events");
}

TEST(Video, TheSubjectsTableAddsPassiveMembersAndMarksBystanders) {
  const CodedVideo video =
      video_of(plain_header + "c,,A,violence,1,\nc,,B,violence,2,\nd,,A,present\nd,,,music,1,2\n",
               "clip,subject,side\nc,A,Reds\nc,B,Bystander\nc,C,reds.\nd,A,Blues\ne,A,x\n");
  const auto& clip = video.recording.clips.at(0);
  EXPECT_EQ(clip.sides, Names{"Reds"});
  ASSERT_EQ(clip.people.size(), 3U);
  EXPECT_FALSE(clip.people[1].side);
  EXPECT_EQ(clip.people[2].side, 0U);
  EXPECT_EQ(video.recording.clips.at(1).sides, Names{"Blues"});
  EXPECT_THAT(video.notes, ::testing::ElementsAre(::testing::HasSubstr("no events: e")));
}

TEST(Video, TheEthogramMapsBehavioursAndModifiers) {
  const std::string ethogram =
      "behavior,modifier,category,pace\nMove,toward,approaching\nMove,away,distancing\n"
      "Charge,,approaching,run\nTouch,,other\nTouch,hard,violence\n";
  const auto meaning = [&](const std::string& behaviour) {
    const CodedVideo video =
        video_of(tabular_header + "1,A," + behaviour + ",POINT\n", "", ethogram);
    const auto event = video.recording.clips[0].people[0].events[0];
    return std::pair(event.category, event.pace);
  };
  EXPECT_EQ(meaning("move,Toward|Energetic"), std::pair(Category::approaching, Pace::energetic));
  EXPECT_EQ(meaning("Move,\"normal,away\""), std::pair(Category::distancing, Pace::walk));
  EXPECT_EQ(meaning("Charge,at B"), std::pair(Category::approaching, Pace::run));
  EXPECT_EQ(meaning("Touch,hard|None").first, Category::violence);
  EXPECT_EQ(meaning("Touch,soft").first, Category::other);
  EXPECT_REFUSED(meaning("Move,toward|hollend"), "line 2: the pace");
  EXPECT_REFUSED(meaning("Move,toward|away"), "disagree");
  EXPECT_EQ(video_of(tabular_header + "1,A,Move,up,POINT\n", "", ethogram).unmapped,
            Names{"Move (up)"});
  EXPECT_REFUSED(video_of(plain_header, "", "behavior,category\nhit,violnce\n"), "'violence'?");
}

/// Episodes and seconds of each behaviour in a public file, with points lasting 1 s.
std::map<std::string, std::pair<std::size_t, double>> budgets_in(const std::string& name) {
  const auto recording = read_coded_video({{testing::data_file(name)}}).recording;
  std::map<std::string, std::pair<std::size_t, double>> totals;
  for (const auto& budget : time_budgets(recording.clips.at(0), fieldstudy::to_time(1))) {
    totals[recording.behaviours[budget.behaviour]].first += budget.episodes;
    totals[recording.behaviours[budget.behaviour]].second += budget.duration / 1e6;
  }
  return totals;
}

TEST(Video, PublicExportsGiveTheirDurations) {
  SKIP_WITHOUT_DATA();
  using ::testing::DoubleNear;
  using ::testing::Pair;
  auto observer = budgets_in("observer/88888HE.converted.csv");
  EXPECT_THAT(observer["Vocal"], Pair(23, DoubleNear(25.001, 5e-4)));
  EXPECT_THAT(observer["ManipulatingObject"], Pair(16, DoubleNear(309.9636, 5e-5)));
  EXPECT_THAT(budgets_in("boris/test_export_aggregated_events_test_full_1.tsv")["s"],
              Pair(10, DoubleNear(92.225, 1e-9)));  // The sum of its duration column.
  EXPECT_THAT(budgets_in("boris/test_export_events_tabular.csv")["s"],
              Pair(4, DoubleNear(4.45 + 6.3 + 6.125 + 7.675, 1e-9)));
}

}  // namespace
}  // namespace crowdspin::inputs
