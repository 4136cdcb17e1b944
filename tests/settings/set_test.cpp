#include "crowdspin/settings/set.hpp"

#include <cmath>

#include "crowdspin/core/grid.hpp"
#include "support/checks.hpp"

namespace crowdspin::settings {
namespace {

struct Declared {
  std::size_t count = 32;
  double level = 0.05;
  Duration pause{600, true};
  std::vector<double> grid = linear_grid(0.01, 1, 0.01);
  std::optional<double> shift;
  Set set;

  Declared() {
    set.add("count", count, "Runs").at_least(2);
    set.add("level", level, "Level").below(1);
    set.add("pause", pause, "Pause");
    set.add("grid", grid, "Grid").above(0);
    set.add("shift", shift, "Shift");
  }
};

TEST(Settings, TakeTheirDefaultsFromTheirVariables) {
  Declared declared;
  EXPECT_EQ(declared.set.find("count")->description(), "Runs (at least 2; default 32)");
  EXPECT_EQ(declared.set.find("pause")->default_words(), Words{"10min"});
  EXPECT_EQ(declared.set.find("grid")->default_words(), Words{"0.01:1:0.01"});
  EXPECT_TRUE(declared.set.find("shift")->default_words().empty());
}

TEST(Settings, WordsReadBackToTheSameBits) {
  for (const std::vector<double>& grid : {linear_grid(0.25, 3.4, 0.05),
                                          linear_grid(5, -1, -0.3),
                                          geometric_grid(1, 9, 1.1),
                                          {0.1, 0.2, 0.1 + 0.2, 0.4}}) {
    EXPECT_EQ(parse_grid(to_words(grid).front()), grid);
  }
}

TEST(Settings, AreGivenIfTheyDifferFromTheirDefaults) {
  Declared declared;
  declared.set.find("level")->assign({"5e-2"});
  declared.shift = 0;
  const Given given = declared.set.check();
  EXPECT_TRUE(given.has("shift"));
  EXPECT_FALSE(given.has("level") || given.has("grid"));
}

TEST(Settings, AreCheckedHoweverTheyWereSet) {
  const auto checked = [](const auto& change) {
    Declared declared;
    change(declared);
    return declared.set.check();
  };
  EXPECT_REFUSED(checked([](Declared& d) { d.count = 1; }), "--count: 1 is out of range");
  EXPECT_REFUSED(checked([](Declared& d) { d.level = NAN; }), "--level: 'nan' is not a number");
  EXPECT_REFUSED(checked([](Declared& d) { d.grid.clear(); }), "--grid is needed");
  EXPECT_REFUSED(checked([](Declared& d) { d.grid[3] = 0; }), "above 0");
}

}  // namespace
}  // namespace crowdspin::settings
