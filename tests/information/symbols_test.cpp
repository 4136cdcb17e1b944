#include "crowdspin/information/symbols.hpp"

#include <gmock/gmock.h>

#include "crowdspin/core/random.hpp"
#include "crowdspin/core/series.hpp"

namespace crowdspin::information {
namespace {

using ::testing::ElementsAre;

double squares_of(std::span<const double> values) {
  double mean = 0;
  double squares = 0;
  for (const double value : values) mean += value / static_cast<double>(values.size());
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares;
}

double least_squares_by_trial(std::span<const double> sorted, std::size_t classes) {
  double least = squares_of(sorted);
  for (std::size_t cut = 1; classes > 1 && cut < sorted.size(); ++cut) {
    least = std::min(least, squares_of(sorted.first(cut)) +
                                least_squares_by_trial(sorted.subspan(cut), classes - 1));
  }
  return least;
}

TEST(Symbols, NaturalBreaksAreTheBestOfAllCuts) {
  Random random;
  for (std::size_t trial = 0; trial < 60; ++trial) {
    const std::size_t classes = 2 + trial % 5;
    std::vector<double> values(18);
    for (double& value : values) value = 1e6 + std::round(8 * std::exp(random.normal()));
    const Symbols symbols = classify(values, classes);
    std::vector<std::vector<double>> members(symbols.classes);
    for (std::size_t t = 0; t < values.size(); ++t)
      members.at(symbols.values[t]).push_back(values[t]);
    double squares = 0;
    for (const auto& member : members) squares += squares_of(member);
    std::ranges::sort(values);
    EXPECT_NEAR(squares, least_squares_by_trial(values, classes), 1e-6);
  }
}

TEST(Symbols, FewValuesAreRelabelled) {
  for (const Binning binning : {Binning::natural_breaks, Binning::quantile, Binning::equal_width}) {
    EXPECT_THAT(classify(std::array{1.0, 2.0, 2.0, 2.0, 3.0}, 3, binning).values,
                ElementsAre(0, 1, 1, 1, 2));
    const Symbols two = classify(std::array{1e6, missing, 0.0}, 3, binning);
    EXPECT_THAT(two.values, ElementsAre(1, no_symbol, 0));
    EXPECT_EQ(two.classes, 2);
    EXPECT_EQ(classify(std::array{missing}, 3, binning).classes, 0);
  }
}

TEST(Symbols, QuantilesShareWhatAFrequentValueLeaves) {
  EXPECT_THAT(class_limits(std::vector<double>{6, 1, 2, 5, 3, 4}, 3, Binning::quantile),
              ElementsAre(2, 4, 6));
  EXPECT_THAT(class_limits(std::vector<double>{0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 4}, 3,
                           Binning::quantile),
              ElementsAre(0, 2, 4));
}

TEST(Symbols, EqualWidthsDropEmptyClasses) {
  EXPECT_THAT(classify(std::vector<double>{0, 2.9, 3, 5.9, 6, 9}, 3, Binning::equal_width).values,
              ElementsAre(0, 0, 1, 1, 2, 2));
  EXPECT_THAT(class_limits(std::vector<double>{0, 1, 2, 90}, 3, Binning::equal_width),
              ElementsAre(2, 90));
}

}  // namespace
}  // namespace crowdspin::information
