#include "crowdspin/maxent/fit.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "maxent/method.hpp"
#include "maxent/mixture.hpp"

namespace crowdspin::maxent {
namespace {

Model independent_model(std::size_t spins, const Moments& moments, double ridge) {
  Model model{spins, std::vector<double>(moments.size())};
  const double bound = 1 - std::clamp(ridge, 1e-9, 0.5);
  for (std::size_t i = 0; i < spins; ++i) {
    model.parameters[i] = std::atanh(std::clamp(moments[i], -bound, bound));
  }
  return model;
}

std::unique_ptr<Method> exact_method(Model start, Moments target, const FitSettings& settings) {
  if (start.spins > max_exact_spins) throw std::invalid_argument("too many spins for an exact fit");
  return settings.solver == Solver::coordinate && !start.has_potential()
             ? coordinate_method(std::move(start), std::move(target), settings)
             : newton_method(std::move(start), std::move(target), settings);
}

/// Without samples there is nothing to fit.
class NoSamples final : public Method {
 public:
  using Method::Method;
  [[nodiscard]] Bytes save() const override { return {}; }
  void load(std::string_view /*state*/) override {}

 private:
  void step() override { end(Verdict::converged); }
};

}  // namespace

FitSettings ridge_settings(const Spins& spins, const RandomKey& key, std::size_t exact_limit) {
  const double samples = std::max(spins.patterns().samples(), 1.0);
  if (spins.spins() <= exact_limit) return {.ridge = 1 / samples, .key = key};
  return {.solver = Solver::monte_carlo,
          .ridge = 1 / samples,
          .independent_samples = samples / spins.correlation_time(),
          .key = key};
}

std::string_view name_of(Solver solver) {
  constexpr std::array names{"newton", "coordinate", "pseudolikelihood", "monte-carlo"};
  return names[static_cast<std::size_t>(solver)];
}

std::string_view name_of(Verdict verdict) {
  constexpr std::array names{"converged", "iteration limit", "stalled", "unbounded"};
  return names[static_cast<std::size_t>(verdict)];
}

Fitter::Fitter(const Patterns& patterns, const FitSettings& settings,
               const std::optional<Model>& start) {
  if (patterns.spins() > max_spins) throw std::invalid_argument("too many spins for a fit");
  Moments target = moments_of(patterns, settings.with_potential);
  Model independent = independent_model(patterns.spins(), target, settings.ridge);
  Model first = start.value_or(independent);
  first.parameters.resize(target.size());
  if (patterns.size() == 0) {
    method_ = std::make_unique<NoSamples>(std::move(first), settings, 0);
  } else if (is_exact(settings.solver)) {
    method_ = exact_method(std::move(first), std::move(target), settings);
  } else if (settings.solver == Solver::pseudolikelihood) {
    method_ = pseudolikelihood_method(std::move(first), patterns, target, settings,
                                      settings.least_gradient);
  } else {
    method_ = monte_carlo_method(std::move(independent), start ? std::optional(first) : start,
                                 patterns, std::move(target), settings);
  }
}

Fitter::Fitter(std::size_t spins, std::vector<double> moments, const FitSettings& settings) {
  Model first = independent_model(spins, moments, settings.ridge);
  method_ = exact_method(std::move(first), std::move(moments), settings);
}

Fitter::Fitter(Fitter&&) noexcept = default;
Fitter::~Fitter() = default;

bool Fitter::advance() { return method_->advance(); }
const Fit& Fitter::result() const { return method_->result(); }
std::string Fitter::status() const {
  const Fit& fit = result();
  if (fit.iterations == 0 || std::isinf(fit.residual)) return "step 1";
  return fmt::format("step {}, with a residual of {:.2g}{}", fit.iterations + 1, fit.residual,
                     is_exact(fit.solver) ? "" : " standard errors");
}

Bytes Fitter::save() const { return method_->save(); }
void Fitter::load(std::string_view state) { method_->load(state); }

Fit fit(const Patterns& patterns, const FitSettings& settings) {
  Fitter fitter(patterns, settings);
  while (fitter.advance()) {
  }
  return fitter.result();
}

std::vector<EmptyCell> empty_cells(const Patterns& patterns) {
  const std::size_t spins = patterns.spins();
  const Moments m = moments_of(patterns);
  const auto is_empty = [&](double share) { return share * patterns.samples() < 0.5; };
  const auto is_constant = [&](std::size_t i) { return is_empty((1 - std::abs(m[i])) / 2); };
  std::vector<EmptyCell> cells;
  for (std::size_t i = 0; i < spins; ++i) {
    if (is_constant(i)) cells.push_back({i, i, m[i] < 0, m[i] < 0});
  }
  for (std::size_t i = 0; i < spins; ++i) {
    for (std::size_t j = i + 1; j < spins; ++j) {
      if (is_constant(i) || is_constant(j)) continue;
      for (const double a : {-1.0, 1.0}) {
        for (const double b : {-1.0, 1.0}) {
          const double share = (1 + a * m[i] + b * m[j] + a * b * m[pair_index(spins, i, j)]) / 4;
          if (is_empty(share)) cells.push_back({i, j, a > 0, b > 0});
        }
      }
    }
  }
  return cells;
}

double fit_seconds(std::size_t spins, double samples, Solver solver) {
  const auto terms = static_cast<double>(parameter_count(spins));
  if (is_exact(solver)) {
    const double pass = 6e-10 * std::exp2(spins) + 1e-6;
    return solver == Solver::newton ? 12 * (pass + 2e-11 * std::pow(terms, 3)) : 500 * terms * pass;
  }
  const double pattern = 1e-7 + 1e-10 * terms;
  if (solver == Solver::pseudolikelihood) return 40 * samples * pattern;
  // The first guess, and rounds that grow in number and in size with the model.
  return 60 * samples * pattern + 0.2 + terms * (2e-4 + 2e-8 * terms);
}

double fit_bytes(std::size_t spins, double samples, Solver solver) {
  const auto terms = static_cast<double>(parameter_count(spins));
  const double patterns = samples * static_cast<double>(8 * words_for(spins) + 40);
  if (is_exact(solver)) return patterns + 16 * terms * terms + 3e7;
  if (solver == Solver::pseudolikelihood) return patterns + 1200 * terms;
  const auto n = static_cast<double>(spins);
  return 8 * patterns + 1800 * terms + 4 * n * static_cast<double>(mixture_size(spins)) +
         3e5 * (n / 4 + 80);
}

}  // namespace crowdspin::maxent
