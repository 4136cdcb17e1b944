#include <Eigen/Cholesky>
#include <cmath>

#include "flow/estimators.hpp"
#include "flow/regression.hpp"

namespace crowdspin::flow {
namespace {

/// For normal variables the information is -log2(1 - R^2) / 2, where R^2 is the share of the
/// target's residual that the source explains (Barnett, Barrett and Seth 2009).
double bits_of_share(double explained) {
  return -std::log2(std::clamp(1 - explained, 1e-12, 1.0)) / 2;
}

class GaussianInformation final : public Information {
 public:
  GaussianInformation(const Record& record, std::size_t target, std::vector<Variable> conditions)
      : record_(record),
        regression_(record, target, std::move(conditions)),
        correlator_(record.circle) {}

  [[nodiscard]] int room() const override { return regression_.room(); }

  [[nodiscard]] std::vector<double> bits(std::span<const Reading> readings,
                                         std::size_t history) const override {
    std::vector<double> found;
    for (std::span rest = readings; !rest.empty(); rest = readings.subspan(found.size())) {
      const auto other = std::ranges::find_if(rest, [&](const Reading& reading) {
        return !reading.is_rotated || reading.channel != rest.front().channel;
      });
      if (other != rest.begin()) {
        add_rotated({rest.begin(), other}, history, found);
      } else {
        found.push_back(at_true_lag(rest.front(), history));
      }
    }
    return found;
  }

  [[nodiscard]] Signal local_bits(std::span<const Variable> variables) const override {
    std::vector<Variable> all = regression_.conditions();
    all.insert(all.end(), variables.begin(), variables.end());
    const Regression full(record_, all.front().channel, all);
    return bits_gained(full.without(variables), full.space());
  }

 private:
  /// Exactly, on the samples at which the source is present too.
  [[nodiscard]] double at_true_lag(Reading last, std::size_t history) const {
    Signal used = regression_.used();
    std::vector<Signal> sides;
    for (const Reading reading : with_history(last, history)) {
      multiply(used, record_.delayed(record_[reading.channel].present, reading.offset));
      sides.push_back(regression_.shaped({reading.channel, reading.offset}, value));
      multiply(sides.back(), regression_.weights());
    }
    sides.push_back(regression_.scaled_residual());
    for (Signal& side : sides) multiply(side, used);
    const double source_energy = inner_product(sides.front(), sides.front());
    regression_.space().on_rows(used).project_out(sides);
    const Matrix<double> sums = inner_products(columns_of(sides), used.size());
    const Eigen::Map<const Eigen::MatrixXd> all(sums.flat().data(), history + 1, history + 1);
    return bits_of(all.topLeftCorner(history, history), all.col(history).head(history),
                   all(history, history), source_energy);
  }

  static double bits_of(Eigen::MatrixXd products, const Eigen::VectorXd& shared, double squares,
                        double source_energy) {
    if (!(squares > 0 && source_energy > 0)) return 0;
    products.diagonal().array() += 1e-9 * source_energy;
    return bits_of_share(shared.dot(products.ldlt().solve(shared)) / squares);
  }

  /// All offsets at once, by correlations. The source's gaps count as its mean, which leaves the
  /// chance estimate that of more samples; it is scaled back to those that are present.
  void add_rotated(std::span<const Reading> readings, std::size_t history,
                   std::vector<double>& found) const {
    const Channel& source = record_[readings.front().channel];
    if (!source.varies()) return found.resize(found.size() + readings.size());
    transform_target();
    const auto correlate = [&](const Spectrum& a, const Spectrum& b) {
      const std::span sums = correlator_.correlate(a, b);
      return Signal(sums.begin(), sums.end());
    };
    std::vector<Signal> with_target;  // The residual, and then the basis of the conditions.
    for (const Spectrum& spectrum : target_) {
      with_target.push_back(correlate(spectrum, source.spectra[value].values));
    }
    std::vector<Signal> with_itself{correlate(squared_weights_, source.spectra[value].squares)};
    for (std::size_t apart = 1; apart < history; ++apart) {
      const Signal pairs =
          product(source.shapes[value], record_.delayed(source.shapes[value], apart));
      with_itself.push_back(correlate(squared_weights_, correlator_.transform(pairs)));
    }
    const Signal present = correlate(used_, correlator_.transform(source.present));
    const Signal& residual = regression_.scaled_residual();
    const double squares = inner_product(residual, residual);
    Eigen::MatrixXd products(history, history);
    Eigen::VectorXd shared(history);
    for (const Reading& reading : readings) {
      const auto at = [&](std::size_t k) { return (reading.offset + k) % record_.circle; };
      for (std::size_t a = 0; a < history; ++a) {
        shared[a] = with_target.front()[at(a)];
        for (std::size_t b = a; b < history; ++b) {
          double sum = with_itself[b - a][at(a)];
          for (const Signal& basis : std::span(with_target).subspan(1))
            sum -= basis[at(a)] * basis[at(b)];
          products(a, b) = products(b, a) = sum;
        }
      }
      const double bits = history > 1 ? bits_of(products, shared, squares, with_itself[0][at(0)])
                          : products(0, 0) > 0
                              ? bits_of_share(shared[0] * shared[0] / products(0, 0) / squares)
                              : 0;
      found.push_back(bits * regression_.rows() / std::max(1.0F, present[at(0)]));
    }
  }

  void transform_target() const {
    if (!target_.empty()) return;
    const Signal& weights = regression_.weights();
    target_.push_back(correlator_.transform(product(regression_.scaled_residual(), weights)));
    for (const Signal& basis : regression_.space().basis()) {
      target_.push_back(correlator_.transform(product(basis, weights)));
    }
    squared_weights_ = correlator_.transform(product(weights, weights));
    used_ = correlator_.transform(regression_.used());
  }

  using Spectrum = signal::Correlator::Spectrum;

  const Record& record_;
  Regression regression_;
  mutable signal::Correlator correlator_;
  mutable std::vector<Spectrum> target_;
  mutable Spectrum squared_weights_;
  mutable Spectrum used_;
};

}  // namespace

std::unique_ptr<Information> gaussian_information(const Record& record, std::size_t target,
                                                  std::vector<Variable> conditions) {
  return std::make_unique<GaussianInformation>(record, target, std::move(conditions));
}

}  // namespace crowdspin::flow
