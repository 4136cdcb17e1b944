#pragma once

#include <cmath>
#include <utility>

#include "crowdspin/flow/record.hpp"

namespace crowdspin::flow {

/// A series with NaN in its gaps as a channel of `record`, whose own channels are not used.
Channel prepare_channel(std::span<const double> input, const Record& record, const RandomKey& key);

/// Legendre's polynomial, with a variance of 1 for a rank that is uniform from -1/2 to 1/2.
template <class Real>
Real rank_polynomial(int degree, Real centred_rank) {
  const Real x = 2 * centred_rank;
  Real before = 1;
  Real polynomial = x;
  for (int n = 1; n < degree; ++n) {
    before = std::exchange(polynomial, ((2 * n + 1) * x * polynomial - n * before) / (n + 1));
  }
  return std::sqrt(Real(2 * degree + 1)) * polynomial;
}

}  // namespace crowdspin::flow
