#include <Eigen/Dense>
#include <map>
#include <numbers>

#include "crowdspin/flow/information.hpp"
#include "crowdspin/rhythms/robust.hpp"
#include "flow/examples.hpp"
#include "support/targets.hpp"

namespace crowdspin::flow {
namespace {

using Readings = std::vector<Reading>;

/// The target, its conditions, and then the source's past.
std::vector<Variable> terms_of(const std::vector<Variable>& conditions, Variable source,
                               std::size_t history) {
  std::vector<Variable> all{{1, 0}};
  all.insert(all.end(), conditions.begin(), conditions.end());
  for (std::size_t k = 0; k < history; ++k) all.push_back({source.channel, source.lag + k});
  return all;
}

double mean_of(const Signal& local, const Series& series) {
  return rhythms::observed_mean(
      std::vector<double>(local.begin(), local.begin() + series.samples()));
}

double plain_digamma(std::size_t n) {
  double sum = -std::numbers::egamma;
  for (std::size_t k = 1; k < n; ++k) sum += 1.0 / k;
  return sum;
}

/// Every distance, from the definition.
double plain_neighbour_bits(const Rows& rows, std::size_t conditions, const Method& method) {
  double sum = 0;
  for (std::size_t i = 0; i < rows.times.size(); ++i) {
    std::vector<std::array<float, 3>> apart;  // In the future, the conditions and the source.
    std::vector<float> joint;
    for (std::size_t j = 0; j < rows.times.size(); ++j) {
      if (std::max(rows.times[i], rows.times[j]) - std::min(rows.times[i], rows.times[j]) <=
          method.theiler)
        continue;
      std::array<float, 3>& parts = apart.emplace_back();
      for (std::size_t k = 0; k < rows.values[i].size(); ++k) {
        float& part = parts[k == 0 ? 0 : k <= conditions ? 1 : 2];
        part = std::max(part, std::abs(float(rows.values[i][k]) - float(rows.values[j][k])));
      }
      joint.push_back(std::ranges::max(parts));
    }
    std::ranges::sort(joint);
    const auto within = [&](std::size_t also) {
      return plain_digamma(1 + std::ranges::count_if(apart, [&](const auto& parts) {
                             return std::max(parts[1], parts[also]) < joint[method.neighbours - 1];
                           }));
    };
    sum += plain_digamma(method.neighbours) + within(1) - within(0) - within(2);
  }
  return sum / rows.times.size() / std::numbers::ln2;
}

void expect_plain_neighbours(const Series& series, const Method& method,
                             const std::vector<Variable>& conditions, std::size_t history) {
  const Record record = record_of(series, method);
  Readings readings;
  std::vector<double> expected;
  for (std::size_t k = 0; k < 18; ++k) {
    const Variable source{k % 2 * 2, 1 + k / 2};
    readings.push_back({source.channel, source.lag});
    const Rows rows(series, terms_of(conditions, source, history),
                    [&](auto c, auto t) { return record[c].steady[t]; });
    expected.push_back(plain_neighbour_bits(rows, conditions.size(), method));
  }
  testing::on_every_target([&] {
    const auto information = information_given(record, 1, conditions);
    EXPECT_THAT(information->bits(readings, history),
                ::testing::Pointwise(::testing::DoubleNear(1e-12), expected));
    const std::vector<Variable> past = terms_of({}, {0, 1}, history);
    EXPECT_NEAR(mean_of(information->local_bits(std::span(past).subspan(1)), series), expected[0],
                1e-6);
  });
}

TEST(Neighbours, MatchAllDistances) {
  const Method method{.estimator = Estimator::neighbours, .prepares = false};
  expect_plain_neighbours(coupled_series(250), method, {{1, 1}}, 1);
  expect_plain_neighbours(coupled_series(250), method, {{1, 1}, {1, 12}, {2, 10}}, 1);
}

TEST(Neighbours, MatchWithGapsSegmentsAndAWindow) {
  const Method method{.estimator = Estimator::neighbours, .neighbours = 7, .theiler = 5};
  expect_plain_neighbours(with_gaps_and_segments(coupled_series(300)), method, {{1, 1}}, 1);
  expect_plain_neighbours(with_gaps_and_segments(coupled_series(300)), method, {{1, 1}, {1, 2}}, 2);
}

TEST(Neighbours, MatchWithOutliersAndTies) {
  Series series = coupled_series(250);
  for (double& sample : series.values.row(0)) sample = std::pow(sample, 5);
  for (double& sample : series.values.row(1)) sample = std::round(sample);
  expect_plain_neighbours(series, {.estimator = Estimator::neighbours, .prepares = false}, {{1, 1}},
                          1);
}

TEST(Neighbours, ACopyOfCoinFlipsCarriesOneBit) {
  Series series = coupled_series(2000);
  for (double& sample : series.values.flat()) sample = sample > 0 ? 1 : 0;
  std::ranges::copy(series.values.row(2).first(1999), series.values.row(1).begin() + 1);
  const Record record = record_of(series, {.estimator = Estimator::neighbours, .prepares = false});
  // An estimate deviates by about 1 / sqrt(samples) nats.
  EXPECT_THAT(information_given(record, 1, {{1, 1}})->bits(Readings{{2, 1}, {0, 1}}, 1),
              ::testing::Pointwise(::testing::DoubleNear(3 / std::sqrt(2000.0) / std::numbers::ln2),
                                   {1.0, 0.0}));
}

/// From the determinants of the covariance matrix.
double plain_gaussian_bits(const Rows& rows, Eigen::Index conditions) {
  Eigen::MatrixXd x(rows.values.size(), rows.values[0].size());
  for (Eigen::Index t = 0; t < x.rows(); ++t)
    x.row(t) = Eigen::Map<const Eigen::RowVectorXd>(rows.values[t].data(), x.cols());
  x.rowwise() -= x.colwise().mean().eval();
  const Eigen::MatrixXd covariance = x.transpose() * x;
  const auto entropy = [&](Eigen::Index first, Eigen::Index size) {
    return std::log2(covariance.block(first, first, size, size).determinant()) / 2;
  };
  return entropy(0, conditions + 1) + entropy(1, x.cols() - 1) - entropy(1, conditions) -
         entropy(0, x.cols());
}

TEST(Gaussian, MatchesDeterminants) {
  const std::vector<Variable> conditions{{1, 1}, {2, 3}};
  for (const Series& series : {coupled_series(900), with_gaps_and_segments(coupled_series(900))}) {
    testing::on_every_target([&] {
      const Record record =
          record_of(series, {.estimator = Estimator::gaussian, .prepares = false});
      const auto information = information_given(record, 1, conditions);
      for (const std::size_t history : {1, 3}) {
        const std::vector<Variable> terms = terms_of(conditions, {0, 2}, history);
        const double expected = plain_gaussian_bits(
            {series, terms, [&](auto c, auto t) { return series.values(c, t); }}, 2);
        EXPECT_NEAR(information->bits(Readings{{0, 2}}, history)[0], expected, 1e-6);
        EXPECT_NEAR(mean_of(information->local_bits(std::span(terms).subspan(3)), series), expected,
                    1e-6);
      }
    });
  }
}

TEST(Gaussian, MatchesTheClosedForm) {
  constexpr std::size_t samples = 100'000;
  const Record record =
      record_of(coupled_series(samples), {.estimator = Estimator::gaussian, .prepares = false});
  // Given the source's sample before, its new noise adds a variance of 0.36 to the target's 1.
  const double bits = information_given(record, 1, {{1, 1}, {0, 3}})->bits(Readings{{0, 2}}, 1)[0];
  const double error = std::sqrt(0.36 / 1.36 / samples) / std::numbers::ln2;
  EXPECT_NEAR(bits, std::log2(1.36) / 2, 4 * error);
}

TEST(Information, ARotatedReadingIsThatOfARotatedSeries) {
  constexpr std::size_t samples = 600;  // A whole circle.
  constexpr std::size_t delay = 217;
  Series series = coupled_series(samples);
  std::ranges::rotate_copy(series.values.row(0), series.values.row(0).end() - delay,
                           series.values.row(2).begin());
  for (const Estimator estimator :
       {Estimator::gaussian, Estimator::neighbours, Estimator::classes}) {
    Record record = record_of(series, {.estimator = estimator, .prepares = false});
    for (std::size_t c = 0; c < 3; ++c)
      record.symbols.push_back(information::classify(series.values.row(c), 3));
    const auto information = information_given(record, 1, {{1, 1}, {1, 4}});
    for (const std::size_t history : {1, 2}) {
      const std::vector<double> bits =
          information->bits(Readings{{0, delay + 2, true}, {2, 2}}, history);
      // Only the product of the rotated source's last and first samples is lacking.
      EXPECT_NEAR(bits[0], bits[1], 2e-5);
    }
  }
}

TEST(Tables, MatchTheDefinition) {
  const Series series = with_gaps_and_segments(coupled_series(2000));
  Record record = record_of(series, {.estimator = Estimator::classes, .prepares = false});
  for (std::size_t c = 0; c < 3; ++c)
    record.symbols.push_back(information::classify(series.values.row(c), 2 + c));
  record.symbols_are_input = true;
  const std::vector<Variable> conditions{{1, 1}, {2, 3}};
  const std::vector<Variable> terms = terms_of(conditions, {0, 2}, 2);
  const Rows rows(series, terms, [&](auto c, auto t) { return record.symbols[c].values[t]; });
  const auto entropy = [&](std::size_t first, std::size_t end) {
    std::map<std::vector<double>, double> shares;
    for (const auto& row : rows.values)
      shares[{row.begin() + first, row.begin() + end}] += 1.0 / rows.times.size();
    double sum = 0;
    for (const auto& [cell, share] : shares) sum -= share * std::log2(share);
    return sum;
  };
  const double expected = entropy(0, 3) + entropy(1, 5) - entropy(1, 3) - entropy(0, 5);
  const auto information = information_given(record, 1, conditions);
  EXPECT_NEAR(information->bits(Readings{{0, 2}}, 2)[0], expected, 1e-10);
  EXPECT_NEAR(mean_of(information->local_bits(std::span(terms).subspan(3)), series), expected,
              1e-6);
}

}  // namespace
}  // namespace crowdspin::flow
