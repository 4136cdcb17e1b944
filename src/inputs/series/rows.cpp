#include "inputs/series/rows.hpp"

#include <algorithm>
#include <utility>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/memory.hpp"

namespace crowdspin::inputs {

TimedRows::TimedRows(table::Reader& reader, const Roles& roles, const SeriesRequest& request,
                     Records& records, Microseconds default_width)
    : reader_(reader), roles_(roles), records_(records) {
  if (roles.time || !roles.channel.empty() || request.time_unit || default_width > 0) {
    format_ = times_.emplace(roles.time_reader()).format();
  }
  if (format_.axis == Axis::samples && default_width > 0) default_width = table::one_second;
  records.read_comments(reader);
  records.times_are_row_numbers = !times_;
  records.window = Window(request, format_, !times_, default_width);
  const auto has_empty_cell = [](const table::Row& row) { return std::ranges::count(row, "") > 0; };
  empty_means_missing_ =
      reader.columns() == 1 || std::ranges::any_of(reader.layout().sample, has_empty_cell);
  index_counts_ = roles.index && strictly_rises(first_numbers(reader, *roles.index));
  blank_line_is_ambiguous_ = reader.columns() == 1 && !has_digit_rows(reader, request);
}

/// A row of bare separators is a sample without values where the table leaves missing cells empty.
Microseconds TimedRows::count_row() {
  const table::Reader::Skipped skipped = reader_.skipped();
  if (skipped.blank_lines > 0 && blank_line_is_ambiguous_ && time_ > 0) {
    throw InputError(
        "{}: the empty line above may be a missing sample or only a space, since the "
        "table has one column and no times: write NA in it, or remove it",
        reader_.where());
  }
  if (roles_.index) {  // a jump in the row numbers is a gap
    const double number = reader_.number(*roles_.index);
    const double jump = number - std::exchange(last_index_, number);
    const double advance = index_counts_ && jump > 1 ? std::min<double>(jump, max_samples) : 1;
    if (time_ / table::one_second > 2 * std::int64_t{max_samples})
      reader_.reject(*roles_.index, "is too large for a row number");
    return time_ + static_cast<Microseconds>(advance) * table::one_second;
  }
  if (!empty_means_missing_) empty_rows_ += skipped.empty_rows;
  const std::size_t advance = 1 + (empty_means_missing_ && time_ > 0 ? skipped.empty_rows : 0);
  return time_ + static_cast<Microseconds>(advance) * table::one_second;
}

bool TimedRows::next() {
  while (reader_.next()) {
    if (roles_.index && table::kind_of(reader_.cell(*roles_.index)) == table::Kind::text) {
      reader_.reject(*roles_.index, "is not a row number: remove the row if it holds totals");
    }
    const std::optional<Microseconds> time = times_ ? times_->read() : count_row();
    if (!time) {
      ++timeless_;
      continue;
    }
    time_ = *time;
    earliest_ = std::min(earliest_, time_);
    latest_ = std::max(latest_, time_);
    if (records_.window.holds(time_)) {
      ++kept_;
      return true;
    }
    ++outside_;
  }
  return false;
}

void TimedRows::reserve(Block& block) const {
  // Room that stays unused is never touched, but counts against `ulimit -v`.
  const double row_bytes = sizeof(double) * static_cast<double>(block.values.size() + 2);
  const auto rows = static_cast<std::size_t>(
      std::min(1.25 * static_cast<double>(reader_.likely_rows()), memory_budget() / 4 / row_bytes));
  block.times.reserve(rows);
  block.lines.reserve(rows);
  for (std::vector<double>& values : block.values) values.reserve(rows);
}

void TimedRows::append_to(Block& block) {
  block.times.push_back(time_);
  block.lines.push_back(reader_.line());
  stored_values_ += block.values.size() + 2;
  if (stored_values_ >= next_memory_check_) {
    next_memory_check_ += next_memory_check_ / 4;
    require_room(1, block.times.size(), reader_.where());
    // A growing vector briefly holds its old values and twice as much room.
    require_memory(3.0 * sizeof(double) * static_cast<double>(stored_values_),
                   fmt::format("Reading up to {},", reader_.where()),
                   "Choose a part with --from, --to or --columns.");
  }
}

void TimedRows::finish() {
  const std::string& path = reader_.path();
  if (kept_ == 0 && outside_ > 0) {
    throw InputError("--from and --to leave nothing of {}, which runs from {} to {}", path,
                     describe_time(earliest_, format_.axis), describe_time(latest_, format_.axis));
  }
  if (kept_ == 0) {
    throw InputError("{} has no rows of data{}", path, timeless_ > 0 ? " with a time" : "");
  }
  records_.agree_on_times(path, format_.axis, times_ && times_->has_zone());
  records_.count_left_out(timeless_, "row", fmt::format("of {} without a time", path));
  records_.count_left_out(outside_, "row", fmt::format("of {} outside --from and --to", path));
  records_.count_left_out(empty_rows_, "empty row", fmt::format("of {}", path));
}

std::size_t Segments::of_row() {
  if (!roles_.segment) return 0;
  if (reader_.lacks_name(*roles_.segment)) {
    reader_.reject(*roles_.segment, "names no segment: label every row");
  }
  const std::uint32_t label = labels_.add(reader_.cell(*roles_.segment));
  run_ += label != last_label_ ? 1 : 0;
  last_label_ = label;
  return roles_.time ? label : run_;
}

void Segments::finish(Records& records) const {
  if (!roles_.segment) return;
  records.layout += fmt::format(", in segments by {}", reader_.describe(*roles_.segment));
  records.segments = roles_.time ? labels_.size() : run_ + 1;
  if (!roles_.time) return;
  const std::vector<std::uint32_t> order = natural_order(labels_.names());
  std::vector<std::size_t> rank(order.size());
  for (std::size_t place = 0; place < order.size(); ++place) rank[order[place]] = place;
  for (Block& block : records.blocks) block.segment = rank[block.segment];
}

}  // namespace crowdspin::inputs
