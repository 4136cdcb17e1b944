#include "inputs/series/clues.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/error.hpp"

namespace crowdspin::inputs {
namespace {

/// pandas names unnamed columns 0,1,2,..., which could also be a row of data.
void settle_counting_header(table::Reader& reader) {
  const table::Layout& layout = reader.layout();
  if (layout.has_header || reader.format().header != table::Header::detect ||
      layout.sample.size() < 2 || layout.separator == ' ' || reader.columns() < 2) {
    return;
  }
  const auto width = static_cast<double>(reader.columns());
  double largest = 0;
  bool has_fractions = false;
  for (std::size_t column = 0; column < reader.columns(); ++column) {
    if (layout.sample.front()[column] != std::to_string(column)) return;
    const std::vector<double> numbers = first_numbers(reader, column);
    if (column == 0 && look_like_elapsed_times(numbers)) return;
    for (const double number : std::span(numbers).subspan(1)) {
      largest = std::max(largest, number);
      has_fractions = has_fractions || number != std::floor(number);
    }
  }
  if (width > 4 || has_fractions || (largest == 1 && width > 2)) {
    reader.take_first_row_as_header();
  } else if (largest >= 10 && width > 2) {
    throw InputError(
        "{}: its first row, 0,1,2..., may be data or the header that pandas writes: "
        "give --header yes or --header no",
        reader.path());
  }
}

}  // namespace

std::vector<double> first_numbers(const table::Reader& reader, std::size_t column) {
  std::vector<double> numbers;
  for (const table::Row& row : reader.layout().sample) {
    const std::string& cell = row[column];
    const auto number = table::likely_number(cell);
    if (number) numbers.push_back(*number);
  }
  return numbers;
}

bool strictly_rises(const std::vector<double>& numbers) {
  return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
}

bool are_evenly_spaced(std::vector<double> numbers) {
  std::ranges::sort(numbers);
  if (numbers.size() < 2 || !strictly_rises(numbers)) return false;
  std::vector<double> gaps;
  for (std::size_t i = 1; i < numbers.size(); ++i) gaps.push_back(numbers[i] - numbers[i - 1]);
  const double step = std::ranges::min(gaps);
  const auto even = std::ranges::count_if(gaps, [&](double gap) { return gap < 1.1 * step; });
  return 2 * static_cast<std::size_t>(even) > gaps.size();
}

bool look_like_unix_times(const std::vector<double>& numbers) {
  if (numbers.size() < 2) return false;
  const auto [least, most] = std::ranges::minmax(numbers);
  const double seconds = least < 1e11 ? least : least / 1e3;
  if (seconds < 6e8 || seconds > 4e9 || most > 1.2 * least || most == least) return false;
  std::int64_t step = 0;
  for (const double number : numbers) step = std::gcd(step, std::llround(number - numbers[0]));
  return strictly_rises(numbers) || are_evenly_spaced(numbers) || (step > 0 && step % 15 == 0);
}

bool look_like_elapsed_times(const std::vector<double>& numbers) {
  const bool rises = strictly_rises(numbers);
  return (rises && numbers.size() >= 20) ||
         (numbers.size() >= (rises ? 4U : 12U) && are_evenly_spaced(numbers));
}

table::Reader open_series_table(const std::string& path, const SeriesRequest& request) {
  std::vector<std::string> known;
  const auto add = [&](const std::string& name) {
    if (table::kind_of(name) == table::Kind::text) known.push_back(table::folded(name));
  };
  std::ranges::for_each(request.time_column, add);
  std::ranges::for_each(request.channel_column, add);
  add(request.value_column);
  add(request.segment_column);
  add(request.condition_column);
  table::Hints hints;
  if (!known.empty()) {
    hints.is_header = [known](table::Cells cells) {
      return std::ranges::all_of(known, [&](const std::string& name) {
        return std::ranges::find(cells, name, table::folded) != cells.end();
      });
    };
  }
  table::Reader reader(path, request.format, hints);
  settle_counting_header(reader);
  return reader;
}

bool has_digit_rows(const table::Reader& reader, const SeriesRequest& request) {
  const std::vector<table::Row>& rows = reader.layout().sample;
  if (reader.columns() != 1) return false;
  bool is_no_number = false;  // a leading zero, or more digits than a count has
  for (const table::Row& row : rows) {
    if (row[0].find_first_not_of("01") != std::string::npos) return false;
    is_no_number =
        is_no_number ||
        (row[0].size() > 1 && (row[0][0] == '0' || row[0].size() > 6 || request.expects_spins));
  }
  return is_no_number;
}

std::vector<double> digits_of_row(const table::Reader& reader) {
  const std::string_view row = reader.cell(0);
  const std::size_t width = reader.layout().sample.front()[0].size();
  if (row.size() != width || row.find_first_not_of("01") != row.npos) {
    reader.reject(0, fmt::format("is not {} digits of 0 and 1, as the first row is: correct it, "
                                 "and keep its leading zeros",
                                 width));
  }
  std::vector<double> digits(width);
  std::ranges::transform(row, digits.begin(), [](char digit) { return digit - '0'; });
  return digits;
}

}  // namespace crowdspin::inputs
