#include "crowdspin/core/parallel.hpp"
#include "maxent/learning_step.hpp"
#include "maxent/method.hpp"
#include "maxent/model_sample.hpp"

namespace crowdspin::maxent {
namespace {

/// Starts from the pseudolikelihood fit. Each iteration then samples the model, and steps up the
/// likelihood's gradient until the moments are within half a standard error of the data's.
class MonteCarloLearning final : public Method {
 public:
  MonteCarloLearning(Model start, const Patterns& patterns, Moments target,
                     const FitSettings& settings)
      : Method(std::move(start), settings, 60),
        patterns_(patterns),
        target_(std::move(target)),
        independent_(settings.independent_samples > 0 ? settings.independent_samples
                                                      : patterns.samples()),
        whitening_(patterns.spins(), target_, std::max(settings.ridge, 1 / patterns.samples())),
        chains_(patterns, settings.key) {
    FitSettings first = settings;
    first.max_iterations = 0;
    first_guess_ = pseudolikelihood_method(fit_.model, patterns, target_, first,
                                           0.03 * std::sqrt(patterns.samples() / independent_));
  }

  [[nodiscard]] Bytes save() const override {
    return pack(fit_, ended_, first_guess_->save(), chains_, round_, batches_);
  }
  void load(std::string_view state) override {
    Bytes first_guess;
    unpack_into(state, fit_, ended_, first_guess, chains_, round_, batches_);
    first_guess_->load(first_guess);
  }

 private:
  static constexpr double goal = 0.5;
  static constexpr double damping = 0.2;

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

  void step() override {
    if (first_guess_->advance()) return;
    if (round_.slices == 0) begin_round();
    const std::size_t settling = batches_ / 2;
    const std::size_t slice = round_.slices++;
    if (slice < settling) {
      chains_.equilibrate(fit_.model, 2 * ChainGroups::records);
    } else if (slice < settling + batches_) {
      sample_batch();
    } else {
      finish_round();
    }
  }

  void begin_round() {
    if (fit_.iterations == 0) fit_.model = first_guess_->result().model;
    round_.moments = Matrix<double>(ChainGroups::count, target_.size());
    round_.mixture = Patterns(patterns_.spins());
  }

  /// The step's curvature comes from this many samples of the model, and as many of the data.
  [[nodiscard]] double curvature_samples() const {
    return std::max(8192.0, static_cast<double>(target_.size()));
  }

  void sample_batch() {
    const std::vector<Patterns> batch = chains_.draw_batch(fit_.model);
    const auto batches = static_cast<double>(batches_);
    parallel_for(batch.size(), [&](std::size_t group) {
      add_scaled(round_.moments.row(group), 1 / batches, moments_of(batch[group]));
    });
    const double share = std::ceil(curvature_samples() / batches / ChainGroups::count);
    for (const Patterns& part : batch) add_thinned(round_.mixture, part, share);
  }

  /// Differences of moments in standard errors, plain or centred, whichever is worse: the plain
  /// ones show a shared error in the means, and the centred ones an error in weak correlations.
  [[nodiscard]] double discrepancy(std::vector<double> differences) const {
    const double centred = root_mean_square(whitening_.to_gradient(differences));
    for (std::size_t k = 0; k < target_.size(); ++k) {
      differences[k] /= std::sqrt(1 - target_[k] * target_[k] + 4 / patterns_.samples());
    }
    return std::max(centred, root_mean_square(differences)) * std::sqrt(independent_);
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
    const std::vector<double> gradient = likelihood_gradient(fit_, target_, mean);
    const double noise = sampling_noise(mean);
    fit_.residual = std::max(discrepancy(gradient), noise);
    ++fit_.iterations;
    if (ends(fit_.residual <= goal)) return;

    const double most_samples = 256 * std::max(independent_, 1000.0);
    const bool can_grow = static_cast<double>(batches_ * ChainGroups::batch_size) < most_samples;
    // A gradient that is mostly noise is measured again, with more samples, rather than followed.
    if (fit_.residual > 1.25 * noise || !can_grow) {
      add_thinned(round_.mixture, patterns_, round_.mixture.samples());
      add_scaled(fit_.model.parameters, 1,
                 learning_step(gradient, round_.mixture, whitening_, fit_.ridge, damping));
    }
    if (can_grow && noise > goal / 2 && fit_.residual < 3 * noise) {
      batches_ *= noise > 2 * goal ? 4 : 2;
    }
    round_.slices = 0;
  }

  const Patterns& patterns_;
  Moments target_;
  double independent_;
  Whitening whitening_;
  std::unique_ptr<Method> first_guess_;
  ChainGroups chains_;
  Round round_;
  std::size_t batches_ = 2;
};

}  // namespace

std::unique_ptr<Method> monte_carlo_method(Model start, const Patterns& patterns, Moments target,
                                           const FitSettings& settings) {
  return std::make_unique<MonteCarloLearning>(std::move(start), patterns, std::move(target),
                                              settings);
}

}  // namespace crowdspin::maxent
