#include "commands/inputs.hpp"
#include "commands/table_options.hpp"

namespace crowdspin::commands {

void SeriesInput::declare(settings::Set& set) {
  inputs::SeriesRequest& r = request;
  set.section("Series");
  settings::Setting& input =
      set.add("input", r.files, "A table, one file for each channel, or FILE.h5:/path")
          .shown_as("FILE")
          .names_files();
  if (is_required) input.required();
  set.add("time-column", r.time_column,
          "The column of times, DATE,TIME for two, or none; found by default")
      .comma_separated()
      .shown_as("COLUMN,...");
  set.add("channel-column", r.channel_column,
          "The column that names the channel in a long table or an event log; with several, an "
          "event counts once in each distinct channel")
      .comma_separated()
      .shown_as("COLUMN,...");
  set.add("value-column", r.value_column,
          "The column of values in a long table or in each file; none counts rows as events")
      .shown_as("COLUMN");
  set.add("columns", r.columns, "The channels to keep, by name or number; 2:5 is a range")
      .comma_separated()
      .shown_as("COLUMN,...");
  set.add("top", r.top, "Keep only this many channels, those with the largest totals").at_least(1);
  set.add("channel-map", r.channel_map,
          "A table of id and channel; the ids of a channel are added up")
      .shown_as("FILE")
      .names_files();
  set.add("names", r.names, "A file with the channels' names, one on each line")
      .shown_as("FILE")
      .names_files();
  set.add("transpose", r.transpose, "The table has a row for each channel");
  set.add("rate", r.rate, "The sampling rate of input without times, in Hz if it has no unit")
      .above(0)
      .shown_as("RATE");
  set.add("bin-width", r.bin_width,
          "Count events, or add up values, in bins of this length; 1min for an event log")
      .above(0);
  set.add("bin-mean", r.bin_mean, "Average the values in a bin instead of adding them up");
  set.add("absent-as-zero", r.absent_as_zero,
          "A time without a row is 0 instead of missing, as in counts that omit zeros");
  set.add("from", r.from, "The first time to keep, or sample number if there are no times")
      .shown_as("TIME");
  set.add("to", r.to, "The last time to keep; a date or a year alone includes all of it")
      .shown_as("TIME");
  set.add("time-unit", r.time_unit,
          {{"auto", std::nullopt},
           {"ms", 1e-3},
           {"s", 1},
           {"min", 60},
           {"h", 3600},
           {"d", 86'400},
           {"w", 604'800},
           {"y", 31'557'600},
           {"samples", 0}},
          "The unit of times that are plain numbers");
  set.add("date-order", r.format.date_order,
          {{"auto", table::DateOrder::detect},
           {"day-first", table::DateOrder::day_first},
           {"month-first", table::DateOrder::month_first}},
          "How dates such as 05/06/2011 are read");
  declare_table_options(set, r.format);
}

void CovariatesInput::declare(settings::Set& set) {
  set.add("covariates", request.covariates,
          "Columns or channels, such as the weather, that may account for the others")
      .comma_separated()
      .shown_as("COLUMN,...");
  set.add("segment-column", request.segment_column,
          "The column that labels trials or sessions, which are pooled and never joined")
      .shown_as("COLUMN");
  SeriesInput::declare(set);
}

void RhythmsInput::declare(settings::Set& set) {
  set.add("condition-column", request.condition_column,
          "The column whose two values label the conditions to compare")
      .shown_as("COLUMN");
  set.add("split", request.split,
          "Compare the record before this time with the rest; a sample number without times")
      .shown_as("TIME");
  CovariatesInput::declare(set);
}

Series SeriesInput::read(const Reading& reading, const studies::StudySettings& /*study*/) {
  request.format.frames = &reading.lent.frames;
  inputs::SeriesInput input = reading.ranks.once([&] { return inputs::read_series(request); });
  for (const std::string& line : inputs::describe(input)) reading.observer.say(line);
  for (const std::string& note : input.notes) reading.observer.note(note);
  return std::move(input.series);
}

}  // namespace crowdspin::commands
