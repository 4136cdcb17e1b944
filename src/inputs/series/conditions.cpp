#include "inputs/series/conditions.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::inputs {
namespace {

constexpr std::size_t most_listed_values = 10;

/// The conditions of each segment's samples.
using SegmentConditions = std::vector<std::vector<std::int8_t>>;

SegmentConditions filled_with(std::int8_t condition, std::span<const SegmentSpan> spans) {
  SegmentConditions segments;
  for (const SegmentSpan& span : spans) segments.emplace_back(span.samples, condition);
  return segments;
}

double steps_into(const SegmentSpan& span, Microseconds time, double step) {
  return static_cast<double>(time - span.start) / step;
}

/// A sample has the condition on which its rows agree. A long table has one for each channel.
SegmentConditions conditions_of_rows(const Records& records, std::span<const SegmentSpan> spans,
                                     double step) {
  constexpr std::int8_t no_row = -2;
  SegmentConditions segments = filled_with(no_row, spans);
  for (const Block& block : records.blocks) {
    for (std::size_t row = 0; row < block.times.size(); ++row) {
      const auto sample = std::lround(steps_into(spans[block.segment], block.times[row], step));
      std::int8_t& known = segments[block.segment][sample];
      known =
          known == no_row || known == block.conditions[row] ? block.conditions[row] : no_condition;
    }
  }
  for (auto& segment : segments) std::ranges::replace(segment, no_row, no_condition);
  return segments;
}

/// Each segment is split by its own times. A bin that reaches across the split is on neither side.
SegmentConditions sides_of_split(const Records& records, std::span<const SegmentSpan> spans,
                                 double step, Microseconds split) {
  std::vector<double> places;
  for (const SegmentSpan& span : spans) places.push_back(steps_into(span, split, step));
  // Rows may lie off the grid, as calendar months do, and their own times decide.
  const bool has_bins = records.window.width > 0;
  for (const Block& block : records.blocks) {
    if (has_bins) break;
    const auto sample_at = [&](Microseconds time) {
      return std::round(steps_into(spans[block.segment], time, step));
    };
    double& place = places[block.segment];
    const auto later = std::ranges::lower_bound(block.times, split);
    if (later != block.times.end()) place = std::min(place, sample_at(*later));
    if (later != block.times.begin()) place = std::max(place, sample_at(*(later - 1)) + 1);
  }
  SegmentConditions segments = filled_with(1, spans);
  for (std::size_t s = 0; s < segments.size(); ++s) {
    for (std::size_t t = 0; t < spans[s].samples && static_cast<double>(t) < places[s]; ++t) {
      segments[s][t] = has_bins && static_cast<double>(t + 1) > places[s] ? no_condition : 0;
    }
  }
  return segments;
}

std::vector<std::string> names_of_sides(const Records& records, Microseconds split,
                                        const std::string& as_typed) {
  const bool is_elapsed = records.axis == Axis::elapsed || records.window.rate;
  std::string time = is_elapsed ? as_typed : describe_time(split, records.axis);
  if (records.axis == Axis::dates && split % table::one_day == 0) time.erase(time.find(' '));
  return {"before " + time, "from " + time};
}

}  // namespace

void ConditionColumn::append_to(Block& block) {
  if (!column_) return;
  block.conditions.push_back(reader_.lacks_name(*column_)
                                 ? no_condition
                                 : static_cast<std::int8_t>(labels_.add(reader_.cell(*column_))));
  if (labels_.size() > most_listed_values) refuse_values();
}

void ConditionColumn::finish(Records& records) const {
  if (!column_) return;
  if (labels_.size() != 2) refuse_values();
  if (const auto note = labels_.merge_note()) records.notes.push_back(*note);
  const std::string& header = reader_.layout().names[*column_];
  for (const std::string& label : labels_.names()) {
    records.condition_names.push_back(
        fmt::format("{} = {}", header.empty() ? reader_.describe(*column_) : header, label));
  }
}

void ConditionColumn::refuse_values() const {
  throw InputError(
      "--condition-column: {} of {} must have two values in the rows that are read, and has {}{}{}"
      ". An empty cell is in neither condition",
      reader_.describe(column_.value()), reader_.path(),
      labels_.size() > most_listed_values ? "at least " : "", labels_.size(),
      labels_.size() == 0 ? "" : ": " + list_names(labels_.names(), labels_.size()));
}

Conditions find_conditions(const Records& records, std::span<const SegmentSpan> spans, double step,
                           const SeriesRequest& request) {
  const std::optional<Microseconds> split = records.window.split;
  if (!split && records.condition_names.empty()) return {};
  Conditions conditions;
  conditions.names =
      split ? names_of_sides(records, *split, request.split) : records.condition_names;
  for (const auto& segment : split ? sides_of_split(records, spans, step, *split)
                                   : conditions_of_rows(records, spans, step)) {
    conditions.of_sample.insert(conditions.of_sample.end(), segment.begin(), segment.end());
  }
  return conditions;
}

}  // namespace crowdspin::inputs
