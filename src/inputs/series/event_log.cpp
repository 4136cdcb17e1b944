#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "inputs/series/channels.hpp"
#include "inputs/series/rows.hpp"

namespace crowdspin::inputs {
namespace {

/// Counts by channel and bin, in pages of bins. Only pages with events exist, so a stray time costs
/// nothing before it is refused.
class BinCounts {
 public:
  /// Returns whether more memory was taken.
  bool add(std::size_t channel, std::int64_t bin) {
    if (page_ == nullptr || bin >> page_bits != page_number_) {
      page_number_ = bin >> page_bits;
      page_ = &pages_[page_number_];
    }
    const std::size_t cell = (channel << page_bits) + (bin & (page_bins - 1));
    const bool grows = cell >= page_->size();
    if (grows) page_->resize((channel + 1) << page_bits);
    ++(*page_)[cell];
    return grows;
  }

  [[nodiscard]] std::size_t bins() const { return pages_.size() * page_bins; }

  /// A lower bound on the longest run of empty bins.
  [[nodiscard]] double longest_gap() const {
    std::vector<std::int64_t> numbers;
    numbers.reserve(pages_.size());
    for (const auto& page : pages_) numbers.push_back(page.first);
    std::ranges::sort(numbers);
    std::int64_t gap = 0;
    for (std::size_t i = 1; i < numbers.size(); ++i)
      gap = std::max(gap, numbers[i] - numbers[i - 1] - 1);
    return static_cast<double>(gap * page_bins);
  }

  void copy(std::size_t channel, std::int64_t first_bin, std::span<double> values) const {
    for (const auto& [number, page] : pages_) {
      for (std::int64_t i = 0; i < page_bins && channel << page_bits < page.size(); ++i) {
        const std::uint32_t count = page[(channel << page_bits) + i];
        if (count > 0) values[number * page_bins + i - first_bin] = count;
      }
    }
  }

 private:
  static constexpr int page_bits = 8;
  static constexpr std::int64_t page_bins = 1 << page_bits;

  std::unordered_map<std::int64_t, std::vector<std::uint32_t>> pages_;
  std::vector<std::uint32_t>* page_ = nullptr;
  std::int64_t page_number_ = 0;
};

/// One pass over the files of a log.
class EventPass {
 public:
  EventPass(const SeriesRequest& request, ChannelMap& map)
      : request_(request), map_(map), file_names_(names_of_files(request.files)) {}

  /// Calls `count(channel, bin, reader)` once for each distinct channel of each event.
  template <class Count>
  void run(table::Reader reader, Count count) {
    for (std::size_t file = 0; file < request_.files.size(); ++file) {
      if (file > 0) reader = open_series_table(request_.files[file], request_);
      read_file(reader, file_names_[file], count);
    }
    if (events_ == 0) {
      map_.report(records.left_out);
      throw InputError("{} has no event with a channel: check --channel-column", reader.path());
    }
    records.layout =
        fmt::format("an event log of {}, with {}", count_of(events_, "event"), records.layout);
  }

  [[nodiscard]] std::string ends() const {
    const auto at = [&](const End& end) {
      return fmt::format("{} ({}, line {})", describe_time(end.time, axis_), *end.path, end.line);
    };
    return fmt::format("The events run from {} to {} in bins of {}", at(first_), at(last_),
                       describe_step(static_cast<double>(records.window.width), axis_));
  }

  Records records;
  /// The times that the log covers, inside the window. Beyond its events, nothing is known.
  Microseconds earliest = std::numeric_limits<Microseconds>::max();
  Microseconds latest = std::numeric_limits<Microseconds>::min();

 private:
  struct End {
    Microseconds time;
    const std::string* path = nullptr;
    std::size_t line = 0;
  };

