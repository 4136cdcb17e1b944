#include "commands/field/timeline_output.hpp"

#include "commands/field/columns.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::commands {
namespace {

using observation::Clip;
using observation::ClipIndicators;
using observation::to_seconds;

constexpr std::size_t rows_in_summary = 12;

/// Curves one after another; curve i has the steps from offset[i] up to offset[i + 1].
template <class Owner, class Field>
void put_curves(Job& job, const std::string& kind, const std::vector<Owner>& owners, Field field,
                std::string_view unit) {
  std::vector<std::size_t> offsets{0};
  std::vector<double> times;
  std::vector<std::int64_t> levels;
  for (const Owner& owner : owners) {
    for (const auto& [time, level] : std::invoke(field, owner)) {
      times.push_back(to_seconds(time));
      levels.push_back(level);
    }
    offsets.push_back(times.size());
  }
  job.put("/curves/" + kind + "/offset", offsets, "1");
  job.put("/curves/" + kind + "/time", times, "s");
  job.put("/curves/" + kind + "/level", levels, unit);
}

void put_clips_and_sides(Job& job, const std::vector<Clip>& clips,
                         const std::vector<ClipIndicators>& measured) {
  using observation::Side;
  Columns(job, "/clips", clips).texts("name", &Clip::name);
  Columns(job, "/clips", measured)
      .numbers(
          "start", [](const ClipIndicators& clip) { return to_seconds(clip.start); }, "s")
      .numbers(
          "end", [](const ClipIndicators& clip) { return to_seconds(clip.end); }, "s");
  struct Label {
    std::string_view name;
    std::size_t clip;
  };
  std::vector<Label> labels;
  std::vector<const Side*> sides;
  for (std::size_t clip = 0; clip < clips.size(); ++clip) {
    for (const std::string& name : clips[clip].sides) labels.push_back({name, clip});
    for (const Side& side : measured[clip].sides) sides.push_back(&side);
  }
  Columns(job, "/sides", labels).texts("name", &Label::name).numbers("clip", &Label::clip, "index");
  Columns(job, "/sides", sides).numbers("size", &Side::size, "members");
  put_curves(job, "violence", sides, &Side::violence, "members");
  put_curves(job, "provocation", sides, &Side::provocation, "members");
  put_curves(job, "synchrony", sides, &Side::synchrony, "pairs");
  put_curves(job, "deescalation", measured, &ClipIndicators::deescalation, "people");
}

std::vector<observation::Group> put_focal_groups(Job& job, const std::vector<Clip>& clips,
                                                 const std::vector<ClipIndicators>& measured) {
  struct Moments {
    std::size_t side;
    double first_violence, judged_at;
  };
  struct Defection {
    std::string_view clip, group, subject, reason;
  };
  std::vector<observation::Group> groups;
  std::vector<Moments> moments;
  std::vector<Defection> defections;
  std::size_t sides_before = 0;
  for (std::size_t clip = 0; clip < clips.size(); ++clip) {
    for (const observation::FocalGroup& focal : measured[clip].groups) {
      groups.push_back(focal.group);
      moments.push_back({sides_before + focal.side,
                         focal.first_violence ? to_seconds(*focal.first_violence) : missing,
                         to_seconds(focal.judged_at)});
      for (const auto& [person, reason] : focal.defectors) {
        defections.push_back(
            {focal.group.clip, focal.group.name, clips[clip].people[person].name, reason});
      }
    }
    sides_before += clips[clip].sides.size();
  }
  put_group_table(job, "/timeline", groups);
  Columns(job, "/timeline", moments)
      .numbers("side", &Moments::side, "index")
      .numbers("first_violence", &Moments::first_violence, "s")
      .numbers("judged_at", &Moments::judged_at, "s");
  Columns(job, "/defectors", defections)
      .texts("clip", &Defection::clip)
      .texts("group", &Defection::group)
      .texts("subject", &Defection::subject)
      .texts("reason", &Defection::reason);
  return groups;
}

void say_groups(Job& job, const std::vector<observation::Group>& groups, std::size_t sides) {
  job.say("{} among {}; {} left out.",
          count_of(std::ranges::count(groups, true, &observation::Group::burst), "burst"),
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

void put_budgets(Job& job, const observation::Recording& recording,
                 const std::vector<ClipIndicators>& measured) {
  struct Line {
    std::string_view clip, subject, behaviour;
    std::size_t events = 0, episodes = 0;
    observation::Time duration = 0;

    [[nodiscard]] double seconds() const { return to_seconds(duration); }
  };
  std::vector<Line> lines;
  std::vector<Line> totals(recording.behaviours.size());
  for (std::size_t index = 0; index < measured.size(); ++index) {
    const Clip& clip = recording.clips[index];
    for (const auto& [person, behaviour, events, episodes, duration] : measured[index].budgets) {
      Line& total = totals[behaviour];
      total = {{},
               {},
               recording.behaviours[behaviour],
               total.events + events,
               total.episodes + episodes,
               total.duration + duration};
      lines.push_back(
          {clip.name, clip.people[person].name, total.behaviour, events, episodes, duration});
    }
  }
  std::erase_if(totals, [](const Line& total) { return total.events == 0; });
  std::ranges::stable_sort(totals, std::greater(), &Line::duration);
  const auto put = [&](const std::string& path, const std::vector<Line>& rows) {
    return Columns(job, path, rows)
        .texts("behavior", &Line::behaviour)
        .numbers("events", &Line::events)
        .numbers("episodes", &Line::episodes)
        .numbers("seconds", &Line::seconds, "s");
  };
  put("/budget", totals);
  put("/budget/by_subject", lines).texts("clip", &Line::clip).texts("subject", &Line::subject);
  job.say("Time budgets:\n episodes     seconds  behaviour");
  for (const Line& total : std::span(totals).first(std::min(totals.size(), rows_in_summary))) {
    job.say("{:9} {:11.4f}  {}", total.episodes, total.seconds(), quote(total.behaviour));
  }
  if (totals.size() > rows_in_summary)
    job.say("  and {} more", with_commas(totals.size() - rows_in_summary));
}

}  // namespace

void put_timeline(Job& job, const inputs::CodedVideo& video,
                  const std::vector<ClipIndicators>& measured) {
  const auto& clips = video.recording.clips;
  job.put("/timeline/unmapped", video.unmapped, "text");
  put_clips_and_sides(job, clips, measured);
  const auto groups = put_focal_groups(job, clips, measured);
  if (groups.empty()) {
    const char* reason = !video.has_sides ? "Nobody has a side: give a --subjects table."
                         : !video.has_categories
                             ? "No behaviour has a category: give an --ethogram."
                             : "No side has two members.";
    job.put("/timeline/reason", reason, "text");
    job.say("No groups. {}", reason);
  } else {
    std::size_t sides = 0;
    for (const Clip& clip : clips) sides += clip.sides.size();
    say_groups(job, groups, sides);
  }
  put_budgets(job, video.recording, measured);
}

}  // namespace crowdspin::commands
