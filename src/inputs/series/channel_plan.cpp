#include <numeric>
#include <set>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "inputs/series/channels.hpp"
#include "inputs/series/covariates.hpp"

namespace crowdspin::inputs {
namespace {

/// Replaces the names with those in the file of --names, if one is given.
void rename_channels(std::span<std::string> names, const SeriesRequest& request) {
  if (request.names.empty()) return;
  const auto read = [&](char separator) {
    table::Reader reader(request.names, {.encoding = request.format.encoding,
                                         .separator = separator,
                                         .header = table::Header::absent,
                                         .frames = request.format.frames});
    std::vector<std::string> given;
    while (given.size() <= max_channels && reader.next()) {
      for (std::size_t c = 0; c < reader.columns(); ++c) given.emplace_back(reader.cell(c));
    }
    return given;
  };
  std::vector<std::string> given = read(table::whole_lines);
  if (given.size() == 1 && names.size() > 1) given = read(0);  // all on one line
  if (given.size() != names.size()) {
    throw InputError("--names: {} has {}, but the input has {}: give one name on each line{}",
                     request.names, count_of(given.size(), "name"),
                     count_of(names.size(), "channel"),
                     request.transpose ? "" : ", and --transpose if the input's rows are channels");
  }
  std::ranges::move(given, names.begin());
}

/// Numbers the channels that have no name, and tells equal names apart.
void complete_names(std::vector<std::string>& names) {
  std::set<std::string> seen;
  for (std::size_t channel = 0; channel < names.size(); ++channel) {
    std::string& name = names[channel];
    if (name.empty()) name = std::to_string(channel + 1);
    while (!seen.insert(name).second) name += fmt::format(" ({})", channel + 1);
  }
}

}  // namespace

ChannelPlan plan_channels(Records& records, const SeriesRequest& request) {
  const bool is_long = records.shape == Records::Shape::long_table;
  // Columns of covariates are not channels, which --names and --channel-map describe.
  const std::size_t channels =
      records.names.size() - (records.columns_are_chosen ? count_covariates(request) : 0);
  if (!is_long) rename_channels(std::span(records.names).first(channels), request);
  complete_names(records.names);
  ChannelMap map(request);
  std::vector<std::uint32_t> target(channels);
  std::iota(target.begin(), target.end(), 0);
  std::vector<std::uint32_t> chosen = target;
  const bool maps = !request.channel_map.empty();
  if (maps) {
    for (std::uint32_t& channel : target) channel = map.channel_of(records.names[channel]);
    map.report(records);
  }
  const std::vector<std::string>& names = maps ? map.names() : records.names;
  std::vector<double> totals(names.size());
  std::vector<bool> is_used(names.size());
  for (const Block& block : records.blocks) {
    for (std::size_t c = 0; c < block.channels.size(); ++c) {
      if (block.channels[c] >= channels) continue;
      const std::uint32_t channel = target[block.channels[c]];
      if (channel == no_channel) continue;
      is_used[channel] = true;
      if (!request.top) continue;
      for (const double value : block.values[c]) totals[channel] += is_missing(value) ? 0 : value;
    }
  }
  if (maps || is_long) chosen = natural_order(names);
  std::erase_if(chosen, [&](std::uint32_t channel) { return !is_used[channel]; });
  if (records.columns_are_chosen) {
    keep_top_channels(chosen, names, totals, request.top.value_or(0), records.left_out);
  } else {
    chosen = choose_channels(chosen, names, totals, request, records.left_out);
  }

  ChannelPlan plan;
  std::vector<std::uint32_t> row_of(names.size(), no_channel);
  for (const std::uint32_t channel : chosen) {
    row_of[channel] = static_cast<std::uint32_t>(plan.names.size());
    plan.names.push_back(names[channel]);
  }
  for (const std::uint32_t channel : target) {
    plan.row_of.push_back(channel == no_channel ? no_channel : row_of[channel]);
  }
  for (const std::string& covariate : std::span(records.names).subspan(channels)) {
    plan.row_of.push_back(static_cast<std::uint32_t>(plan.names.size()));
    plan.names.push_back(covariate);
  }
  return plan;
}

}  // namespace crowdspin::inputs