  template <class Count>
  void read_file(table::Reader& reader, const std::string& file_name, Count& count) {
    const Roles roles(reader, request_);
    TimedRows rows(reader, roles, request_, records, 60 * table::one_second);
    const Window& window = records.window;
    const std::string* const path = &*std::ranges::find(request_.files, reader.path());
    axis_ = rows.format().axis;
    std::size_t nameless = 0;
    std::vector<std::uint32_t> channels;
    while (rows.next()) {
      channels.clear();
      if (roles.channel.empty()) channels.push_back(map_.channel_of(file_name));
      for (const std::size_t column : roles.channel) {
        if (reader.lacks_name(column)) continue;
        const std::uint32_t channel = map_.channel_of(reader.cell(column));
        if (std::ranges::find(channels, channel) == channels.end()) channels.push_back(channel);
      }
      std::erase(channels, no_channel);
      ++(channels.empty() ? nameless : events_);
      if (rows.time() < first_.time) first_ = {rows.time(), path, reader.line()};
      if (rows.time() > last_.time) last_ = {rows.time(), path, reader.line()};
      const std::int64_t bin = window.bin_of(rows.time());
      for (const std::uint32_t channel : channels) count(channel, bin, reader);
    }
    rows.finish();
    earliest = std::max(window.first, std::min(earliest, rows.earliest()));
    latest = std::min(window.last, std::max(latest, rows.latest()));
    records.count_left_out(nameless, "event",
                           fmt::format("of {} without a channel", reader.path()));
    records.layout = roles.channel.empty() ? "a channel for each file" : "channels in ";
    for (const std::size_t column : roles.channel) {
      records.layout += (column == roles.channel[0] ? "" : " and ") + reader.describe(column);
    }
    records.layout += ", and " + roles.describe_times(rows.format());
  }

  const SeriesRequest& request_;
  ChannelMap& map_;
  std::vector<std::string> file_names_;
  Axis axis_ = Axis::elapsed;
  std::size_t events_ = 0;
  End first_{std::numeric_limits<Microseconds>::max()};
  End last_{std::numeric_limits<Microseconds>::min()};
};

/// The channels that have events, in natural order, narrowed by --columns and --top.
std::vector<std::uint32_t> choose_event_channels(const ChannelMap& map, std::vector<double> totals,
                                                 const SeriesRequest& request,
                                                 std::vector<std::string>& left_out) {
  totals.resize(map.names().size());
  std::vector<std::uint32_t> chosen = natural_order(map.names());
  std::erase_if(chosen, [&](std::uint32_t channel) { return totals[channel] == 0; });
  chosen = pick_channels(chosen, map.names(), request.columns);
  keep_top_channels(chosen, map.names(), totals, request.top, left_out);
  return chosen;
}

}  // namespace

SeriesInput read_event_log(table::Reader reader, const SeriesRequest& request) {
  ChannelMap map(request);
  std::vector<double> totals;
  const auto add_to_total = [&](std::uint32_t channel, std::int64_t, const table::Reader&) {
    if (channel >= totals.size()) totals.resize(channel + 1);
    ++totals[channel];
  };
  // A log may have millions of channels, such as hashtags. To hold only the chosen ones' counts,
  // a first pass finds them.
  const bool chooses = request.top > 0 || !request.columns.empty();
  std::vector<std::uint32_t> chosen;

  std::vector<std::string> left_out;
  if (chooses) {
    EventPass(request, map).run(reader.reopen(), add_to_total);
    chosen = choose_event_channels(map, totals, request, left_out);
    map.narrow_to(chosen);
    std::iota(chosen.begin(), chosen.end(), 0);
  }

  BinCounts counts;
  EventPass pass(request, map);
  std::size_t rows = 0;
  std::size_t checked_cells = 1U << 16U;
  pass.run(std::move(reader),
           [&](std::uint32_t channel, std::int64_t bin, const table::Reader& at) {
             if (!chooses) add_to_total(channel, bin, at);
             if ((chooses && channel == chosen.size()) || !counts.add(channel, bin)) return;
             rows = std::max<std::size_t>(rows, channel + 1);
             if (rows * counts.bins() < checked_cells) return;
             checked_cells += checked_cells / 4;
             require_room(rows, counts.bins(), at.where());
           });
  if (!chooses) chosen = choose_event_channels(map, totals, request, left_out);
  map.report(left_out);

  const Window& window = pass.records.window;
  const std::int64_t first_bin = window.bin_of(pass.earliest);
  const auto samples = static_cast<std::size_t>(window.bin_of(pass.latest) - first_bin + 1);
  require_sound_span(static_cast<double>(samples), counts.longest_gap(),
                     static_cast<double>(window.width), pass.ends());
  require_room(chosen.size(), samples, pass.ends());
  SeriesInput input =
      pass.records.result(window.start_of(first_bin), static_cast<double>(window.width));
  input.left_out.insert(input.left_out.end(), left_out.begin(), left_out.end());
  input.series.values = Matrix<double>(chosen.size(), samples);
  for (std::size_t row = 0; row < chosen.size(); ++row) {
    input.series.names.push_back(map.names()[chosen[row]]);
    counts.copy(chosen[row], first_bin, input.series.values.row(row));
  }
  return input;
}

}  // namespace crowdspin::inputs
