#include "crowdspin/core/parallel.hpp"
#include "maxent/learning_step.hpp"
#include "maxent/method.hpp"
#include "maxent/model_sample.hpp"

namespace crowdspin::maxent {
namespace {

/// The last change of the parameters, and the likelihood's slope along it where it began.
struct Move {
  std::vector<double> change;
  double slope = 0;
  double boost = 1;  ///< Its length, in learning steps.
  int halvings = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(change, slope, boost, halvings);
  }
};

/// What has been drawn from the present model.
struct Round {
  std::size_t slices = 0;
  Matrix<double> moments;  ///< [group, parameter]
  Patterns mixture;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(slices, moments, mixture);
  }
};

/// The first move goes from independent spins to the pseudolikelihood fit. Each iteration then
/// samples the model, and either takes back half of a move that went too far or steps on, until
/// the moments are within half a standard error of the data's.
class MonteCarloLearning final : public Method {
 public:
  MonteCarloLearning(Model independent, const Patterns& patterns, Moments target,
                     const FitSettings& settings)
      : Method(std::move(independent), settings, 100),
        trial_(fit_),
        patterns_(patterns),
        target_(std::move(target)),
        independent_samples_(settings.independent_samples > 0 ? settings.independent_samples
                                                              : patterns.samples()),
        whitening_(patterns.spins(), target_, std::max(settings.ridge, 1 / patterns.samples())),
        first_guess_(
            pseudolikelihood_method(trial_.model, patterns, target_, {.ridge = settings.ridge},
                                    0.03 * std::sqrt(patterns.samples() / independent_samples_))),
        chains_(patterns, settings.key) {}

  [[nodiscard]] Bytes save() const override {
    return pack(fit_, ended_, trial_, first_guess_->save(), chains_, round_, move_, batches_);
  }
  void load(std::string_view state) override {
    Bytes first_guess;
    unpack_into(state, fit_, ended_, trial_, first_guess, chains_, round_, move_, batches_);
    first_guess_->load(first_guess);
  }

 private:
  static constexpr double goal = 0.5;

  void step() override {
    if (first_guess_->advance()) return;
    if (move_.change.empty()) move_to_first_guess();
    const std::size_t settling = batches_ / 2;
    const std::size_t slice = round_.slices++;
    if (slice == 0) {
      round_.moments = Matrix<double>(ChainGroups::count, target_.size());
      round_.mixture = Patterns(patterns_.spins());
    }
    if (slice < settling) {
      chains_.equilibrate(trial_.model, 2 * ChainGroups::records);
    } else if (slice < settling + batches_) {
      sample_batch();
    } else {
      finish_round();
      round_.slices = 0;
    }
  }

  void make_move(std::vector<double> change, std::span<const double> gradient) {
    add_scaled(trial_.model.parameters, 1, change);
    move_.slope = dot(change, gradient);
    move_.change = std::move(change);
    move_.halvings = 0;
  }

  void move_to_first_guess() {
    const std::size_t spins = patterns_.spins();
    Moments uncorrelated(target_.size());
    for (std::size_t i = 0; i < spins; ++i) {
      uncorrelated[i] = std::tanh(trial_.model.parameters[i]);
      for (std::size_t j = 0; j < i; ++j) {
        uncorrelated[pair_index(spins, i, j)] = uncorrelated[i] * uncorrelated[j];
      }
    }
    std::vector<double> change = first_guess_->result().model.parameters;
    add_scaled(change, -1, trial_.model.parameters);
    make_move(std::move(change), likelihood_gradient(trial_, target_, uncorrelated));
  }

  void sample_batch() {
    const std::vector<Patterns> batch = chains_.draw_batch(trial_.model);
    const auto batches = static_cast<double>(batches_);
    parallel_for(batch.size(), [&](std::size_t group) {
      add_scaled(round_.moments.row(group), 1 / batches, moments_of(batch[group]));
    });
    // The step's curvature comes from this many samples of the model, and as many of the data.
    const double wanted = std::max(8192.0, static_cast<double>(target_.size()));
    for (const Patterns& part : batch) {
      add_thinned(round_.mixture, part, std::ceil(wanted / batches / ChainGroups::count));
    }
  }

