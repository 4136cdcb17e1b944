#include "crowdspin/options/parse.hpp"

#include <fstream>

#include "support/checks.hpp"

namespace crowdspin::options {
namespace {

enum class Energy { local, total };

struct Parsed {
  std::string config;
  std::string output = "demo.h5";
  std::vector<std::string> input;
  std::vector<std::string> columns;
  std::size_t steps = 10;
  std::optional<double> shift;
  std::vector<double> temperatures{1};
  Energy energy = Energy::local;
  bool force = false;
  settings::Set set;
  settings::Given given;

  explicit Parsed(const std::vector<std::string>& arguments) {
    set.add("config", config, "File");
    set.add("output", output, "File");
    set.add("input", input, "Files").names_files();
    set.add("columns", columns, "Columns").comma_separated();
    set.add("steps", steps, "Steps").at_most(1e9);
    set.add("shift", shift, "Shift");
    set.add("temperatures", temperatures, "Turmoil").above(0);
    set.add("energy", energy, {{"local", Energy::local}, {"total", Energy::total}}, "Scale");
    set.add("force", force, "Flag");
    read_arguments(set, "demo", arguments);
    if (!config.empty()) read_configuration(set, "demo", config);
    given = set.check();
  }
};

std::string ini(const std::string& text) {
  std::string path =
      ::testing::TempDir() + "crowdspin_options_" + std::to_string(getpid()) + ".ini";
  std::ofstream(path) << text;
  return path;
}

}  // namespace

TEST(Options, ReadEveryType) {
  const Parsed parsed({"--steps=1e6", "--shift", "-0.5", "--input", "a,b", "c", "--columns", "x, y",
                       "--temperatures", "1:2:0.5", "--energy", "Total", "--force"});
  EXPECT_EQ(parsed.steps, 1'000'000U);
  EXPECT_EQ(parsed.shift, -0.5);
  EXPECT_EQ(parsed.input, (std::vector<std::string>{"a,b", "c"}));
  EXPECT_EQ(parsed.columns, (std::vector<std::string>{"x", "y"}));
  EXPECT_EQ(parsed.temperatures, (std::vector{1., 1.5, 2.}));
  EXPECT_EQ(parsed.energy, Energy::total);
  EXPECT_TRUE(parsed.force);
  EXPECT_EQ(parsed.output, "demo.h5");
  EXPECT_FALSE(parsed.given.has("output"));
}

TEST(Options, RefuseWhatWouldBeMisread) {
  EXPECT_REFUSED(Parsed({"--step", "5"}), "Did you mean --steps?");
  EXPECT_REFUSED(Parsed({"--steps", "-1"}), "--steps: -1 is not a whole number");
  EXPECT_REFUSED(Parsed({"--steps", "2.5"}), "whole number");
  EXPECT_REFUSED(Parsed({"--steps", "2000000000"}), "at most");
  EXPECT_REFUSED(Parsed({"--shift", "nan"}), "not a number");
  EXPECT_REFUSED(Parsed({"--temperatures", "0:1:0.5"}), "above 0");
  EXPECT_REFUSED(Parsed({"--energy", "totl"}), "Did you mean 'total'?");
  EXPECT_REFUSED(Parsed({"--output", "--force"}), "--output needs a value");
  EXPECT_REFUSED(Parsed({"--output", ""}), "--output needs a value");
  EXPECT_REFUSED(Parsed({"--x%option%="}), "needs a value");
  EXPECT_REFUSED(Parsed({"--=1"}), "no option");
  EXPECT_REFUSED(Parsed({"stray"}), "'stray' belongs to no option");
  EXPECT_REFUSED(Parsed({"--force", "stray"}), "'stray' belongs to no option");
  EXPECT_REFUSED(Parsed({"--steps", "1", "2"}), "'2' belongs to no option");
  EXPECT_REFUSED(Parsed({"--steps", "1", "--steps", "2"}), "twice");
  EXPECT_REFUSED(Parsed({"--steps", "1"}).given.refuse({"steps"}, "here"), "does not apply here");
  EXPECT_REFUSED(Parsed({"--steps", "10"}).given.refuse({"steps"}, "here"), "does not apply here");
  EXPECT_REFUSED(Parsed({"--steps", "1", "--force"}).given.at_most_one({"steps", "force"}),
                 "exclude");
}

TEST(Options, ReadAFileAsPeopleTypeIt) {
  const Parsed parsed(
      {"--steps", "3", "--config",
       ini("\xEF\xBB\xBF; title\r\n[Demo]\r\nSteps = 7\r\noutput=run#2.h5  # note\r\n"
           "input = \"a b\" c\r\ninput = 'd'\r\nforce = false\r\n"
           "--temperatures = 1, 2\r\ncolumns = New York, Rome")});
  EXPECT_EQ(parsed.steps, 3U);
  EXPECT_EQ(parsed.output, "run#2.h5");
  EXPECT_EQ(parsed.input, (std::vector<std::string>{"a b", "c", "d"}));
  EXPECT_EQ(parsed.temperatures, (std::vector{1., 2.}));
  EXPECT_EQ(parsed.columns, (std::vector<std::string>{"New York", "Rome"}));
  EXPECT_FALSE(parsed.force);
}

TEST(Options, NoBreakSpacesAreSpacesUnlessQuoted) {
  const Parsed parsed({"--config", ini("\u00A0steps\u00A0=\u00A07\ninput =\u00A0'x\u00A0y'")});
  EXPECT_EQ(parsed.steps, 7U);
  EXPECT_EQ(parsed.input, (std::vector<std::string>{"x\u00A0y"}));
  EXPECT_EQ(Parsed({"--config", ini(configuration(parsed.set, "demo"))}).input, parsed.input);
}

TEST(Options, NameTheLineOfAMistake) {
  EXPECT_REFUSED(Parsed({"--config", ini("\nstepz = 1")}), "line 2: demo has no option");
  EXPECT_REFUSED(Parsed({"--config", ini("\n\nsteps = many")}), "line 3: --steps");
  EXPECT_REFUSED(Parsed({"--config", ini("[sweep]\nsteps = 1")}), "section 'sweep'");
  EXPECT_REFUSED(Parsed({"--config", ini("steps 1")}), "option = value");
  EXPECT_REFUSED(Parsed({"--config", ini("output = \"open")}), "never closed");
  EXPECT_REFUSED(Parsed({"--config", "no-such.ini"}), "no-such.ini");
}

TEST(Options, TheResolvedConfigurationReadsBack) {
  const Parsed first({"--input", "it's \"a\" #1", "a\vb", "--force", "--columns", "a", "b,c"});
  const Parsed second({"--config", ini(configuration(first.set, "demo"))});
  EXPECT_EQ(second.input, first.input);
  EXPECT_EQ(second.columns, first.columns);
  EXPECT_TRUE(second.force);
  EXPECT_FALSE(second.given.has("steps"));
}

}  // namespace crowdspin::options
