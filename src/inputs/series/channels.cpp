#include "inputs/series/channels.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "table/ascii.hpp"

namespace crowdspin::inputs {
namespace {

std::optional<std::size_t> counting_number(std::string_view text) {
  const auto number =
      std::ranges::all_of(text, table::is_digit) ? parse_number(text) : std::nullopt;
  if (!number || *number < 1 || *number > table::max_columns) return std::nullopt;
  return static_cast<std::size_t>(*number);
}

/// Narrows the `candidates` to those that `wanted` names or numbers, in that order.
std::vector<std::uint32_t> pick_channels(const std::vector<std::uint32_t>& candidates,
                                         std::span<const std::string> names,
                                         std::span<const std::string> wanted,
                                         std::string_view option) {
  if (wanted.empty()) return {};
  std::vector<std::string> known;
  known.reserve(candidates.size());
  for (const std::uint32_t channel : candidates) known.push_back(names[channel]);
  const bool names_are_numbers = std::ranges::any_of(
      known, [](const std::string& name) { return parse_number(name).has_value(); });
  std::vector<std::uint32_t> picked;
  for (const std::string& item : expand_ranges(wanted)) {
    auto found = std::ranges::find(known, item);
    if (found == known.end()) found = std::ranges::find(known, table::folded(item), table::folded);
    std::size_t position = found - known.begin();
    if (found == known.end() && !names_are_numbers)
      position = counting_number(item).value_or(0) - 1;
    if (position >= known.size()) {
      throw InputError("{}: the input has no channel {}.{} Its channels are {}", option,
                       quote(item), suggestion(item, known), list_names(known, 20));
    }
    if (std::ranges::find(picked, candidates[position]) != picked.end()) {
      throw InputError("{} names {} twice", option, quote(known[position]));
    }
    picked.push_back(candidates[position]);
  }
  return picked;
}

}  // namespace

ChannelMap::ChannelMap(const SeriesRequest& request) : path_(request.channel_map) {
  if (path_.empty()) return;
  // A header that goes unnoticed is one more id, and does no harm.
  const auto names_both = [](table::Cells cells) {
    return std::ranges::count(cells, "id", table::folded) > 0 &&
           std::ranges::count(cells, "channel", table::folded) > 0;
  };
  table::Reader reader(path_,
                       {.encoding = request.format.encoding, .frames = request.format.frames},
                       {.is_header = names_both});
  const bool is_named = reader.find("id") && reader.find("channel");
  const std::size_t id_column = is_named ? reader.column("id") : 0;
  const std::size_t channel_column = is_named ? reader.column("channel") : 1;
  if (!is_named && reader.columns() != 2) {
    throw InputError(
        "--channel-map: {} has {}, and must have two, or a header that names id and channel", path_,
        count_of(reader.columns(), "column"));
  }
  const auto add = [&](std::string_view id, std::string_view name) {
    const std::uint32_t channel = channels_.add(name);
    const std::uint32_t index = ids_.add(id);
    if (index == channel_of_id_.size()) channel_of_id_.push_back(channel);
    return channel_of_id_[index] == channel;
  };
  if (reader.layout().has_header && !is_named)
    add(reader.layout().names[0], reader.layout().names[1]);
  while (reader.next()) {
    if (!reader.lacks_name(channel_column) &&
        !add(reader.cell(id_column), reader.cell(channel_column))) {
      reader.reject(id_column, "already has another channel: keep one row for each id");
    }
  }
}

std::uint32_t ChannelMap::channel_of(std::string_view id) {
  if (path_.empty()) {
    return is_closed_ && !channels_.find(id) ? channels_.size() : channels_.add(id);
  }
  if (const auto index = ids_.find(id)) {
    was_used_ = true;
    return channel_of_id_[*index];
  }
  if (unknown_.size() < max_channels) unknown_.add(id);
  return no_channel;
}

void ChannelMap::keep_only(std::span<const std::uint32_t> chosen) {
  NameIndex kept;
  for (const std::uint32_t channel : chosen) kept.add(names()[channel]);
  for (std::uint32_t& channel : channel_of_id_) {
    channel = kept.find(names()[channel]).value_or(kept.size());
  }
  channels_ = std::move(kept);
}

void ChannelMap::report(Records& records) const {
  if (const auto note = channels_.merge_note()) records.notes.push_back(*note);
  if (unknown_.size() == 0) return;
  if (!was_used_) {
    throw InputError(
        "--channel-map: the first column of {} has none of the input's ids, such as {}", path_,
        list_names(unknown_.names(), 3));
  }
  records.left_out.push_back(
      fmt::format("ids that {} gives no channel: {}", path_, list_names(unknown_.names())));
}

std::vector<std::uint32_t> choose_channels(const std::vector<std::uint32_t>& candidates,
                                           std::span<const std::string> names,
                                           std::span<const double> totals,
                                           const SeriesRequest& request,
                                           std::vector<std::string>& left_out) {
  const std::vector<std::uint32_t> covariates =
      pick_channels(candidates, names, request.covariates, "--covariates");
  std::vector<std::uint32_t> chosen =
      request.columns.empty() ? candidates
                              : pick_channels(candidates, names, request.columns, "--columns");
  for (const std::uint32_t covariate : covariates) std::erase(chosen, covariate);
  keep_top_channels(chosen, names, totals, request.top.value_or(0), left_out);
  chosen.insert(chosen.end(), covariates.begin(), covariates.end());
  return chosen;
}

void keep_top_channels(std::vector<std::uint32_t>& chosen, std::span<const std::string> names,
                       std::span<const double> totals, std::size_t top,
                       std::vector<std::string>& left_out) {
  if (top == 0 || top >= chosen.size()) return;
  std::vector<std::uint32_t> ranked = chosen;
  std::ranges::stable_sort(ranked, std::greater(), [&](std::uint32_t c) { return totals[c]; });
  std::vector<std::string> dropped;
  std::vector<bool> is_dropped(names.size());
  for (const std::uint32_t channel : std::span(ranked).subspan(top)) {
    dropped.push_back(names[channel]);
    is_dropped[channel] = true;
  }
  std::erase_if(chosen, [&](std::uint32_t channel) { return is_dropped[channel]; });
  left_out.push_back(fmt::format("channels below --top {}: {}", top, list_names(dropped)));
}

std::vector<std::string> names_of_files(std::span<const std::string> paths) {
  std::vector<std::string> names;
  for (std::filesystem::path path : paths) {
    if (path.extension() == ".gz") path.replace_extension();
    names.push_back(path.stem());
  }
  const bool differ = std::set(names.begin(), names.end()).size() == names.size();
  return differ ? names : std::vector(paths.begin(), paths.end());
}

std::vector<std::string> expand_ranges(std::span<const std::string> items) {
  std::vector<std::string> expanded;
  for (const std::string& item : items) {
    const std::vector<std::string_view> ends = split(item, ':');
    const auto first = ends.size() == 2 ? counting_number(ends[0]) : std::nullopt;
    const auto last = ends.size() == 2 ? counting_number(ends[1]) : std::nullopt;
    if (!first || !last || *last < *first) {
      expanded.push_back(item);
      continue;
    }
    for (std::size_t number = *first; number <= *last; ++number) {
      expanded.push_back(std::to_string(number));
    }
  }
  return expanded;
}

}  // namespace crowdspin::inputs
