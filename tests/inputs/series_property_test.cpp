#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <ctime>
#include <map>

#include "crowdspin/core/random.hpp"
#include "crowdspin/inputs/network_file.hpp"
#include "crowdspin/inputs/series.hpp"
#include "support/text_file.hpp"

// Random data is written in a random dialect, and must come back as it was.
namespace crowdspin::inputs {
namespace {

using TextRow = std::vector<std::string>;

class RandomDialect {
 public:
  explicit RandomDialect(Random& random) : random_(random) {}

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_.below(choices.size())];
  }

  std::string number(double value) {
    if (is_missing(value)) return pick({separator_ == ' ' ? "NA" : "", "NA", "NaN", "null"});
    std::string text = fmt::format(fmt::runtime(pick({"{}", "{:.2f}", "{:e}"})), value);
    if (decimal_comma_) std::ranges::replace(text, '.', ',');
    return text;
  }

  /// Written by the C library, which shares no code with the reader.
  [[nodiscard]] std::string time(std::time_t seconds) const {
    if (time_form_ == "seconds") return std::to_string(seconds);
    if (time_form_ == "milliseconds") return std::to_string(1000 * seconds);
    if (time_form_.ends_with("+02:00")) seconds += 7200;
    std::tm parts{};
    std::string text(64, '\0');
    text.resize(
        std::strftime(text.data(), text.size(), time_form_.c_str(), gmtime_r(&seconds, &parts)));
    return text;
  }

  std::string file(const TextRow& header, std::vector<TextRow> rows) {
    for (std::size_t i = rows.size(); i > 1 && shuffles_; --i)
      std::swap(rows[i - 1], rows[random_.below(i)]);
    std::string text = pick({"", "\xEF\xBB\xBF"});
    if (random_.below(3) == 0)
      text += pick({"# a note; with, marks", "Export of May"}) + line_end_ + line_end_;
    text += line(header);
    for (const TextRow& row : rows) {
      text += line(row);
      if (random_.below(20) == 0) text += pick({"", " ", "# \"note"}) + line_end_;
    }
    return text;
  }

 private:
  std::string line(TextRow cells) {
    for (std::string& cell : cells) {
      if (quotes_all_ || cell.find_first_of({separator_, '"', '\n'}) != std::string::npos) {
        std::string inner;
        for (const char byte : cell) inner.append(byte == '"' ? 2 : 1, byte);
        cell = '"' + inner + '"';
      }
      cell += padding_;
    }
    if (has_trailing_separator_) cells.emplace_back();
    return fmt::format("{}{}", fmt::join(cells, std::string(1, separator_)), line_end_);
  }

  Random& random_;
  char separator_ = pick({',', ';', '\t', ' '});
  bool decimal_comma_ = pick({false, true});
  bool quotes_all_ = pick({false, false, true});
  bool has_trailing_separator_ = pick({false, false, true});
  bool shuffles_ = pick({false, true});
  std::string padding_ = pick({"", "", " "});
  std::string line_end_ = pick({"\n", "\r\n", "\r", "\r\r\n"});
  std::string time_form_ =
      pick({"%F %T", "%FT%TZ", "%FT%T.000+02:00", "%a %b %d %T +0000 %Y", "%d/%m/%Y %T",
            "%m/%d/%Y %I:%M:%S %p", "%d.%m.%Y %T", "seconds", "milliseconds"});
};

const TextRow awkward_names{"A Coruña", "b;1", "c, \"the\" third", "d\nd", "Москва", "東京"};
constexpr std::time_t first_time = 1305709500;  // on an 18th, so that the order of dates shows

void expect_same_series(const Series& read, const Matrix<double>& values, double step,
                        const std::string& text) {
  const std::string shown = text.substr(0, 400);
  ASSERT_EQ(read.names, TextRow(awkward_names.begin(), awkward_names.begin() + values.rows()))
      << shown;
  EXPECT_EQ(read.start, first_time) << shown;
  EXPECT_EQ(read.step, step) << shown;
  const auto same = [](double a, double b) { return a == b || (is_missing(a) && is_missing(b)); };
  EXPECT_TRUE(std::ranges::equal(read.values.flat(), values.flat(), same)) << shown;
}

