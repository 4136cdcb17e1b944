#include "crowdspin/inputs/codes.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/table/reader.hpp"
#include "inputs/label_key.hpp"
#include "inputs/synthetic_mark.hpp"

namespace crowdspin::inputs {
namespace {

using fieldstudy::Scale;

/// Dots and stars are the usual marks in reliability tables, where "none" is a category.
bool is_uncoded(std::string_view cell) {
  return cell == "." || cell == "*" || (table::is_missing(cell) && lower_case(cell) != "none");
}

bool names_units(std::string_view header) {
  return table::is_one_of(header, {"unit", "units", "unit id", "id", "item", "case", "clip",
                                   "video", "group", "subject"});
}

bool names_remarks(std::string_view header) {
  return table::is_one_of(header, {"remark", "remarks", "comment", "comments", "note", "notes"});
}

bool names_total(std::string_view unit) {
  return table::is_one_of(unit, {"total", "totals", "sum", "mean", "average"});
}

std::set<std::string> sampled_codes(const table::Layout& layout, std::size_t column) {
  std::set<std::string> codes;
  for (const table::Row& row : layout.sample) {
    if (!is_uncoded(row[column])) codes.insert(table::folded(row[column]));
  }
  return codes;
}

/// Words above numbers are a header. Above words they are one too, unless they could be codes.
void settle_header(table::Reader& reader) {
  const table::Layout& layout = reader.layout();
  if (layout.has_header || layout.sample.empty() ||
      reader.format().header != table::Header::detect) {
    return;
  }
  const table::Row& top = layout.sample.front();
  std::set<std::string_view> below;
  for (const table::Row& row : std::span(layout.sample).subspan(1)) {
    below.insert(row.begin(), row.end());
  }
  const auto is_word = [](const std::string& cell) {
    return table::kind_of(cell) == table::Kind::text;
  };
  const auto is_code = [&](const std::string& cell) {
    return is_word(cell) && below.contains(cell);
  };
  const bool is_distinct = std::set(top.begin(), top.end()).size() == top.size();
  if (!is_distinct || !(is_word(top.back()) || names_units(top.front()))) return;
  if (std::ranges::any_of(top, is_code)) {
    throw InputError("{}: the first row could be coders or codes: add --header yes or --header no",
                     reader.path());
  }
  reader.take_first_row_as_header();
}

/// The coders, unless a column might hold something else, which would silently lower alpha.
std::vector<std::size_t> guess_coders(const table::Reader& reader, Scale scale, CodeTable& result) {
  const table::Layout& layout = reader.layout();
  std::vector<std::set<std::string>> codes;
  std::unordered_map<std::string, int> columns_with;
  for (std::size_t column = 0; column < reader.columns(); ++column) {
    codes.push_back(sampled_codes(layout, column));
    for (const std::string& code : codes.back()) ++columns_with[code];
  }
  std::vector<std::size_t> coders;
  for (std::size_t column = 0; column < reader.columns(); ++column) {
    const std::string_view name = layout.names[column];
    const std::size_t distinct = codes[column].size();
    const auto own = static_cast<std::size_t>(std::ranges::count_if(
        codes[column], [&](const std::string& code) { return columns_with[code] == 1; }));
    const bool is_text = layout.kinds[column] == table::Kind::text;
    const bool never_repeats = column == 0 && distinct == layout.sample.size() && distinct > 2;
    const bool is_index = column == 0 && layout.has_header && name.empty();
    if (is_index || names_units(name) || names_remarks(name) ||
        (never_repeats && is_text && own == distinct)) {
      result.ignored_columns.push_back(reader.describe(column));
      continue;
    }
    const auto rises = [&](const table::Row& a, const table::Row& b) {
      return parse_number(a[0]) < parse_number(b[0]);
    };
    const bool numbers_units =
        never_repeats && distinct > 4 && 2 * own >= distinct &&
        (scale <= Scale::ordinal || std::ranges::is_sorted(layout.sample, rises));
    const bool stands_apart = own == distinct && (distinct > 1 || (distinct == 1 && is_text));
    if (numbers_units || (scale == Scale::nominal && stands_apart)) {
      throw InputError(
          "{}: {} may not be a coder, since its values are unlike the others': name "
          "the coders with --columns",
          reader.path(), reader.describe(column));
    }
    coders.push_back(column);
  }
  return coders;
}

/// Turns cells into numbers: their own, or their places among the categories.
class CodeBook {
 public:
  explicit CodeBook(const CodeRequest& request) : scale_(request.scale), names_(request.levels) {
    for (const std::string& level : names_) {
      if (!places_.try_emplace(table::folded(level), places_.size()).second) {
        throw InputError("--levels names {} twice: keep one", quote(level));
      }
    }
  }

  double code(table::Reader& reader, std::size_t column) {
    const std::string_view cell = reader.cell(column);
    if (is_uncoded(cell)) return missing;
    const bool is_number = table::kind_of(cell) == table::Kind::number;
    if (scale_ == Scale::nominal) {
      const std::string key = is_number ? fmt::to_string(reader.number(column)) : label_key(cell);
      const auto [entry, is_new] = places_.try_emplace(key, names_.size());
      if (is_new) names_.emplace_back(cell);
      return static_cast<double>(entry->second);
    }
    if (!names_.empty()) {
      const auto entry = places_.find(table::folded(cell));
      if (entry != places_.end()) return static_cast<double>(entry->second);
      reader.reject(column, "is not among the --levels." + suggestion(cell, names_));
    }
    if (!is_number) {
      reader.reject(column,
                    "is no number: words need --scale nominal, or --scale ordinal with "
                    "--levels; --columns leaves out what is no coder");
    }
    const double value = reader.number(column);
    if (scale_ == Scale::ratio && value < 0) {
      reader.reject(column, "is negative, which a ratio scale cannot be: use --scale interval");
    }
    if (std::abs(value) > 1e100) reader.reject(column, "is beyond the limit of 1e100: rescale");
    return value;
  }

  [[nodiscard]] const std::vector<std::string>& categories() const { return names_; }

 private:
  Scale scale_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, std::size_t> places_;
};

}  // namespace

CodeTable read_codes(const std::string& path, const CodeRequest& request,
                     const table::Format& format) {
  table::Reader reader(path, format);
  settle_header(reader);
  CodeTable result;
  std::vector<std::size_t> coders;
  for (const std::string& name : request.columns) {
    coders.push_back(reader.column(name, "--columns"));
    if (std::ranges::count(coders, coders.back()) > 1) {
      throw InputError("--columns names {} twice: keep one", reader.describe(coders.back()));
    }
  }
  if (coders.empty()) coders = guess_coders(reader, request.scale, result);
  if (coders.size() < 2) {
    throw InputError("{}: agreement needs two coders or more: give each a column", path);
  }
  for (const std::size_t column : coders) {
    const std::string& name = reader.layout().names[column];
    result.coders.push_back(name.empty() ? reader.describe(column) : name);
  }
  CodeBook book(request);
  std::vector<double> codes;
  const bool has_unit_names = std::ranges::count(coders, 0) == 0;
  while (reader.next()) {
    if (has_unit_names && names_total(reader.cell(0))) {
      reader.reject(0, "looks like a row of totals: remove it, or rename the unit");
    }
    for (const std::size_t column : coders) codes.push_back(book.code(reader, column));
  }
  result.codes = Matrix<double>(codes.size() / coders.size(), coders.size());
  std::ranges::copy(codes, result.codes.flat().begin());
  result.categories = book.categories();
  result.synthetic = is_marked_synthetic(reader.layout());
  return result;
}

}  // namespace crowdspin::inputs
