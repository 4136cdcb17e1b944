#include <algorithm>
#include <numeric>

#include "crowdspin/core/memory.hpp"
#include "inputs/series/bin_counts.hpp"
#include "inputs/series/conditions.hpp"
#include "inputs/series/event_pass.hpp"

namespace crowdspin::inputs {
namespace {

constexpr std::size_t first_held_names = 250'000;

/// The events of each channel.
struct Totals {
  std::vector<double> of_channel;
  double lost = 0;  ///< The most events that any channel's total lacks.

  void add(EventChannels channels) {
    for (const std::uint32_t channel : channels) {
      if (channel >= of_channel.size()) of_channel.resize(channel + 1);
      ++of_channel[channel];
    }
  }

  /// The total in this place of the ranking, from 0.
  [[nodiscard]] double ranked(std::size_t place) const {
    std::vector<double> totals = of_channel;
    if (place >= totals.size()) return 0;
    std::ranges::nth_element(totals, totals.begin() + place, std::greater());
    return totals[place];
  }

  /// Misra and Gries's step: all totals give up the median, and the names that run out are
  /// forgotten.
  void forget_rare_names(ChannelMap& map) {
    const double median = ranked(of_channel.size() / 2);
    std::vector<std::uint32_t> kept;
    for (std::uint32_t channel = 0; channel < of_channel.size(); ++channel) {
      if (of_channel[channel] <= median) continue;
      of_channel[kept.size()] = of_channel[channel] - median;
      kept.push_back(channel);
    }
    of_channel.resize(kept.size());
    map.keep_only(kept);
    lost += median;
  }
};

/// Counts the channels' events while it holds at most `most_names`. Past that, the totals are those
/// of the commoner names, and no other name has more than `lost` events.
Totals count_events(const table::Reader& reader, const SeriesRequest& request, ChannelMap& map,
                    std::size_t most_names) {
  constexpr double bytes_a_name = 256;
  Totals totals;
  std::size_t checked_names = 1U << 16U;
  EventPass(request, map).run(reader.reopen(), [&](EventChannels channels, auto, const auto& at) {
    totals.add(channels);
    if (totals.of_channel.size() > checked_names) {
      checked_names *= 2;
      require_memory(bytes_a_name * static_cast<double>(checked_names),
                     at.where() + ": telling the channels apart", "Use a part of the log.");
    }
    if (totals.of_channel.size() > most_names) totals.forget_rare_names(map);
  });
  if (totals.lost == 0) return totals;

  const std::size_t names = map.names().size();
  map.close();
  totals.of_channel.clear();
  EventPass(request, map).run(reader.reopen(), [&](EventChannels channels, auto, const auto&) {
    totals.add(channels);
  });
  totals.of_channel.resize(names);
  return totals;
}

/// The channels that have events, in natural order, as `choose_channels` narrows them.
std::vector<std::uint32_t> choose_event_channels(const ChannelMap& map, Totals totals,
                                                 const SeriesRequest& request,
                                                 std::vector<std::string>& left_out) {
  totals.of_channel.resize(map.names().size());
  std::vector<std::uint32_t> chosen = natural_order(map.names());
  std::erase_if(chosen, [&](std::uint32_t channel) { return totals.of_channel[channel] == 0; });
  chosen = choose_channels(chosen, map.names(), totals.of_channel, request, left_out);
  if (totals.lost > 0) {
    left_out.push_back(fmt::format("further channels with at most {} each",
                                   count_of(static_cast<std::size_t>(totals.lost), "event")));
  }
  return chosen;
}

/// A log may have millions of names, such as hashtags. So that only the counts of those that --top
/// and --columns choose are held, passes of their own find them.
ChannelMap map_of_chosen(const table::Reader& reader, const SeriesRequest& request,
                         std::vector<std::string>& left_out) {
  const bool needs_all_names =
      !request.columns.empty() || !request.covariates.empty() || !request.channel_map.empty();
  for (std::size_t most_names = needs_all_names ? SIZE_MAX : first_held_names;; most_names *= 8) {
    ChannelMap map(request);
    const Totals totals = count_events(reader, request, map, most_names);
    if (totals.lost > 0 && totals.ranked(request.top.value_or(0) - 1) <= totals.lost) continue;
    map.keep_only(choose_event_channels(map, totals, request, left_out));
    map.close();
    return map;
  }
}

}  // namespace

SeriesInput read_event_log(table::Reader reader, const SeriesRequest& request) {
  const bool chooses = request.top || !request.columns.empty();
  std::vector<std::string> left_out;
  ChannelMap map = chooses ? map_of_chosen(reader, request, left_out) : ChannelMap(request);

  Totals totals;
  BinCounts counts;
  EventPass pass(request, map);
  std::size_t checked_cells = 1U << 16U;
  pass.run(std::move(reader), [&](EventChannels channels, std::int64_t bin, const auto& at) {
    totals.add(channels);
    for (const std::uint32_t channel : channels) {
      const bool is_chosen = channel < map.names().size();
      const std::size_t rows = totals.of_channel.size();
      if (!is_chosen || !counts.add(channel, bin) || rows * counts.bins() < checked_cells) continue;
      checked_cells += checked_cells / 4;
      require_room(rows, counts.bins(), at.where());
    }
  });
  std::vector<std::uint32_t> chosen(map.names().size());
  std::iota(chosen.begin(), chosen.end(), 0);
  if (!chooses) chosen = choose_event_channels(map, totals, request, left_out);
  std::ranges::move(left_out, std::back_inserter(pass.records.left_out));
  map.report(pass.records);

  const Window& window = pass.records.window;
  const std::int64_t first_bin = window.bin_of(pass.earliest);
  const auto samples = static_cast<std::size_t>(window.bin_of(pass.latest) - first_bin + 1);
  require_sound_span(static_cast<double>(samples), counts.longest_gap(),
                     static_cast<double>(window.width), pass.ends());
  require_room(chosen.size(), samples, pass.ends());
  SeriesInput input =
      pass.records.result(window.start_of(first_bin), static_cast<double>(window.width));
  input.series.values = Matrix<double>(chosen.size(), samples);
  for (std::size_t row = 0; row < chosen.size(); ++row) {
    input.series.names.push_back(map.names()[chosen[row]]);
    counts.copy(chosen[row], first_bin, input.series.values.row(row));
  }
  const SegmentSpan whole{window.start_of(first_bin), samples};
  input.series.conditions =
      find_conditions(pass.records, {&whole, 1}, static_cast<double>(window.width), request);
  return input;
}

}  // namespace crowdspin::inputs
