#include <cmath>

#include "crowdspin/core/text.hpp"
#include "crowdspin/options/ini.hpp"
#include "crowdspin/options/parse.hpp"
#include "fuzz.hpp"

// Command lines and configuration files, with the grids and durations in them.
void crowdspin::fuzz::read(Case& input) {
  bool flag = false;
  std::size_t count = 1;
  double real = 0;
  Duration time;
  std::vector<std::string> words;
  std::vector<std::size_t> sizes;
  std::vector<double> grid;
  std::vector<Duration> lags;
  settings::Set set;
  set.add("flag", flag, "");
  set.add("count", count, "");
  set.add("real", real, "").above(0);
  set.add("time", time, "");
  set.add("words", words, "").comma_separated();
  set.add("sizes", sizes, "");
  set.add("grid", grid, "");
  set.add("lags", lags, "");

  if (input.text().starts_with('-')) {
    const std::vector<std::string_view> arguments = split(input.text(), ' ');
    options::read_arguments(set, "run", {arguments.begin(), arguments.end()});
  } else {
    options::read_configuration(set, "run", input.files()[0]);
    for (const options::IniEntry& entry : options::parse_ini(input.text(), "")) {
      const std::string line = "key = " + options::join_words(entry.words);
      expect(options::parse_ini(line, "").at(0).words == entry.words);
    }
  }
  expect(std::isfinite(real) && std::isfinite(time.value));
  for (const double point : grid) expect(std::isfinite(point));
  expect(!options::configuration(set, "run").empty());
}