  /// Differences of moments in standard errors, plain or centred, whichever is worse: the plain
  /// ones show a shared error in the means, and the centred ones an error in weak correlations.
  [[nodiscard]] double discrepancy(std::vector<double> differences) const {
    const double centred = root_mean_square(whitening_.to_gradient(differences));
    for (std::size_t k = 0; k < target_.size(); ++k) {
      differences[k] /= std::sqrt(1 - target_[k] * target_[k] + 4 / patterns_.samples());
    }
    return std::max(centred, root_mean_square(differences)) * std::sqrt(independent_samples_);
  }

  [[nodiscard]] double sampling_noise(const Moments& mean) const {
    double squares = 0;
    for (std::size_t group = 0; group < ChainGroups::count; ++group) {
      Moments difference = mean;
      add_scaled(difference, -1, round_.moments.row(group));
      squares += std::pow(discrepancy(difference), 2);
    }
    return std::sqrt(squares / (ChainGroups::count * (ChainGroups::count - 1)));
  }

  void finish_round() {
    Moments mean(target_.size());
    for (std::size_t group = 0; group < ChainGroups::count; ++group) {
      add_scaled(mean, 1.0 / ChainGroups::count, round_.moments.row(group));
    }
    const std::vector<double> gradient = likelihood_gradient(trial_, target_, mean);
    const double noise = sampling_noise(mean);
    const double residual = std::max(discrepancy(gradient), noise);
    if (++fit_.iterations == 1 || residual < fit_.residual) {
      fit_.model = trial_.model;
      fit_.residual = residual;
    }
    if (ends(residual <= goal)) return;

    const bool can_grow = static_cast<double>(batches_ * ChainGroups::batch_size) <
                          256 * std::max(independent_samples_, 1000.0);
    // A gradient that is mostly noise is measured again, with more samples, rather than followed.
    if (residual > 1.25 * noise || !can_grow) {
      const double slope = dot(move_.change, gradient);
      if (slope < -std::max(move_.slope, 1e-3) && move_.halvings < 3) return take_back_half();
      // The secant through the two slopes tells how long the last move should have been.
      const double fall = move_.slope > 0 ? 1 - slope / move_.slope : 1;
      move_.boost = std::max(move_.boost / std::clamp(fall, 0.5, 2.0), 0.25);
      step_on(gradient);
    }
    if (can_grow && noise > goal / 2 && residual < 3 * noise) {
      batches_ *= noise > 2 * goal ? 4 : 2;
    }
  }

  /// The chains start afresh, since the valley that they fell into may hold them.
  void take_back_half() {
    for (double& change : move_.change) change /= 2;
    move_.slope /= 2;
    move_.boost = 1;
    ++move_.halvings;
    add_scaled(trial_.model.parameters, -1, move_.change);
    chains_ = ChainGroups(patterns_, settings_.key.child("again").child(fit_.iterations));
  }

  void step_on(std::span<const double> gradient) {
    add_thinned(round_.mixture, patterns_, round_.mixture.samples());
    // The fewer samples there are for each parameter, the more curvature they miss.
    const double damping = 0.2 + static_cast<double>(target_.size()) / round_.mixture.samples();
    std::vector<double> change =
        learning_step(gradient, round_.mixture, whitening_, fit_.ridge, damping);
    for (double& part : change) part *= move_.boost;
    make_move(std::move(change), gradient);
  }

  Fit trial_;  ///< The model being sampled. The result is the best of these.
  const Patterns& patterns_;
  Moments target_;
  double independent_samples_;
  Whitening whitening_;
  std::unique_ptr<Method> first_guess_;
  ChainGroups chains_;
  Round round_;
  Move move_;
  std::size_t batches_ = 2;
};

}  // namespace

std::unique_ptr<Method> monte_carlo_method(Model independent, const Patterns& patterns,
                                           Moments target, const FitSettings& settings) {
  return std::make_unique<MonteCarloLearning>(std::move(independent), patterns, std::move(target),
                                              settings);
}

}  // namespace crowdspin::maxent
