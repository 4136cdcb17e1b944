#include "crowdspin/inputs/groups.hpp"

#include <set>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/store/reader.hpp"
#include "crowdspin/table/reader.hpp"
#include "inputs/synthetic_mark.hpp"

namespace crowdspin::inputs {
namespace {

using fieldstudy::Group;

/// A table with our headers or the paper's.
class GroupRows {
 public:
  GroupRows(const std::string& path, const table::Format& format)
      : reader_(path, format, {.is_header = table::header_with({"burst", "defectors"})}),
        size_(required({"size", "n"})),
        burst_(required({"burst"})),
        defectors_(required({"defectors", "n_d", "nd"})),
        name_(reader_.find_any({"group", "name"})),
        clip_(reader_.find("clip")),
        collective_(reader_.find_any({"collective", "c.v.", "cv"})),
        fighters_(reader_.find_any({"max_fighters", "n_c", "nc"})),
        lag_(reader_.find("lag")),
        turmoil_(reader_.find_any({"turmoil", "t"})),
        synchrony_(reader_.find_any({"synchrony", "sync"})) {}

  void append_to(GroupTable& table) {
    while (reader_.next()) table.groups.push_back(group(table.groups.size() + 1));
    table.synthetic = table.synthetic || is_marked_synthetic(reader_.layout());
    std::vector<std::string> absent;
    if (!fighters_) absent.emplace_back("max_fighters");
    if (!lag_) absent.emplace_back("lag");
    if (!turmoil_) absent.emplace_back("turmoil");
    if (!synchrony_) absent.emplace_back("synchrony");
    if (!absent.empty()) {
      table.notes.push_back(fmt::format("{} has no column for {}, so what needs one is left out.",
                                        reader_.path(), list_names(absent)));
    }
    if (!clip_) {
      table.notes.push_back(fmt::format(
          "{} has no column 'clip', so each group counts as a clip of its own.", reader_.path()));
    }
  }

 private:
  using Column = std::optional<std::size_t>;

  [[nodiscard]] std::size_t required(std::initializer_list<std::string_view> names) const {
    const Column found = reader_.find_any(names);
    return found ? *found : reader_.column(*names.begin());
  }

  double amount(Column column) {
    const double value = column ? reader_.number(*column) : missing;
    if (column && (value < 0 || value > 1e12)) reader_.reject(*column, "must lie from 0 to 1e12");
    return value;
  }

  int count(std::size_t column, int least, int most, std::string_view reason) {
    const double value = reader_.number(column);
    if (value < least || value > most || value != std::floor(value)) {
      reader_.reject(column,
                     fmt::format("must be a whole number from {} to {}: {}", least, most, reason));
    }
    return static_cast<int>(value);
  }

  bool flag(std::size_t column) {
    const std::string word = lower_case(reader_.cell(column));
    if (word == "yes" || word == "no") return word == "yes";
    const double value =
        table::kind_of(word) == table::Kind::text ? missing : reader_.number(column);
    if (value != 0 && value != 1) reader_.reject(column, "must be 1 or 0, or yes or no");
    return value == 1;
  }

  [[nodiscard]] bool is_coded(std::size_t column) const {
    return !table::is_missing(reader_.cell(column));
  }

  Group group(std::size_t number) {
    const std::string unnamed = fmt::format("row {}", number);
    Group group;
    group.name = name_ && !reader_.lacks_name(*name_) ? reader_.cell(*name_) : unnamed;
    group.clip = clip_ && !reader_.lacks_name(*clip_) ? reader_.cell(*clip_) : unnamed;
    group.size = count(size_, 2, max_group_size, "a side with one member is no group");
    group.defectors = count(defectors_, 0, group.size, "it counts members");
    group.burst = flag(burst_);
    if (fighters_ && is_coded(*fighters_)) {
      group.max_fighters = count(*fighters_, 0, group.size, "it counts members");
      group.collective = group.max_fighters >= 2 ? 1 : 0;
    }
    if (collective_ && is_coded(*collective_)) group.collective = flag(*collective_) ? 1 : 0;
    group.lag = amount(lag_);
    group.turmoil = amount(turmoil_);
    group.synchrony = amount(synchrony_);
    return group;
  }

  table::Reader reader_;
  std::size_t size_, burst_, defectors_;
  Column name_, clip_, collective_, fighters_, lag_, turmoil_, synchrony_;
};

void append_timeline_result(const std::string& path, GroupTable& table) {
  const store::Reader file(path);
  if (!file.has("/timeline")) {
    throw InputError("{} is no result of timeline: give one, or a table of groups", path);
  }
  if (file.has("/timeline/reason")) {
    throw InputError("{} holds no groups. {}", path, list_names(file.texts("/timeline/reason")));
  }
  const std::vector<std::string> names = file.texts("/timeline/group");
  const auto checked = [&](auto column) {
    if (column.size() == names.size()) return column;
    throw InputError("{} is damaged, since its columns differ in length: run timeline again", path);
  };
  const auto numbers = [&](const std::string& name) {
    return checked(file.numbers("/timeline/" + name));
  };
  const auto clip = checked(file.texts("/timeline/clip"));
  const auto size = numbers("size");
  const auto collective = numbers("collective");
  const auto fighters = numbers("max_fighters");
  const auto lag = numbers("lag");
  const auto burst = numbers("burst");
  const auto turmoil = numbers("turmoil");
  const auto synchrony = numbers("synchrony");
  const auto defectors = numbers("defectors");
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool is_possible =
        size[i] >= 2 && size[i] <= max_group_size && defectors[i] >= 0 && defectors[i] <= size[i];
    if (!is_possible) {
      throw InputError("{}: the group {} has {} defectors among {} members; sizes run from 2 to {}",
                       path, quote(names[i]), defectors[i], size[i], max_group_size);
    }
    table.groups.push_back({names[i], clip[i], static_cast<int>(size[i]), collective[i],
                            fighters[i], lag[i], burst[i] != 0, turmoil[i], synchrony[i],
                            static_cast<int>(defectors[i])});
  }
  table.synthetic = table.synthetic || file.attribute("/", "synthetic").value_or(0) != 0;
}

void make_names_distinct(std::vector<Group>& groups, std::span<const std::string> paths) {
  std::set<std::string_view> names;
  std::set<std::pair<std::string_view, std::string_view>> sides;
  for (const Group& group : groups) {
    names.insert(group.name);
    if (!sides.emplace(group.clip, group.name).second) {
      throw InputError("{}: the group {} of {} is given twice: keep one", list_names(paths),
                       quote(group.name), quote(group.clip));
    }
  }
  if (names.size() == groups.size()) return;
  for (Group& group : groups) group.name = fmt::format("{}: {}", group.clip, group.name);
}

}  // namespace

GroupTable read_groups(std::span<const std::string> paths, const table::Format& format) {
  GroupTable table;
  for (const std::string& path : paths) {
    if (store::is_hdf5_file(path)) {
      append_timeline_result(path, table);
    } else {
      GroupRows(path, format).append_to(table);
    }
  }
  if (table.groups.empty()) throw InputError("{}: there are no groups", list_names(paths));
  make_names_distinct(table.groups, paths);
  return table;
}

}  // namespace crowdspin::inputs
