#include "commands/command.hpp"
#include "commands/field/common.hpp"
#include "commands/field/timeline_output.hpp"
#include "commands/table_options.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::commands {
namespace {

class TimelineCommand : public Command {
 public:
  void declare(options::Set& set) override {
    const fieldstudy::TimeLimits defaults;
    const auto limit = [&](const char* name, Duration& target, double seconds,
                           const char* help) -> options::Option& {
      return set.add(name, target, help).fallback(fmt::format("{}s", seconds)).within(0, 1e6);
    };
    set.add("input", files_.exports, "Observer XT event logs, BORIS exports, or the plain format")
        .shown_as("FILE")
        .required()
        .names_files();
    set.add("subjects", files_.subjects, "A table of subject and side, and optionally clip")
        .shown_as("FILE")
        .names_files();
    set.add("ethogram", files_.ethogram,
            "A table of behavior and category, and optionally modifier and pace")
        .shown_as("FILE")
        .names_files();
    set.add("tables-encoding", tables_encoding_,
            "The encoding of those two tables; by default --encoding, unless that is UTF-16")
        .shown_as("NAME");
    limit("point-duration", point_duration_, defaults.point_duration,
          "How long a point event lasts")
        .at_least(0.001);
    limit("join-gap", join_gap_, defaults.join_gap,
          "One member's violent point events that are less far apart become one state");
    declare_burst_lag(set, burst_lag_);
    limit("blocked-time", blocked_time_, defaults.blocked_time,
          "A member who is blocked or down this long at a stretch is a defector");
    declare_table_options(set, format_);
  }

  void run(Job& job) override {
    choose_formats(job);
    inputs::CodedVideo video = job.read_once([&] { return inputs::read_coded_video(files_); });
    describe(job, video);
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
    const fieldstudy::TimeLimits limits{point_duration_.value, join_gap_.value, burst_lag_.value,
                                        blocked_time_.value};
    auto outcome = job.run(stage, [&](Task& task) {
      TimelineTables tables;
      const std::size_t first = task.index() * clips_in_task;
      for (std::size_t clip = first; clip < std::min(first + clips_in_task, clips.size()); ++clip) {
        tables.add(clip, measure_clip(clips[clip], limits));
      }
      return tables;
    });
    put_timeline(job, video, std::move(outcome.rows));
  }

 private:
  /// Observer exports UTF-16, but the two tables are typed in a spreadsheet.
  void choose_formats(const Job& job) {
    if (files_.subjects.empty() && files_.ethogram.empty()) {
      job.options().refuse({"tables-encoding"}, "without --subjects or --ethogram");
    }
    files_.export_format = format_;
    const std::string& encoding = files_.export_format.encoding;
    const bool is_utf16 =
        lower_case(encoding).starts_with("utf-16") || lower_case(encoding).starts_with("utf16");
    files_.tables_format.encoding = tables_encoding_.value_or(is_utf16 ? "" : encoding);
  }

  static void forget_sides(std::vector<fieldstudy::Clip>& clips) {
    for (fieldstudy::Clip& clip : clips) {
      clip.sides.clear();
      for (fieldstudy::Person& person : clip.people) person.side.reset();
    }
  }

  static void describe(Job& job, const inputs::CodedVideo& video) {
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

  inputs::VideoFiles files_;
  std::optional<std::string> tables_encoding_;
  Duration point_duration_, join_gap_, burst_lag_, blocked_time_;
  table::Format format_;
};

const Registration<TimelineCommand> timeline_command(
    {.name = "timeline", .summary = "Bursts, turmoil, synchrony and defectors from coded video"});

}  // namespace
}  // namespace crowdspin::commands
