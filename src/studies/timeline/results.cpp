#include "studies/timeline/results.hpp"

#include "crowdspin/core/text.hpp"
#include "studies/common/field.hpp"

namespace crowdspin::studies {
namespace {

using fieldstudy::Clip;
using fieldstudy::to_seconds;
using TimelineParts = std::vector<TimelineTables>;

constexpr std::size_t rows_in_summary = 12;

/// Moves one table out of all parts.
template <class Row>
std::vector<Row> take_table(TimelineParts& parts, std::vector<Row> TimelineTables::*table) {
  std::vector<Row> rows = joined(parts, table);
  for (TimelineTables& part : parts) part.*table = std::vector<Row>();
  return rows;
}

/// Curves one after another; curve i has the steps from offset[i] up to offset[i + 1].
void put_curves(Job& job, const std::string& kind, TimelineParts& parts,
                TimelineTables::Curves TimelineTables::*field) {
  std::vector<std::size_t> offsets{0};
  std::vector<fieldstudy::Step> steps;
  for (TimelineTables& part : parts) {
    const TimelineTables::Curves curves = std::move(part.*field);
    for (const std::uint32_t length : curves.lengths) offsets.push_back(offsets.back() + length);
    append(steps, curves.steps);
  }
  job.put("/curves/" + kind + "/offset", offsets);
  Columns(job, "/curves/" + kind, steps)
      .numbers("time", [](const fieldstudy::Step& step) { return to_seconds(step.time); })
      .numbers("level", &fieldstudy::Step::level);
}

void put_clips_and_sides(Job& job, const std::vector<Clip>& clips, TimelineParts& parts) {
  using fieldstudy::Interval;
  using Side = TimelineTables::Side;
  Columns(job, "/clips", clips).texts("name", &Clip::name);
  Columns(job, "/clips", take_table(parts, &TimelineTables::spans))
      .numbers("start", [](const Interval& span) { return to_seconds(span.start); })
      .numbers("end", [](const Interval& span) { return to_seconds(span.stop); });
  Columns(job, "/sides", take_table(parts, &TimelineTables::sides))
      .texts("name", [&](const Side& row) { return clips[row.clip].sides[row.side]; })
      .numbers("clip", &Side::clip)
      .numbers("size", &Side::size);
  put_curves(job, "violence", parts, &TimelineTables::violence);
  put_curves(job, "provocation", parts, &TimelineTables::provocation);
  put_curves(job, "synchrony", parts, &TimelineTables::synchrony);
  put_curves(job, "deescalation", parts, &TimelineTables::deescalation);
}

/// Returns the number of sides in all clips.
std::size_t put_moments_and_defectors(Job& job, const std::vector<Clip>& clips,
                                      TimelineParts& parts) {
  using Moments = TimelineTables::Moments;
  using Defection = TimelineTables::Defection;
  std::vector<std::size_t> sides_before{0};
  for (const Clip& clip : clips) sides_before.push_back(sides_before.back() + clip.sides.size());
  Columns(job, "/timeline", take_table(parts, &TimelineTables::moments))
      .numbers("side", [&](const Moments& row) { return sides_before[row.clip] + row.side; })
      .numbers("first_violence", &Moments::first_violence)
      .numbers("judged_at", &Moments::judged_at);
  Columns(job, "/defectors", take_table(parts, &TimelineTables::defections))
      .texts("clip", [&](const Defection& row) { return clips[row.clip].name; })
      .texts("group", [&](const Defection& row) { return clips[row.clip].sides[row.side]; })
      .texts("subject",
             [&](const Defection& row) { return clips[row.clip].people[row.defector.person].name; })
      .texts("reason", [](const Defection& row) { return row.defector.reason(); });
  return sides_before.back();
}

void say_groups(Job& job, const std::vector<fieldstudy::Group>& groups, std::size_t sides) {
  job.say("{} among {}; {} left out.",
          count_of(std::ranges::count(groups, true, &fieldstudy::Group::burst), "burst"),
          count_of(groups.size(), "group"),
          count_of(sides - groups.size(), "side of one member", "sides of one member"));
  job.say("    n  N_C  N_D     lag  burst   turmoil  synchrony  group");
  for (const auto& group : std::span(groups).first(std::min(groups.size(), rows_in_summary))) {
    job.say("{:5} {:4} {:4} {:>7}  {:5} {:9.2f} {:10.2f}  {} in {}", group.size, group.max_fighters,
            group.defectors, is_missing(group.lag) ? "-" : fmt::format("{:.3f}", group.lag),
            group.burst ? "yes" : "no", group.turmoil, group.synchrony, quote(group.name),
            quote(group.clip));
  }
  if (groups.size() > rows_in_summary)
    job.say("  and {} more", with_commas(groups.size() - rows_in_summary));
}

void put_budgets(Job& job, const fieldstudy::Recording& recording, TimelineParts& parts) {
  using Line = TimelineTables::Budget;
  const std::vector<Line> lines = take_table(parts, &TimelineTables::budgets);
  std::vector<Line> totals(recording.behaviours.size());
  for (const Line& line : lines) {
    fieldstudy::Budget& total = totals[line.spent.behaviour].spent;
    total.behaviour = line.spent.behaviour;
    total.events += line.spent.events;
    total.episodes += line.spent.episodes;
    total.duration += line.spent.duration;
  }
  const auto behaviour = [&](const Line& line) {
    return recording.behaviours[line.spent.behaviour];
  };
  const auto seconds = [](const Line& line) { return to_seconds(line.spent.duration); };
  std::erase_if(totals, [](const Line& total) { return total.spent.events == 0; });
  std::ranges::stable_sort(totals, std::greater(), seconds);
  const auto put = [&](const std::string& path, const std::vector<Line>& rows) {
    return Columns(job, path, rows)
        .texts("behavior", behaviour)
        .numbers("events", [](const Line& line) { return line.spent.events; })
        .numbers("episodes", [](const Line& line) { return line.spent.episodes; })
        .numbers("seconds", seconds);
  };
  put("/budget", totals);
  put("/budget/by_subject", lines)
      .texts("clip", [&](const Line& line) { return recording.clips[line.clip].name; })
      .texts("subject", [&](const Line& line) {
        return recording.clips[line.clip].people[line.spent.person].name;
      });
  job.say("Time budgets:\n episodes     seconds  behaviour");
  for (const Line& total : std::span(totals).first(std::min(totals.size(), rows_in_summary))) {
    job.say("{:9} {:11.4f}  {}", total.spent.episodes, seconds(total), quote(behaviour(total)));
  }
  if (totals.size() > rows_in_summary)
    job.say("  and {} more", with_commas(totals.size() - rows_in_summary));
}

}  // namespace

void put_timeline(Job& job, const fieldstudy::CodedVideo& video, TimelineParts parts) {
  const auto& clips = video.recording.clips;
  job.put("/timeline/unmapped", video.unmapped);
  put_clips_and_sides(job, clips, parts);
  const std::size_t sides = put_moments_and_defectors(job, clips, parts);
  const auto groups = take_table(parts, &TimelineTables::groups);
  put_group_table(job, "/timeline", groups);
  if (groups.empty()) {
    const char* reason = !video.has_sides ? "Nobody has a side: give a --subjects table."
                         : !video.has_categories
                             ? "No behaviour has a category: give an --ethogram."
                             : "No side has two members.";
    job.put("/timeline/reason", reason);
    job.say("No groups. {}", reason);
  } else {
    say_groups(job, groups, sides);
  }
  put_budgets(job, video.recording, parts);
}

}  // namespace crowdspin::studies
