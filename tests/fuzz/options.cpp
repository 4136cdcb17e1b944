#include <cmath>

#include "crowdspin/core/text.hpp"
#include "crowdspin/options/ini.hpp"
#include "crowdspin/options/set.hpp"
#include "fuzz.hpp"

// Command lines and configuration files, with the grids and durations in them.
void crowdspin::fuzz::read(Case& input) {
  std::string config;
  bool flag = false;
  int level = 0;
  std::size_t count = 0;
  double real = 0;
  Duration time;
  std::vector<std::string> words;
  std::vector<std::size_t> sizes;
  std::vector<double> grid;
  std::vector<Duration> lags;
  options::Set set("run");
  set.add("flag", flag, "");
  set.add("level", level, "");
  set.add("count", count, "").fallback("1");
  set.add("real", real, "").above(0);
  set.add("time", time, "");
  set.add("words", words, "").comma_separated();
  set.add("sizes", sizes, "");
  set.add("grid", grid, "");
  set.add("lags", lags, "");

  if (input.text().starts_with('-')) {
    const std::vector<std::string_view> arguments = split(input.text(), ' ');
    set.parse({arguments.begin(), arguments.end()});
  } else {
    set.add("config", config, "");
    set.parse({"--config", input.files()[0]});
    for (const options::IniEntry& entry : options::parse_ini(input.text(), "")) {
      const std::string line = "key = " + options::join_words(entry.words);
      expect(options::parse_ini(line, "").at(0).words == entry.words);
    }
  }
  expect(std::isfinite(real) && std::isfinite(time.value));
  for (const double point : grid) expect(std::isfinite(point));
  expect(!set.configuration().empty());
}
