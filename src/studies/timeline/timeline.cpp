#include "crowdspin/studies/timeline.hpp"

#include "crowdspin/core/text.hpp"
#include "studies/common/field.hpp"
#include "studies/timeline/results.hpp"

namespace crowdspin::studies {
namespace {

void forget_sides(std::vector<fieldstudy::Clip>& clips) {
  for (fieldstudy::Clip& clip : clips) {
    clip.sides.clear();
    for (fieldstudy::Person& person : clip.people) person.side.reset();
  }
}

void describe_video(Job& job, const fieldstudy::CodedVideo& video) {
  mark_if_synthetic(job, video.synthetic);
  for (const std::string& note : video.notes) job.note("{}", note);
  std::size_t people = 0;
  std::vector<std::string> crowded;
  for (const auto& clip : video.recording.clips) {
    people += clip.people.size();
    if (clip.sides.size() <= 2) continue;
    crowded.push_back(fmt::format("{} ({})", clip.name, list_names(clip.sides, 5)));
  }
  job.say("{} by {} in {} ({})", count_of(video.events, "event"), count_of(people, "subject"),
          count_of(video.recording.clips.size(), "clip"), list_names(video.layouts));
  if (!crowded.empty()) {
    job.say("More than two sides, each an opponent of the others: {}", list_names(crowded, 5));
  }
  if (!video.unmapped.empty()) {
    job.say("Unmapped, and so in no indicator: {}. An --ethogram gives them categories.",
            list_names(video.unmapped, 50));
  }
}

}  // namespace

void TimelineSettings::declare(settings::Set& set) {
  set.add("point-duration", point_duration, "How long a point event lasts").within(0.001, 1e6);
  set.add("join-gap", join_gap,
          "One member's violent point events that are less far apart become one state")
      .within(0, 1e6);
  declare_burst_lag(set, burst_lag);
  set.add("blocked-time", blocked_time,
          "A member who is blocked or down this long at a stretch is a defector")
      .within(0, 1e6);
}

tasks::Results run(fieldstudy::CodedVideo video, const TimelineSettings& settings,
                   tasks::Executor& executor) {
  Job job(settings, executor, timeline_datasets());
  describe_video(job, video);
  auto& clips = video.recording.clips;
  // Without categories, every member would pass for a defector who was never violent.
  if (!video.has_categories) forget_sides(clips);

  const std::size_t clips_in_task = 1 + clips.size() / 256;
  const std::size_t tasks = (clips.size() + clips_in_task - 1) / clips_in_task;
  const double events = static_cast<double>(video.events) / static_cast<double>(tasks);
  const Stage stage{.name = "indicators",
                    .tasks = tasks,
                    .task_seconds = 4e-7 * events,
                    .task_bytes = 100 * events,
                    .row_bytes = 50 * events};
  double people = 0;
  for (const fieldstudy::Clip& clip : clips) people += clip.people.size();
  job.plan({stage}, 150.0 * video.events + 650 * people, 50.0 * video.events + 130 * people,
           "Give fewer clips at once.");
  const fieldstudy::TimeLimits limits{settings.point_duration.value, settings.join_gap.value,
                                      settings.burst_lag.value, settings.blocked_time.value};
  auto outcome = job.run(stage, [&](Task& task) {
    TimelineTables tables;
    const std::size_t first = task.index() * clips_in_task;
    for (std::size_t clip = first; clip < std::min(first + clips_in_task, clips.size()); ++clip) {
      tables.add(clip, measure_clip(clips[clip], limits));
    }
    return tables;
  });
  put_timeline(job, video, std::move(outcome.rows));
  return job.finish();
}

}  // namespace crowdspin::studies
