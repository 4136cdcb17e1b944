#include "crowdspin/table/frame.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "crowdspin/core/archive.hpp"
#include "crowdspin/core/checksum.hpp"
#include "crowdspin/core/clock.hpp"
#include "crowdspin/core/error.hpp"
#include "table/sample.hpp"

namespace crowdspin::table {
namespace {

Frame::Numbers values_of(Frame::Numbers numbers) { return numbers; }
auto values_of(const Frame::Dates& dates) { return dates.microseconds; }
auto values_of(const Frame::Texts& texts) { return texts.codes; }

std::string text_of(Frame::Numbers numbers, std::size_t row) {
  return std::isnan(numbers[row]) ? "" : fmt::to_string(numbers[row] + 0.0);
}

std::string text_of(const Frame::Dates& dates, std::size_t row) {
  const std::int64_t time = dates.microseconds[row];
  if (time == Frame::no_time) return "";
  return dates.are_utc ? format_date(time) + 'Z' : format_date(time);
}

std::string text_of(const Frame::Texts& texts, std::size_t row) {
  const auto code = static_cast<std::size_t>(texts.codes[row]);
  return code < texts.labels.size() ? std::string(trimmed(texts.labels[code])) : "";
}

}  // namespace

const Frame* Format::frame(const std::string& path) const {
  return frames != nullptr && frames->contains(path) ? &frames->at(path) : nullptr;
}

void Frame::add(Column column) {
  const std::size_t length = std::visit([](const auto& c) { return values_of(c).size(); }, column);
  if (!columns.empty() && length != rows) throw InputError("A table's columns differ in length.");
  rows = length;
  columns.push_back(std::move(column));
}

std::string Frame::cell(std::size_t row, std::size_t column) const {
  return std::visit([&](const auto& values) { return text_of(values, row); }, columns[column]);
}

std::uint64_t Frame::checksum() const {
  Bytes parts = pack(names, synthetic);
  for (const Column& column : columns) {
    const auto bytes =
        std::visit([](const auto& c) { return std::as_bytes(values_of(c)); }, column);
    parts += pack(crowdspin::checksum({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
    if (const auto* const texts = std::get_if<Texts>(&column)) parts += pack(texts->labels);
  }
  return crowdspin::checksum(parts);
}

Layout layout_of(const Frame& frame) {
  const std::size_t width = frame.columns.size();
  Layout layout;
  layout.has_header = !frame.names.empty();
  for (const std::string& name : frame.names) layout.names.emplace_back(trimmed(name));
  layout.names.resize(width);
  if (frame.synthetic) layout.comments.emplace_back("# synthetic");

  // About as many rows as are sampled of a file.
  const std::size_t most_rows = std::clamp<std::size_t>(16'000 / (width + 1), 32, 1000);
  layout.sample.resize(std::min(frame.rows, most_rows));
  std::vector<SampleRow> rows;
  for (Row& row : layout.sample) {
    for (std::size_t column = 0; column < width; ++column) {
      row.push_back(frame.cell(rows.size(), column));
    }
    rows.push_back({.cells = {row.begin(), row.end()}, .filled = width});
  }
  layout.kinds = commonest_kinds(rows, width);
  for (std::size_t column = 0; column < width; ++column) {
    // Infinite numbers look like text, and must be refused rather than left out.
    const bool holds_numbers = std::holds_alternative<Frame::Numbers>(frame.columns[column]);
    if (holds_numbers && layout.kinds[column] == Kind::text) layout.kinds[column] = Kind::number;
  }
  return layout;
}

}  // namespace crowdspin::table
