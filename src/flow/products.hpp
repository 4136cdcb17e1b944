#pragma once

#include <span>

#include "crowdspin/core/matrix.hpp"
#include "crowdspin/flow/record.hpp"

// Kernels on signals of one length. Sums are in double precision, since the lags of a smooth series
// differ only in their last digits.

namespace crowdspin::flow {

using Columns = std::vector<const float*>;

Columns columns_of(std::span<const Signal> signals);

/// [a, b]
Matrix<double> inner_products(const Columns& a, const Columns& b, std::size_t size);
/// Of the columns with each other.
Matrix<double> inner_products(const Columns& columns, std::size_t size);
double inner_product(const Signal& a, const Signal& b);

/// Takes from each signal a weighted sum of the columns. `weights` is [signal, column], flat.
void subtract_sums(const Columns& columns, std::span<const double> weights,
                   std::span<Signal> signals);

Signal product(Signal a, const Signal& b);
void multiply(Signal& a, const Signal& b);

/// best[k] becomes at least sums[k]^2 / max(variances[k], least_variance) * factor + bonus.
void raise_evidence(std::span<const float> sums, std::span<const float> variances,
                    float least_variance, float factor, float bonus, std::span<float> best);

}  // namespace crowdspin::flow
