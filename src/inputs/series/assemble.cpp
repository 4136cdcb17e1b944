#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "inputs/series/conditions.hpp"
#include "inputs/series/placement.hpp"

namespace crowdspin::inputs {
namespace {

using Shape = Records::Shape;

void sort_by_time(Block& block) {
  if (std::ranges::is_sorted(block.times)) return;
  std::vector<std::size_t> order(block.times.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t row) { return block.times[row]; });
  const auto rearrange = [&](auto& values) {
    const auto old = values;
    for (std::size_t row = 0; row < old.size(); ++row) values[row] = old[order[row]];
  };
  rearrange(block.times);
  rearrange(block.lines);
  rearrange(block.conditions);
  std::ranges::for_each(block.values, rearrange);
}

[[noreturn]] void refuse_repeat(const std::string& where, const std::string& other,
                                Microseconds time, const Records& records) {
  const Axis axis = records.axis;
  throw InputError(
      "{}: the time {} is repeated{}: remove one of the rows{}. {}", where,
      describe_time(time, axis), other,
      axis == Axis::dates
          ? ", or write times in UTC or with their zones if a clock change repeats an hour"
          : "",
      records.repeat_hint);
}

void refuse_repeats(const Block& block, const Records& records) {
  const auto repeat = std::ranges::adjacent_find(block.times);
  if (repeat == block.times.end()) return;
  const auto row = static_cast<std::size_t>(repeat - block.times.begin());
  refuse_repeat(block.where(row + 1),
                block.lines.empty() ? "" : fmt::format(" from line {}", block.lines[row]), *repeat,
                records);
}

double common_step(const Records& records) {
  if (records.window.width > 0) return static_cast<double>(records.window.width);
  if (records.times_are_row_numbers) return table::one_second;
  const Axis axis = records.axis;
  if (records.shape != Shape::files) return likely_step(records.blocks).value_or(table::one_second);
  std::optional<double> first;
  for (const Block& block : records.blocks) {
    const std::optional<double> step = likely_step({&block, 1});
    if (first && step && std::abs(*step - *first) > 0.01 * *first) {
      throw InputError(
          "{} has a step of {}, and the files before it {}: give a --bin-width that "
          "is a multiple of both",
          block.path, describe_step(*step, axis), describe_step(*first, axis));
    }
    if (!first) first = step;
  }
  return first.value_or(table::one_second);
}

/// Files are cut to the span that they share; the channels of a table span all its rows.
std::vector<Stretch> find_stretches(const Records& records, double step) {
  const bool shared = records.shape == Shape::files;
  const Axis axis = records.axis;
  std::vector<Stretch> stretches(records.segments);
  for (const Block& block : records.blocks) {
    Stretch& s = stretches[block.segment];
    if (s.first == nullptr || (block.times.front() < s.first->times.front()) != shared)
      s.first = &block;
    if (s.last == nullptr || (block.times.back() > s.last->times.back()) != shared) s.last = &block;
    for (std::size_t row = 1; row < block.times.size(); ++row) {
      s.longest_gap = std::max(s.longest_gap, block.times[row] - block.times[row - 1]);
    }
  }
  std::size_t offset = 0;
  for (Stretch& s : stretches) {
    s.offset = offset;
    if (s.first == nullptr) continue;
    const std::string from = describe_time(s.first->times.front(), axis);
    const std::string to = describe_time(s.last->times.back(), axis);
    const double samples =
        std::round(static_cast<double>(s.last->times.back() - s.first->times.front()) / step) + 1;
    if (samples < 1) {
      throw InputError(
          "The files share no time: {} ends at {}, and {} starts at {}. Files of "
          "successive periods must be joined into one",
          s.last->path, to, s.first->path, from);
    }
    require_sound_span(
        samples, shared ? 0 : static_cast<double>(s.longest_gap) / step, step,
        fmt::format("The times run from {} ({}) to {} ({}) in steps of {}", from, s.first->where(0),
                    to, s.last->where(s.last->times.size() - 1), describe_step(step, axis)));
    s.samples = static_cast<std::size_t>(samples);
    offset += s.samples;
  }
  return stretches;
}

/// Joins the blocks that the files of a long table have for one channel.
void join_blocks(std::vector<Block>& blocks) {
  std::ranges::stable_sort(blocks, {}, [](const Block& block) { return block.channels[0]; });
  std::vector<Block> joined;
  for (Block& block : blocks) {
    if (joined.empty() || joined.back().channels != block.channels) {
      joined.push_back(std::move(block));
      continue;
    }
    Block& whole = joined.back();
    whole.path = "the input files";
    whole.lines.clear();
    whole.times.insert(whole.times.end(), block.times.begin(), block.times.end());
    whole.values[0].insert(whole.values[0].end(), block.values[0].begin(), block.values[0].end());
  }
  blocks = std::move(joined);
}

}  // namespace

SeriesInput assemble(Records records, const SeriesRequest& request) {
  const bool is_long = records.shape == Shape::long_table;
  if (is_long && request.files.size() > 1) join_blocks(records.blocks);
  for (Block& block : records.blocks) {
    sort_by_time(block);
    if (!is_long || !request.bin_width) refuse_repeats(block, records);
  }
  if (request.bin_width) put_in_bins(records, request);
  if (records.blocks.empty())
    throw InputError("{} has no row with a channel, or fills no bin", request.files[0]);
  const ChannelPlan plan = plan_channels(records, request);
  const double step = common_step(records);
  const std::vector<Stretch> stretches = find_stretches(records, step);
  Matrix<double> values = place_values(records, plan, stretches, step, request);

  const auto first =
      std::ranges::find_if(stretches, [](const Stretch& s) { return s.samples > 0; });
  SeriesInput input = records.result(first->first->times.front(), step);
  input.series.names = plan.names;
  input.series.values = std::move(values);
  std::vector<SegmentSpan> spans;
  for (const Stretch& stretch : stretches) {
    spans.push_back({stretch.samples > 0 ? stretch.first->times.front() : 0, stretch.samples});
    if (stretch.offset > 0 && stretch.samples > 0)
      input.series.segment_starts.push_back(stretch.offset);
  }
  input.series.conditions = find_conditions(records, spans, step, request);
  return input;
}

}  // namespace crowdspin::inputs
