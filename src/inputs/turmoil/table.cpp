#include <algorithm>
#include <cmath>
#include <map>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/store/reader.hpp"
#include "crowdspin/table/time_column.hpp"
#include "inputs/turmoil/sources.hpp"

namespace crowdspin::inputs {
namespace {

struct TurmoilColumns {
  std::optional<std::size_t> clip;
  std::optional<std::size_t> group;
  std::optional<std::size_t> step;
  std::optional<std::size_t> time;  ///< The step, if there is one.
  std::size_t level = 0;
};

TurmoilColumns find_turmoil_columns(const table::Reader& reader, const TurmoilRequest& request) {
  TurmoilColumns columns{
      reader.find("clip"), reader.find("group"), reader.find_any({"step", "steps"}), {}};
  const table::Layout& layout = reader.layout();
  auto level = request.column.empty() ? reader.find_any({"turmoil", "temperature"})
                                      : reader.column(request.column, "--turmoil-column");
  // A capital T is the temperature, and a small one the time.
  const auto capital = std::ranges::find(layout.names, "T");
  if (!level && capital != layout.names.end()) level = capital - layout.names.begin();

  std::vector<std::size_t> others;
  columns.time = columns.step;
  for (std::size_t column = 0; column < reader.columns(); ++column) {
    const std::array known{columns.clip, columns.group, columns.step, level};
    const bool numbers_rows =
        layout.has_header && layout.names[column].empty() && column == 0 && reader.columns() > 2;
    if (std::ranges::count(known, column) > 0 || numbers_rows) continue;
    const bool is_time =
        table::is_time_name(layout.names[column]) || layout.kinds[column] == table::Kind::date ||
        layout.kinds[column] == table::Kind::clock || (column == 0 && reader.columns() == 2);
    if (is_time && !columns.time) {
      columns.time = column;
    } else {
      others.push_back(column);
    }
  }
  if (!level && others.size() != 1) {
    throw InputError("{}: give --turmoil-column, or call one column 'turmoil'", reader.path());
  }
  columns.level = level ? *level : others[0];
  return columns;
}

std::map<FocalName, cooperation::ObservedTurmoil> read_courses(table::Reader& reader,
                                                               const TurmoilColumns& columns) {
  std::optional<table::TimeColumn> dates;
  if (columns.time && reader.layout().kinds[*columns.time] != table::Kind::number) {
    dates.emplace(reader, *columns.time, std::nullopt, std::nullopt);
  }
  const auto time_of_row = [&] {
    if (!dates) return reader.number(*columns.time);
    const auto time = dates->read();
    return time ? static_cast<double>(*time) / 1e6 : NAN;
  };
  const auto name = [&](std::optional<std::size_t> column) {
    return std::string(column ? reader.cell(*column) : "");
  };
  std::map<FocalName, cooperation::ObservedTurmoil> courses;
  while (reader.next()) {
    auto& [times, levels, in_steps] = courses[{name(columns.clip), name(columns.group)}];
    in_steps = columns.step.has_value();
    const double time = columns.time ? time_of_row() : static_cast<double>(times.size());
    if (!(std::abs(time) <= 1e15) || (!times.empty() && time <= times.back())) {
      reader.reject(*columns.time, "must be a time after that of the row before");
    }
    if (in_steps && time != std::round(time)) reader.reject(*columns.time, "is no whole step");
    times.push_back(time);
    levels.push_back(reader.number(columns.level));
    if (!(levels.back() >= 0 && levels.back() <= 1e9)) {
      reader.reject(columns.level, "must be a turmoil from 0 to 1e9: mend or remove the row");
    }
  }
  return courses;
}

TurmoilInput read_turmoil_table(const TurmoilRequest& request, const table::Format& format) {
  table::Reader reader(request.path, format);
  const TurmoilColumns columns = find_turmoil_columns(reader, request);
  auto courses = read_courses(reader, columns);
  if (courses.empty()) return {};
  std::vector<FocalName> names;
  names.reserve(courses.size());
  for (const auto& course : courses) names.push_back(course.first);
  const FocalName& chosen = names[choose_focal(names, request)];
  return {std::move(courses[chosen]),
          fmt::format("turmoil{} in {}, {}",
                      columns.group ? " of" + describe_focal(chosen) : describe_focal(chosen),
                      reader.describe(columns.level),
                      columns.time ? "over " + reader.describe(*columns.time) : "in even rows")};
}

}  // namespace

std::string describe_focal(const FocalName& focal) {
  return (focal.group.empty() ? "" : " group " + quote(focal.group)) +
         (focal.clip.empty() ? "" : " in clip " + quote(focal.clip));
}

std::size_t choose_focal(const std::vector<FocalName>& all, const TurmoilRequest& request) {
  std::vector<std::size_t> fitting;
  std::vector<std::string> choices;
  for (std::size_t k = 0; k < all.size(); ++k) {
    choices.emplace_back(trim(describe_focal(all[k])));
    if ((request.clip.empty() || request.clip == all[k].clip) &&
        (request.group.empty() || request.group == all[k].group)) {
      fitting.push_back(k);
    }
  }
  if (fitting.size() == 1) return fitting[0];
  if (all.size() == 1 && choices[0].empty()) {
    throw InputError("{} has no column 'clip' or 'group': remove --clip and --group", request.path);
  }
  throw InputError("{} has {}: choose one with --clip and --group", request.path,
                   list_names(choices, 6));
}

TurmoilInput read_turmoil(const TurmoilRequest& request, const table::Format& format) {
  TurmoilInput input = format.frame(request.path) == nullptr && store::is_hdf5_file(request.path)
                           ? read_timeline_turmoil(request)
                           : read_turmoil_table(request, format);
  if (input.turmoil.times.size() < 2) {
    throw InputError("{} has turmoil for fewer than two times: for one level, give --temperatures",
                     request.path);
  }
  return input;
}

}  // namespace crowdspin::inputs
