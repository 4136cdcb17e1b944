#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "crowdspin/inputs/names.hpp"
#include "inputs/series/records.hpp"

namespace crowdspin::inputs {

inline constexpr std::uint32_t no_channel = ~0U;

/// The table of --channel-map. Without one, every name is its own channel.
class ChannelMap {
 public:
  explicit ChannelMap(const SeriesRequest& request);

  /// The number of the channel that `id` belongs to, or `no_channel`.
  std::uint32_t channel_of(std::string_view id);
  [[nodiscard]] const std::vector<std::string>& names() const { return channels_.names(); }
  /// Renumbers the `chosen` channels from 0, and forgets the names of all others.
  void keep_only(std::span<const std::uint32_t> chosen);
  /// From now on, all names that are not channels yet share the next number.
  void close() { is_closed_ = true; }
  /// Names the ids that the map lacks and the spellings that were merged; refuses a map that fits
  /// no id.
  void report(Records& records) const;

 private:
  std::string path_;
  NameIndex ids_;
  NameIndex channels_;
  NameIndex unknown_;
  std::vector<std::uint32_t> channel_of_id_;
  bool was_used_ = false;
  bool is_closed_ = false;
};

/// The `candidates` that --columns and --top keep, and then those of --covariates.
std::vector<std::uint32_t> choose_channels(const std::vector<std::uint32_t>& candidates,
                                           std::span<const std::string> names,
                                           std::span<const double> totals,
                                           const SeriesRequest& request,
                                           std::vector<std::string>& left_out);

/// Narrows the `chosen` to the `top` with the largest totals, in their order. 0 keeps all.
void keep_top_channels(std::vector<std::uint32_t>& chosen, std::span<const std::string> names,
                       std::span<const double> totals, std::size_t top,
                       std::vector<std::string>& left_out);

/// A name for the channel of each file: its stem, or its path where stems repeat.
std::vector<std::string> names_of_files(std::span<const std::string> paths);

/// The items of --columns, with each range such as 2:5 written out.
std::vector<std::string> expand_ranges(std::span<const std::string> items);

/// Where the files' channels go in the series.
struct ChannelPlan {
  std::vector<std::string> names;
  std::vector<std::uint32_t> row_of;  ///< For each channel of the records, or `no_channel`.
};

/// Applies --names, --channel-map, --columns, --top and --covariates.
ChannelPlan plan_channels(Records& records, const SeriesRequest& request);

}  // namespace crowdspin::inputs
