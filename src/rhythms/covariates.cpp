#include "crowdspin/rhythms/covariates.hpp"

#include <Eigen/Dense>
#include <algorithm>
#include <cmath>

#include "crowdspin/core/error.hpp"
#include "crowdspin/rhythms/robust.hpp"
#include "crowdspin/rhythms/segments.hpp"

namespace crowdspin::rhythms {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;

/// [sample, series], each with a mean of 0 and a length of 1, and with 0 in its gaps.
struct Centred {
  explicit Centred(const Matrix<double>& series)
      : values(series.columns(), series.rows()), lengths(series.rows()) {
    for (Index c = 0; c < values.cols(); ++c) {
      const double centre = observed_mean(series.row(c));
      std::ranges::transform(series.row(c), values.col(c).begin(),
                             [centre](double x) { return is_missing(x) ? 0 : x - centre; });
      // A constant is left with its mean's rounding.
      const double length = values.col(c).stableNorm();
      lengths[c] = length > 1e-12 * std::abs(centre) * std::sqrt(values.rows()) ? length : 0;
      if (lengths[c] > 0) values.col(c) /= lengths[c];
    }
  }

  MatrixXd values;
  std::vector<double> lengths;
};

/// A ridge at the size of rounding, since the delays of a smooth covariate are nearly alike.
Eigen::LDLT<MatrixXd> factorize(MatrixXd products) {
  products.diagonal().array() += 1e-9;
  return products.ldlt();
}

void refuse_unusable(const Series& series, const Centred& channels, const Centred& covariates) {
  const MatrixXd& x = channels.values;
  const MatrixXd shared = x.transpose() * covariates.values;
  const MatrixXd weights = factorize(x.transpose() * x).solve(shared);
  for (Index k = 0; k < shared.cols(); ++k) {
    if (!(covariates.lengths[k] > 0)) {
      throw InputError("--covariates: {} is empty or constant, and so accounts for nothing.",
                       series.covariate_names[k]);
    }
    if (x.rows() > 2 * x.cols() && shared.col(k).dot(weights.col(k)) > 1 - 1e-4) {
      throw InputError(
          "--covariates: {} is a sum or mean of the channels. Removing it would make them depend "
          "on each other. Give a series that was measured apart from them.",
          series.covariate_names[k]);
    }
  }
}

/// Calls `visit(first sample, [sample, covariate and delay])` for a few samples at a time. No delay
/// reaches into another segment.
template <class Visit>
void for_each_design(const Series& series, const MatrixXd& covariates, const Visit& visit) {
  constexpr Index block = 1024;
  const auto longest = static_cast<Index>(longest_covariate_delay(series));
  const Index delays = longest + longest / 4 + 1;
  for (const Segment segment : segments_of(series)) {
    const auto begin = static_cast<Index>(segment.begin);
    const auto end = static_cast<Index>(segment.end);
    for (Index first = begin; first < end; first += block) {
      MatrixXd design = MatrixXd::Zero(std::min(block, end - first), covariates.cols() * delays);
      for (Index column = 0; column < design.cols(); ++column) {
        const Index source = first - longest + column % delays;
        const Index from = std::max(source, begin);
        const Index count = std::min(source + design.rows(), end) - from;
        if (count <= 0) continue;
        design.col(column).segment(from - source, count) =
            covariates.col(column / delays).segment(from, count);
      }
      visit(first, design);
    }
  }
}

/// What the samples that a channel lacks add to the products of the design.
MatrixXd products_in_gaps(const Series& series, const MatrixXd& covariates, std::size_t channel,
                          Index columns) {
  MatrixXd products = MatrixXd::Zero(columns, columns);
  for_each_design(series, covariates, [&](Index first, const MatrixXd& design) {
    for (Index t = 0; t < design.rows(); ++t) {
      if (!is_missing(series.values(channel, first + t))) continue;
      products.noalias() += design.row(t).transpose() * design.row(t);
    }
  });
  return products;
}

}  // namespace

std::size_t longest_covariate_delay(const Series& series) {
  // The fit then takes at most a twelfth of the samples' freedom.
  return std::min<std::size_t>(256, series.samples() / 16 / series.covariate_names.size());
}

void check_covariates(const Series& series) {
  refuse_unusable(series, Centred(series.values), Centred(series.covariates));
}

std::vector<double> remove_covariates(Series& series) {
  const Centred channels(series.values);
  const Centred covariates(series.covariates);
  refuse_unusable(series, channels, covariates);

  MatrixXd products;
  MatrixXd shared;
  for_each_design(series, covariates.values, [&](Index first, const MatrixXd& design) {
    if (first == 0) {
      products.setZero(design.cols(), design.cols());
      shared.setZero(design.cols(), channels.values.cols());
    }
    products.selfadjointView<Eigen::Lower>().rankUpdate(design.transpose());
    shared += design.transpose() * channels.values.middleRows(first, design.rows());
  });
  MatrixXd weights = factorize(products).solve(shared);
  for (Index c = 0; c < weights.cols(); ++c) {
    if (std::ranges::none_of(series.values.row(c), is_missing)) continue;
    weights.col(c) =
        factorize(products - products_in_gaps(series, covariates.values, c, products.cols()))
            .solve(shared.col(c));
  }
  for_each_design(series, covariates.values, [&](Index first, const MatrixXd& design) {
    const MatrixXd fitted = design * weights;
    for (Index c = 0; c < fitted.cols(); ++c) {
      for (Index t = 0; t < fitted.rows(); ++t) {
        series.values(c, first + t) -= channels.lengths[c] * fitted(t, c);
      }
    }
  });

  const double free_share = 1 - static_cast<double>(weights.rows()) / series.samples();
  std::vector<double> explained;
  for (Index c = 0; c < weights.cols(); ++c) {
    explained.push_back(std::max(0.0, 1 - (1 - shared.col(c).dot(weights.col(c))) / free_share));
  }
  return explained;
}

}  // namespace crowdspin::rhythms
