#include "commands/inputs.hpp"
#include "commands/table_options.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/inputs/groups.hpp"

namespace crowdspin::commands {

void CodesInput::declare(settings::Set& set) {
  set.add("input", input, "A table with a row for each unit and a column for each coder")
      .required()
      .names_files();
  set.add("columns", request.columns, "The coders; by default all but the units' names")
      .shown_as("COLUMN,...")
      .comma_separated();
  set.add("levels", request.levels, "Ordinal codes that are words, from lowest to highest")
      .comma_separated();
  declare_table_options(set, format);
}

CodesInput::Data CodesInput::read(const Reading& reading, const studies::AgreementSettings& study) {
  if (study.scale != fieldstudy::Scale::ordinal) {
    reading.given.refuse({"levels"}, "without --scale ordinal");
  }
  request.scale = study.scale;
  format.frames = &reading.lent.frames;
  return reading.ranks.once([&] { return inputs::read_codes(input, request, format); });
}

void GroupsInput::declare(settings::Set& set) {
  set.add("input", input,
          "Tables of groups or results of timeline; by default the paper's 59 groups")
      .names_files();
  declare_table_options(set, format);
}

GroupsInput::Data GroupsInput::read(const Reading& reading,
                                    const studies::StudySettings& /*study*/) {
  if (input.empty()) {
    refuse_table_options(reading.given, "without --input");
    return {fieldstudy::paper_groups(), {}};
  }
  format.frames = &reading.lent.frames;
  return reading.ranks.once([&] { return inputs::read_groups(input, format); });
}

void VideoInput::declare(settings::Set& set) {
  set.add("input", files.exports, "Observer XT event logs, BORIS exports, or the plain format")
      .required()
      .names_files();
  set.add("subjects", files.subjects, "A table of subject and side, and optionally clip")
      .names_files();
  set.add("ethogram", files.ethogram,
          "A table of behavior and category, and optionally modifier and pace")
      .names_files();
  set.add("tables-encoding", tables_encoding,
          "The encoding of those two tables; by default --encoding, unless that is UTF-16")
      .shown_as("NAME");
  declare_table_options(set, files.export_format);
}

VideoInput::Data VideoInput::read(const Reading& reading, const studies::StudySettings& /*study*/) {
  if (files.subjects.empty() && files.ethogram.empty()) {
    reading.given.refuse({"tables-encoding"}, "without --subjects or --ethogram");
  }
  // Observer exports UTF-16, but the two tables are typed in a spreadsheet.
  const std::string& encoding = files.export_format.encoding;
  const bool is_utf16 =
      lower_case(encoding).starts_with("utf-16") || lower_case(encoding).starts_with("utf16");
  files.tables_format.encoding = tables_encoding.value_or(is_utf16 ? "" : encoding);
  files.export_format.frames = files.tables_format.frames = &reading.lent.frames;
  return reading.ranks.once([&] { return inputs::read_coded_video(files); });
}

}  // namespace crowdspin::commands
