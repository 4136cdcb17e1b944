#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/error.hpp"
#include "inputs/series/conditions.hpp"

namespace crowdspin::inputs {
namespace {

bool keep_to_step(std::span<const Block> blocks, double step) {
  return std::ranges::all_of(blocks, [&](const Block& block) {
    std::int64_t before = -1;
    return std::ranges::all_of(block.times, [&](Microseconds time) {
      const std::int64_t place = place_on_grid(time, block.times.front(), step).value_or(-1);
      return std::exchange(before, place) < place;
    });
  });
}

/// The gap between rows, if all are the same.
std::optional<Microseconds> sole_gap(std::span<const Block> blocks) {
  if (blocks.empty() || blocks[0].times.size() < 2) return std::nullopt;
  const Microseconds gap = blocks[0].times[1] - blocks[0].times[0];
  const auto differs = [&](Microseconds time, Microseconds next) { return next - time != gap; };
  const auto is_even = [&](const Block& block) {
    return std::ranges::adjacent_find(block.times, differs) == block.times.end();
  };
  return gap > 0 && std::ranges::all_of(blocks, is_even) ? std::optional(gap) : std::nullopt;
}

/// The rows that a whole bin has if the blocks are evenly sampled; 0 if they are not.
double rows_in_bin(std::span<const Block> blocks, const Records& records,
                   const SeriesRequest& request) {
  const std::optional<double> step = likely_step(blocks);
  if (!step || request.absent_as_zero || !keep_to_step(blocks, *step)) return 0;
  double rows = 0;
  double places = 0;
  for (const Block& block : blocks) {
    rows += static_cast<double>(block.times.size());
    places += static_cast<double>(block.times.back() - block.times.front()) / *step + 1;
  }
  if (records.shape == Records::Shape::long_table && 2 * rows < places) return 0;
  const double count = static_cast<double>(records.window.width) / *step;
  if (count < 0.999 || (!request.bin_mean && std::abs(count - std::round(count)) > 1e-3 * count)) {
    const std::optional<Rate>& rate = records.window.rate;
    throw InputError(
        "--bin-width must be a multiple of the step of {}, which is {}: other bins "
        "would hold unequal numbers of rows",
        blocks.front().path,
        rate ? fmt::format("{:.9g} s", *step / table::one_second * rate->step)
             : describe_step(*step, records.axis));
  }
  return request.bin_mean ? 0 : std::round(count);
}

double combine(std::span<const double> values, bool mean) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (mean && is_missing(value)) continue;
    sum += value;
    ++count;
  }
  return mean ? (count > 0 ? sum / count : missing) : sum;
}

/// A bin that lacks one of its `whole` rows is left out, since its sum would count a gap as zero.
std::size_t bin_block(Block& block, const Window& window, double whole, bool mean) {
  std::size_t bins = 0;
  std::size_t dropped = 0;
  for (std::size_t first = 0, end = 0; first < block.times.size(); first = end) {
    const std::int64_t bin = window.bin_of(block.times[first]);
    while (end < block.times.size() && block.times[end] < window.start_of(bin + 1)) ++end;
    if (static_cast<double>(end - first) < whole) {
      dropped += end - first;
      continue;
    }
    block.times[bins] = window.start_of(bin);
    if (!block.lines.empty()) block.lines[bins] = block.lines[first];
    for (std::vector<double>& values : block.values) {
      values[bins] = combine(std::span(values).subspan(first, end - first), mean);
    }
    if (!block.conditions.empty()) {
      const auto rows = std::span(block.conditions).subspan(first, end - first);
      block.conditions[bins] =
          std::ranges::count(rows, rows[0]) == std::ssize(rows) ? rows[0] : no_condition;
    }
    ++bins;
  }
  block.times.resize(bins);
  if (!block.conditions.empty()) block.conditions.resize(bins);
  for (std::vector<double>& values : block.values) values.resize(bins);
  return dropped;
}

}  // namespace

std::optional<std::int64_t> place_on_grid(Microseconds time, Microseconds origin, double step) {
  const double steps = static_cast<double>(time - origin) / step;
  const auto place = static_cast<std::int64_t>(steps + (steps < 0 ? -0.5 : 0.5));
  if (std::abs(steps - static_cast<double>(place)) >= 0.25) return std::nullopt;
  return place;
}

std::optional<double> likely_step(std::span<const Block> blocks) {
  if (const auto gap = sole_gap(blocks)) return static_cast<double>(*gap);
  std::vector<Microseconds> gaps;
  for (const Block& block : blocks) {
    for (std::size_t row = 1; row < block.times.size(); ++row) {
      if (block.times[row] > block.times[row - 1])
        gaps.push_back(block.times[row] - block.times[row - 1]);
    }
  }
  if (gaps.empty()) return std::nullopt;
  // The shortest gap is the step if no other is much more common, and all are multiples of it.
  const auto middle = gaps.begin() + static_cast<std::ptrdiff_t>((gaps.size() - 1) / 2);
  std::ranges::nth_element(gaps, middle);
  const Microseconds least = std::ranges::min(gaps);
  const auto is_multiple = [&](Microseconds gap) { return gap == least || gap % least == 0; };
  if (4 * std::ranges::count(gaps, least) >= 3 * std::ranges::count(gaps, *middle) &&
      std::ranges::all_of(gaps, is_multiple)) {
    return static_cast<double>(least);
  }
  // Otherwise the times jitter or were rounded, as thirtieths of a second or calendar months are.
  const auto median = static_cast<double>(*middle);
  const auto mean_step = [&](double step, double most_steps) {
    double length = 0;
    double steps = 0;
    for (const Microseconds gap : gaps) {
      const double count = std::round(static_cast<double>(gap) / step);
      length += count <= most_steps ? static_cast<double>(gap) : 0;
      steps += count <= most_steps ? count : 0;
    }
    return steps > 0 ? length / steps : step;
  };
  const double mean = mean_step(mean_step(median, 1), HUGE_VAL);
  const double rounded =
      mean < table::one_day ? std::round(mean / table::one_second) * table::one_second : median;
  for (const double step : {rounded, median, mean}) {
    if (step > 0 && keep_to_step(blocks, step)) return step;
  }
  return median;
}

void put_in_bins(Records& records, const SeriesRequest& request) {
  const bool each_alone = records.shape == Records::Shape::files;
  const double shared = each_alone ? 0 : rows_in_bin(records.blocks, records, request);
  std::size_t dropped = 0;
  for (Block& block : records.blocks) {
    const double whole = each_alone ? rows_in_bin({&block, 1}, records, request) : shared;
    dropped += bin_block(block, records.window, whole, request.bin_mean);
    if (block.times.empty() && (each_alone || records.blocks.size() == 1)) {
      throw InputError("--bin-width: {} does not fill one bin: give a shorter one", block.path);
    }
  }
  std::erase_if(records.blocks, [](const Block& block) { return block.times.empty(); });
  records.count_left_out(dropped, "row", "in incomplete bins");
  records.layout += request.bin_mean ? ", averaged in bins" : ", summed in bins";
}

}  // namespace crowdspin::inputs
