#include "flow/probes.hpp"

#include <algorithm>

#include "flow/products.hpp"

namespace crowdspin::flow {

Transformed transformed(const Signal& values, signal::Correlator& correlator) {
  return {correlator.transform(values), correlator.transform(product(values, values)),
          inner_product(values, values)};
}

signal::Correlator::Spectrum expected_squares_of(const Signal& residual, const Signal& gate,
                                                 double rows, signal::Correlator& correlator) {
  Signal squares = product(gate, gate);
  const auto size = static_cast<float>(inner_product(residual, residual) / std::max(1.0, rows));
  for (float& square : squares) square *= size;
  return correlator.transform(squares);
}

double inflation(const Transformed& a, const Transformed& b, const signal::Correlator& correlator) {
  const double plain = a.energy * b.energy / correlator.circle();
  return plain > 0 ? correlator.mean_square(a.values, b.values) / plain : 1;
}

// Where rare events happen not to meet, the terms' own squares are far too small. So the variance
// is never taken below that of steady spreads.

void raise_to_probe(const Transformed& a, const signal::Correlator::Spectrum& expected,
                    const Transformed& b, float log_share, signal::Correlator& correlator,
                    std::span<float> best) {
  const double plain = a.energy * b.energy / correlator.circle();
  if (!(plain > 0)) return;
  const std::span squares = correlator.correlate(a.squares, b.squares);
  std::vector<float> variances(squares.begin(), squares.end());
  std::ranges::transform(variances, correlator.correlate(expected, b.squares), variances.begin(),
                         [](float own, float steady) { return std::max(own, steady); });
  // Far less than usual is the rounding of series that do not overlap.
  raise_evidence(correlator.correlate(a.values, b.values), variances, 1e-3 * plain,
                 0.5 / (inflation(a, b, correlator) + 1e-9), log_share, best);
}

double evidence_of_sum(const Signal& a, const Signal& b, double freedom) {
  const Signal terms = product(a, b);
  const double steady = inner_product(a, a) * inner_product(b, b) / std::max(1.0, freedom);
  const double variance = std::max(inner_product(terms, terms), steady);
  const double sum = inner_product(a, b);
  return variance > 0 ? sum * sum / variance / 2 : 0;
}

}  // namespace crowdspin::flow
