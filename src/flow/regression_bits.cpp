#include <cmath>
#include <numbers>

#include "flow/regression.hpp"

namespace crowdspin::flow {

Signal bits_gained(const Regression& part, const LeastSquares& full) {
  using enum Regression::Response;
  const std::vector<Signal>& before = part.responses();
  std::vector<Signal> after = before;
  full.project_out(after);
  std::vector<double> squares_before;
  std::vector<double> squares_after;
  for (std::size_t r = 0; r < before.size(); ++r) {
    squares_before.push_back(inner_product(before[r], before[r]) + 1e-30);
    squares_after.push_back(inner_product(after[r], after[r]) + 1e-12 * squares_before.back());
  }
  const auto ratio = [&](std::size_t r) { return squares_before[r] / squares_after[r]; };
  const std::size_t weaker =
      before.size() > place && ratio(place) > ratio(residual) ? residual : place;
  Signal bits(before.front().size());
  for (std::size_t r = 0; r < before.size(); ++r) {
    if (r == weaker) continue;
    const double constant = std::log(ratio(r));
    for (std::size_t t = 0; t < bits.size(); ++t) {
      const double squares = before[r][t] * before[r][t] / squares_before[r] -
                             after[r][t] * after[r][t] / squares_after[r];
      bits[t] += (constant + part.rows() * squares) / (2 * std::numbers::ln2);
    }
  }
  for (std::size_t t = 0; t < bits.size(); ++t) {
    if (part.used()[t] == 0) bits[t] = NAN;
  }
  return bits;
}

}  // namespace crowdspin::flow