TEST(SeriesProperty, WideAndLongTablesComeBack) {
  for (std::size_t seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    Random random(RandomKey(seed).child("table"));
    RandomDialect dialect(random);
    // Some files are longer than the pieces in which they are read.
    Matrix<double> values(1 + random.below(6), seed % 50 < 2 ? 6000 : 5 + random.below(40),
                          missing);
    const int step = dialect.pick({1, 60, 900});
    const bool is_long = seed % 2 == 1;
    std::vector<TextRow> rows;
    for (std::size_t t = 0; t < values.columns(); ++t) {
      const bool is_inner = t > 3 && t + 1 < values.columns();
      if (is_inner && random.below(10) == 0) continue;
      TextRow row{dialect.time(first_time + step * t)};
      for (std::size_t c = 0; c < values.rows(); ++c) {
        if (random.below(10) > 0) values(c, t) = random.below(8000) / 4.0 - 500;
        row.push_back(dialect.number(values(c, t)));
        if (is_long) rows.push_back({row[0], awkward_names[c], row.back()});
      }
      if (!is_long) rows.push_back(row);
    }
    TextRow header{dialect.pick({"time", "Timestamp", "DATE"}), "city", "value"};
    SeriesRequest request{.channel_column = {"CITY"}};
    if (!is_long) {
      header.resize(1);
      header.insert(header.end(), awkward_names.begin(), awkward_names.begin() + values.rows());
      request = {};
    }
    const std::string text = dialect.file(header, rows);
    const testing::TextFile file(text);
    request.files = {file.path()};
    ASSERT_NO_THROW(expect_same_series(read_series(request).series, values, step, text))
        << text.substr(0, 400);
  }
}

TEST(SeriesProperty, EventLogsGiveTheirCounts) {
  for (std::size_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(RandomKey(seed).child("log"));
    RandomDialect dialect(random);
    Matrix<double> counts(1 + random.below(6), 2 + random.below(600));
    std::vector<TextRow> rows;
    for (std::size_t event = 0, events = seed % 50 == 0 ? 20'000 : 30; event < events; ++event) {
      const std::size_t channel = event < counts.rows() ? event : random.below(counts.rows());
      const std::size_t bin =
          event < 2 ? event * (counts.columns() - 1) : random.below(counts.columns());
      ++counts(channel, bin);
      rows.push_back({awkward_names[channel],
                      dialect.time(first_time + 60 * bin + random.below(60)), "said \"so\""});
    }
    const std::string text = dialect.file({"city", "created_at", "text"}, rows);
    const testing::TextFile file(text);
    const SeriesRequest request{.files = {file.path()}, .channel_column = {"1"}};
    ASSERT_NO_THROW(expect_same_series(read_series(request).series, counts, 60, text))
        << text.substr(0, 400);
  }
}

TEST(NetworkProperty, EdgeListsAndMatricesComeBack) {
  using Arcs = std::map<std::pair<std::string, std::string>, double>;
  for (std::size_t seed = 0; seed < 200; ++seed) {
    SCOPED_TRACE(seed);
    Random random(RandomKey(seed).child("network"));
    RandomDialect dialect(random);
    const bool is_matrix = seed % 2 == 1;
    Arcs arcs;
    std::vector<TextRow> rows;
    for (const std::string& from : awkward_names) {
      TextRow row{from};
      for (const std::string& to : awkward_names) {
        const double weight = random.below(2) * (1 + random.below(8000)) / 4.0;
        row.push_back(dialect.number(weight));
        if (weight > 0) arcs[{from, to}] = weight;
        if (weight > 0 && !is_matrix) rows.push_back({from, to, row.back()});
      }
      if (is_matrix) rows.push_back(row);
    }
    TextRow header{"name"};
    header.insert(header.end(), awkward_names.begin(), awkward_names.end());
    const std::string text =
        dialect.file(is_matrix ? header : TextRow{"one", "other", "Weight"}, rows);
    network::TieList list;
    ASSERT_NO_THROW(list = read_network(testing::TextFile(text).path(), {.directed = true}).ties)
        << text;
    Arcs read;
    for (std::size_t i = 0; i < list.ties.size(); ++i) {
      read[{list.names[list.ties[i].from], list.names[list.ties[i].to]}] = list.weights.at(i);
    }
    EXPECT_EQ(read, arcs) << text;
  }
}

}  // namespace
}  // namespace crowdspin::inputs
