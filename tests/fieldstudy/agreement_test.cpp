#include "crowdspin/fieldstudy/agreement.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "crowdspin/core/series.hpp"

namespace crowdspin::fieldstudy {
namespace {

constexpr std::array all_scales{Scale::nominal, Scale::ordinal, Scale::interval, Scale::ratio};

double squared_distance(double a, double b, Scale scale, const std::vector<double>& all) {
  if (a == b) return 0;
  if (scale == Scale::nominal) return 1;
  if (scale == Scale::interval) return std::pow(a - b, 2);
  if (scale == Scale::ratio) return std::pow((a - b) / (a + b), 2);
  double between = 0;
  for (const double x : all) between += x == a || x == b ? 0.5 : (x - a) * (x - b) < 0;
  return between * between;
}

double alpha_by_definition(const Matrix<double>& codes, Scale scale) {
  std::vector<std::vector<double>> units;
  std::vector<double> all;
  for (std::size_t row = 0; row < codes.rows(); ++row) {
    std::vector<double> unit;
    std::ranges::remove_copy_if(codes.row(row), std::back_inserter(unit), is_missing);
    if (unit.size() < 2) continue;
    all.insert(all.end(), unit.begin(), unit.end());
    units.push_back(unit);
  }
  const auto disagreement = [&](const std::vector<double>& values) {
    double sum = 0;
    for (const double a : values) {
      for (const double b : values) sum += squared_distance(a, b, scale, all);
    }
    return sum / (values.size() - 1);
  };
  double observed = 0;
  for (const auto& unit : units) observed += disagreement(unit);
  return 1 - observed / disagreement(all);
}

TEST(Agreement, MatchesKrippendorffsExample) {
  // The first 11 units and the four alphas are from his "Content Analysis" (2019, chapter 12), as
  // quoted at second hand. The last unit has one code, so it takes no part.
  const std::array<std::string, 4> coders{"123321412...", "1233224125.3", ".3332342251.",
                                          "12332441251."};
  Matrix<double> codes(12, 4, missing);
  for (std::size_t coder = 0; coder < 4; ++coder) {
    for (std::size_t unit = 0; unit < 12; ++unit) {
      if (coders[coder][unit] != '.') codes(unit, coder) = coders[coder][unit] - '0';
    }
  }
  const std::array published{0.743, 0.815, 0.849, 0.797};
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_NEAR(Agreement(codes, all_scales[i]).alpha().value(), published[i], 5e-4);
  }
}

TEST(Agreement, MatchesItsDefinitionOnRandomTablesAndTheirResamples) {
  Random random;
  for (std::uint64_t table = 0; table < 40; ++table) {
    Matrix<double> codes(12, 3 + table % 4);
    for (std::size_t i = 0; i < codes.flat().size(); ++i) {
      const bool may_lack = i % codes.columns() >= 2;
      codes.flat()[i] = may_lack && random.below(3) == 0 ? missing : 1.5 * random.below(2 + table);
    }
    Matrix<double> drawn = codes;
    Random draws{RandomKey(table)};
    for (std::size_t row = 0; row < 12; ++row) {
      std::ranges::copy(codes.row(draws.below(12)), drawn.row(row).begin());
    }
    for (const Scale scale : all_scales) {
      const Agreement agreement(codes, scale);
      Random same_draws{RandomKey(table)};
      EXPECT_NEAR(agreement.alpha().value(), alpha_by_definition(codes, scale), 1e-12);
      EXPECT_NEAR(agreement.alpha_resampled(same_draws).value(), alpha_by_definition(drawn, scale),
                  1e-12);
    }
  }
}

TEST(Agreement, IsUndefinedIfAllCodesAreEqual) {
  for (const Scale scale : all_scales) {
    EXPECT_TRUE(is_missing(Agreement(Matrix<double>(3, 3, 0.1), scale).alpha().value()));
  }
}

}  // namespace
}  // namespace crowdspin::fieldstudy
