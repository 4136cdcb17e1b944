#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "crowdspin/core/archive.hpp"
#include "crowdspin/core/random.hpp"
#include "crowdspin/maxent/model.hpp"

namespace crowdspin::maxent {

enum class Solver : std::uint8_t {
  newton,            ///< Exact, up to max_exact_spins.
  coordinate,        ///< Exact: greedy coordinate descent (Dudik, Phillips and Schapire 2004).
  pseudolikelihood,  ///< Approximate, for any size.
  monte_carlo,       ///< Pseudolikelihood, refined on samples of the model.
};

constexpr bool is_exact(Solver solver) {
  return solver == Solver::newton || solver == Solver::coordinate;
}

struct FitSettings {
  Solver solver = Solver::newton;
  /// The fit maximizes the mean log-likelihood less ridge / 2 times the squared parameters.
  double ridge = 0;
  /// A further ridge on the couplings alone.
  double coupling_ridge = 0;
  /// Also fits the share of each number of up spins: the K-pairwise model. It needs a ridge.
  bool with_potential = false;
  /// Exact solvers: the largest error left in a moment.
  double tolerance = 1e-8;
  /// Newton's method, with a ridge, also ends with any step that promises to add less than this to
  /// the mean log-likelihood. That step is not checked, which saves a pass over the states.
  double least_gain = 0;
  /// Pseudolikelihood ends when its gradient is below this many standard errors.
  double least_gradient = 0.005;
  /// Monte Carlo learning matches the moments within the standard errors of this many
  /// independent samples. Zero stands for all samples.
  double independent_samples = 0;
  /// Zero stands for the solver's own limit.
  std::size_t max_iterations = 0;
  RandomKey key{1};
};

/// A ridge of 1 / samples, with Newton's method up to `exact_limit` spins and Monte Carlo learning
/// beyond. Such a fit always exists.
FitSettings ridge_settings(const Spins& spins, const RandomKey& key,
                           std::size_t exact_limit = max_exact_spins);

enum class Verdict : std::uint8_t {
  converged,
  iteration_limit,
  stalled,    ///< No step improves the fit, although it is short of the tolerance.
  unbounded,  ///< Without a ridge, the likelihood rises as parameters grow without end.
};

std::string_view name_of(Solver solver);
std::string_view name_of(Verdict verdict);

struct Fit {
  Model model;
  Solver solver = Solver::newton;
  Verdict verdict = Verdict::iteration_limit;
  double ridge = 0;
  double coupling_ridge = 0;
  std::size_t iterations = 0;
  /// Exact solvers: the largest error in a moment. The others: the root mean square of the
  /// gradient, in standard errors of the data.
  double residual = 0;

  [[nodiscard]] bool converged() const { return verdict == Verdict::converged; }
  [[nodiscard]] double ridge_on(std::size_t parameter) const {
    const bool is_coupling = parameter >= model.spins && parameter < parameter_count(model.spins);
    return ridge + (is_coupling ? coupling_ridge : 0);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(model, solver, verdict, ridge, coupling_ridge, iterations, residual);
  }
};

class Method;

/// A fit that can be paused: `while (fitter.advance()) pause_point();`. The patterns must outlive
/// it. Without samples the model is all zeros.
class Fitter {
 public:
  /// `start` is a model near the answer, such as the data's for a bootstrap replicate, or the
  /// pairwise model for a K-pairwise one.
  Fitter(const Patterns& patterns, const FitSettings& settings,
         const std::optional<Model>& start = std::nullopt);
  /// An exact fit to moments that are given, in the order of the parameters.
  Fitter(std::size_t spins, std::vector<double> moments, const FitSettings& settings);
  Fitter(Fitter&&) noexcept;
  ~Fitter();

  /// Does a slice of the work. False once the fit has ended.
  bool advance();
  [[nodiscard]] const Fit& result() const;
  /// "step 3, with a residual of 1.2 standard errors"
  [[nodiscard]] std::string status() const;

  template <bool Loading>
  void serialize(Archiver<Loading>& archive) {
    Bytes state = save();
    archive(state);
    if constexpr (Loading) load(state);
  }

 private:
  [[nodiscard]] Bytes save() const;
  void load(std::string_view state);

  std::unique_ptr<Method> method_;
};

/// A whole fit without pauses.
Fit fit(const Patterns& patterns, const FitSettings& settings);

/// The mean of sum_i ln P(s_i | the other spins).
double log_pseudolikelihood(const Model& model, const Patterns& patterns);

/// A combination of values that the data never show, so that no finite fit exists without a ridge.
/// For a constant spin, both spins are the same.
struct EmptyCell {
  std::size_t first;
  std::size_t second;
  bool first_up;
  bool second_up;
};

/// Constant spins first, then the empty cells among the pairs of the other spins.
std::vector<EmptyCell> empty_cells(const Patterns& patterns);

/// Rough costs on one core, for planning.
double fit_seconds(std::size_t spins, double samples, Solver solver);
double fit_bytes(std::size_t spins, double samples, Solver solver);

}  // namespace crowdspin::maxent
