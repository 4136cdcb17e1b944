#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "crowdspin/core/series.hpp"
#include "crowdspin/table/frame.hpp"
#include "table/ascii.hpp"
#include "table/reader_state.hpp"

namespace crowdspin::table {
namespace {

template <class CellAt>
void weigh_row(MarkEvidence& evidence, const std::vector<Kind>& kinds, CellAt cell_at) {
  for (std::size_t column = 0; column < kinds.size(); ++column) {
    const std::string_view cell = cell_at(column);
    if (kinds[column] == Kind::text || evidence.proven[column] != 0 || is_missing(cell)) {
      continue;
    }
    evidence.proven[column] = proven_mark(cell);
    if (cell.find_first_of(".,") == std::string_view::npos) {
      evidence.has_whole[column] = true;
    }
  }
}

/// The mark that the column proves, or else the one on which all other columns agree.
char agreed_mark(const MarkEvidence& evidence, std::size_t column) {
  if (evidence.proven[column] != 0) {
    return evidence.proven[column];
  }
  const bool point = std::ranges::find(evidence.proven, '.') != evidence.proven.end();
  const bool comma = std::ranges::find(evidence.proven, ',') != evidence.proven.end();
  if (point == comma) {
    return 0;
  }
  return point ? '.' : ',';
}

/// The value of one to four digits, or -1. No branch hangs on their number, which varies at random
/// in a table of counts.
int short_count(std::string_view text) {
  std::uint32_t digits = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    digits |= std::uint32_t{static_cast<unsigned char>(text[std::min(i, text.size() - 1)])}
              << 8 * i;
  }
  digits ^= 0x30303030U;
  if (((digits + 0x76767676U) | digits) & 0x80808080U) return -1;
  digits <<= 8 * (4 - text.size());
  const std::uint32_t pairs = 10 * digits + (digits >> 8U);
  return static_cast<int>(100 * (pairs & 0xFFU) + (pairs >> 16U & 0xFFU));
}

/// Digits with an optional minus and `mark`, or NaN. Up to 15 digits and the power of ten are exact
/// as doubles, so their quotient is correctly rounded.
double short_decimal(std::string_view text, char mark) {
  static constexpr std::array<double, 16> powers{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const int sign = text.starts_with('-') ? -1 : 1;
  text.remove_prefix(sign < 0 ? 1 : 0);
  if (text.empty() || text.size() >= powers.size()) return missing;
  std::int64_t whole = 0;
  std::size_t decimals = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (is_digit(text[i])) {
      whole = 10 * whole + (text[i] - '0');
    } else if (text[i] == mark && decimals == 0 && i + 1 < text.size()) {
      decimals = text.size() - i - 1;
    } else {
      return missing;
    }
  }
  const auto digits = static_cast<double>(sign * whole);
  return decimals == 0 ? digits : digits / powers[decimals];
}

}  // namespace

double Reader::number(std::size_t column) {
  if (frame_ != nullptr) {
    const auto* const numbers = std::get_if<Frame::Numbers>(&frame_->columns[column]);
    const double value = numbers == nullptr ? INFINITY : (*numbers)[frame_rows_read_ - 1];
    if (std::isinf(value)) return marked_number(column);
    return std::isnan(value) ? missing : value + 0.0;  // One NaN and one zero, as in a file.
  }
  const std::string_view text = cells_[column];
  if (const int count = text.empty() || text.size() > 4 ? -1 : short_count(text); count >= 0) {
    return count;
  }
  const double value = short_decimal(text, state_->marks[column]);
  return std::isnan(value) ? marked_number(column) : value;
}

double Reader::marked_number(std::size_t column) {
  const std::string_view text = cell(column);
  if (is_missing(text)) return missing;
  char& mark = state_->marks[column];
  if (mark == 0 && text.find_first_of(".,") != std::string_view::npos &&
      kind_of(text) == Kind::number) {
    mark = proven_mark(text);
    mark = mark != 0 ? mark : mark_for_ambiguous(column);
  }
  if (const auto value = number_in(text, mark != 0 ? mark : '.')) {
    return *value + 0.0;  // -0 is 0, as in the shortcuts
  }
  if (mark != 0 && proven_mark(text) != 0) {
    reject(column, fmt::format("is ambiguous, since this column is read with a decimal {}: "
                               "write all numbers alike, or correct --decimal",
                               mark == '.' ? "point" : "comma"));
  }
  reject(column,
         "is not a finite number: correct it, leave the cell empty if the value is missing, or "
         "remove the row if it holds units or totals");
}

/// Decides whether the mark in 1,234 or 1.234 is a decimal mark or groups thousands.
char Reader::mark_for_ambiguous(std::size_t column) {
  const std::string_view text = cell(column);
  const char written = text[text.find_first_of(".,")];
  const char separator = layout().separator;
  if (!state_->evidence) {
    state_->evidence = {std::vector<char>(columns_), std::vector<bool>(columns_)};
    for (const Row& row : layout().sample) {
      weigh_row(*state_->evidence, layout().kinds,
                [&](std::size_t index) { return std::string_view(row[index]); });
    }
  }
  MarkEvidence& evidence = *state_->evidence;
  const bool is_plain_csv = written == '.' && separator == ',';
  if (agreed_mark(evidence, column) == 0 && !is_plain_csv && !evidence.from_whole_file) {
    Reader all = reopen();
    while (all.next()) {
      weigh_row(evidence, layout().kinds, [&](std::size_t index) { return all.cell(index); });
    }
    evidence.from_whole_file = true;
  }
  if (const char mark = agreed_mark(evidence, column); mark != 0) {
    return mark;
  }
  // With no proof, the mark must be the one that goes with the separator, and the column must not
  // look like counts around a thousand: 980 beside 1.020.
  const bool is_usual = (written == ',') == (separator == ';');
  if (is_plain_csv || (is_usual && !evidence.has_whole[column])) {
    return written;
  }
  reject(column,
         "is ambiguous, since its mark may be a decimal mark or group thousands: give --decimal "
         "point or --decimal comma");
}

}  // namespace crowdspin::table
