#include <algorithm>
#include <map>

#include "crowdspin/core/error.hpp"
#include "inputs/series/conditions.hpp"
#include "inputs/series/rows.hpp"

namespace crowdspin::inputs {
namespace {

void read_long_file(table::Reader& reader, const SeriesRequest& request, NameIndex& channels,
                    Records& records) {
  const Roles roles(reader, request);
  const std::optional<std::size_t> value = roles.long_table_value();
  if (!value) {
    throw InputError(
        "{} has no clear column of values, as the file before it has: name it with "
        "--value-column",
        reader.path());
  }
  TimedRows rows(reader, roles, request, records);
  Segments segments(reader, roles);
  ConditionColumn conditions(reader, roles);
  std::vector<std::map<std::size_t, std::size_t>> block_of;  // by channel, then segment
  std::size_t nameless = 0;
  std::vector<std::uint32_t> of_row;
  while (rows.next()) {
    const double number = reader.number(*value);
    const std::size_t segment = segments.of_row();
    of_row.clear();
    for (const std::size_t column : roles.channel) {
      if (reader.lacks_name(column)) continue;
      const std::uint32_t channel = channels.add(reader.cell(column));
      if (std::ranges::count(of_row, channel) > 0) continue;
      of_row.push_back(channel);
      block_of.resize(channels.size());
      const auto [entry, is_new] = block_of[channel].try_emplace(segment, records.blocks.size());
      if (is_new) records.blocks.push_back({reader.path(), segment, {}, {}, {channel}, {{}}});
      Block& block = records.blocks[entry->second];
      rows.append_to(block);
      conditions.append_to(block);
      block.values[0].push_back(number);
    }
    nameless += of_row.empty() ? 1 : 0;
  }
  rows.finish();
  records.count_left_out(nameless, "row", fmt::format("of {} without a channel", reader.path()));
  records.layout = fmt::format("a long table with channels in {}, values in {} and {}",
                               reader.describe(roles.channel[0]), reader.describe(*value),
                               roles.describe_times(rows.format()));
  segments.finish(records);
  conditions.finish(records);
}

}  // namespace

Records read_long(table::Reader reader, const SeriesRequest& request) {
  Records records;
  records.shape = Records::Shape::long_table;
  records.repeat_hint = "To add up rows with the same time and channel, give --bin-width.";
  NameIndex channels;
  for (std::size_t file = 0; file < request.files.size(); ++file) {
    if (file > 0) reader = open_series_table(request.files[file], request);
    read_long_file(reader, request, channels, records);
  }
  records.names = channels.names();
  if (const auto note = channels.merge_note()) records.notes.push_back(*note);
  return records;
}

}  // namespace crowdspin::inputs
