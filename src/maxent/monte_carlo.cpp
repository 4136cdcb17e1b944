#include <boost/math/tools/roots.hpp>

#include "maxent/learning_step.hpp"
#include "maxent/mixture.hpp"
#include "maxent/round.hpp"

namespace crowdspin::maxent {
namespace {

/// The last change of the parameters, and what was measured where it began and where it led.
struct Move {
  std::vector<double> change;
  double slope = 0;  ///< Of the likelihood along the change.
  double boost = 1;  ///< Its length, in learning steps.
  double size = 0;   ///< Its effect on the energies, beside their spread.
  int retreats = 0;

  double slope_after = 0;
  double residual_after = 0;
  double noise_after = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(change, slope, boost, size, retreats, slope_after, residual_after, noise_after);
  }
};

/// The first move goes from independent spins to the pseudolikelihood fit. Each iteration then
/// samples the model, makes the collective shift, and either takes back part of a move that went
/// too far or steps on. It ends when the moments match the data's and the parameters have settled.
/// The moments alone do not tell: rare states hardly change them, and yet decide the heat capacity
/// above T = 1.
class MonteCarloLearning final : public Method {
 public:
  MonteCarloLearning(Model independent, const std::optional<Model>& start, const Patterns& patterns,
                     Moments target, const FitSettings& settings)
      : Method(std::move(independent), settings, 100),
        trial_(fit_),
        patterns_(patterns),
        target_(std::move(target)),
        independent_samples_(settings.independent_samples > 0 ? settings.independent_samples
                                                              : patterns.samples()),
        whitening_(fit_, target_, patterns.samples()),
        first_guess_(pseudolikelihood_method(
            trial_.model, patterns, target_,
            {.ridge = settings.ridge, .coupling_ridge = settings.coupling_ridge},
            0.03 * std::sqrt(patterns.samples() / independent_samples_))),
        sampler_(patterns, settings.key),
        round_(target_, patterns.samples()),
        step_(trial_, whitening_) {
    fit_.residual = INFINITY;
    if (!start) return;
    trial_.model = *start;
    move_.change.resize(target_.size());
    sampler_.begin(trial_.model, first_batches());
  }

  [[nodiscard]] Bytes save() const override {
    return pack(fit_, ended_, trial_, first_guess_->save(), sampler_, round_, step_, move_,
                capacities_, idle_rounds_);
  }
  void load(std::string_view state) override {
    Bytes first_guess;
    unpack_into(state, fit_, ended_, trial_, first_guess, sampler_, round_, step_, move_,
                capacities_, idle_rounds_);
    first_guess_->load(first_guess);
  }

 private:
  static constexpr double goal = 0.5;  // standard errors
  static constexpr double least_boost = 0.5;

  void step() override {
    if (move_.change.empty()) {
      if (!first_guess_->advance()) move_to_first_guess();
    } else if (step_.searching()) {
      step_.advance();
      if (!step_.searching()) finish_step();
    } else if (round_.summing()) {
      round_.advance(trial_.model, sampler_);
      if (!round_.summing()) finish_round();
    } else if (!sampler_.advance(trial_.model)) {
      add_scaled(move_.change, 1, round_.begin(trial_, sampler_));
    }
  }

  [[nodiscard]] std::size_t first_batches() const {
    return std::clamp<std::size_t>(target_.size() / 1024, 4, 16);
  }

  /// A round's states are all held, so memory limits it too.
  [[nodiscard]] bool can_grow() const {
    const double samples =
        std::clamp(independent_samples_, 4000.0, std::max(patterns_.samples(), 4000.0));
    const double affordable =
        std::max(6e6 / static_cast<double>(words_for(patterns_.spins())), 2 * samples);
    return static_cast<double>(sampler_.batches() * ModelSampler::batch_size) <
           std::min(64 * samples, affordable);
  }

  bool gives_up() {
    if (++idle_rounds_ > 20) end(Verdict::stalled);
    return ended_;
  }

  void make_move(std::vector<double> change, std::span<const double> gradient, double boost,
                 double size) {
    add_scaled(trial_.model.parameters, 1, change);
    const double slope = dot(change, gradient);
    move_ = {.change = std::move(change), .slope = slope, .boost = boost, .size = size};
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
    make_move(std::move(change), likelihood_gradient(trial_, target_, uncorrelated), 1, INFINITY);
    sampler_.begin(trial_.model, first_batches());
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
    constexpr std::size_t ladders = ModelSampler::ladders;
    double squares = 0;
    for (std::size_t ladder = 0; ladder < ladders; ++ladder) {
      squares += std::pow(discrepancy(round_.deviation_of(ladder, mean)), 2);
    }
    return std::sqrt(squares / (ladders * (ladders - 1)));
  }

  /// A rough step will do while the moments are far off. The last ones must be searched out, or
  /// they would look shorter than they are.
  [[nodiscard]] std::size_t search_length() const {
    if (move_.residual_after > 4 * goal) return 20;
    return std::clamp<std::size_t>(200'000 / target_.size(), 40, 400);
  }

  void finish_round() {
    const Moments mean = round_.moments();
    std::vector<double> gradient = likelihood_gradient(trial_, target_, mean);
    move_.slope_after = dot(move_.change, gradient);
    move_.noise_after = sampling_noise(mean);
    move_.residual_after = std::max(discrepancy(gradient), move_.noise_after);
    ++fit_.iterations;
    if (fit_.residual > goal && move_.residual_after < 0.9 * fit_.residual) idle_rounds_ = 0;
    if (move_.residual_after <= std::max(fit_.residual, goal)) {
      fit_.model = trial_.model;
      fit_.residual = move_.residual_after;
    }
    const bool too_far = move_.slope_after < -move_.slope &&
                         move_.residual_after > std::max(goal, 2 * move_.noise_after);
    if (!too_far || move_.retreats == 6) {
      step_.begin(std::move(gradient), mixture_of(round_.states(), patterns_), search_length());
    } else if (!ends(false) && !gives_up()) {
      retreat();
      sampler_.begin(trial_.model, sampler_.batches());
    }
  }

  /// The share of the last move, up to a half, that lies beyond the likelihood's top. The states
  /// that were drawn at its end are reweighted to the points before it.
  [[nodiscard]] double excess_of_move() const {
    const std::span counts = round_.states().counts();
    const std::vector<double>& d = move_.change;
    const std::vector<double> energies = pattern_energies({patterns_.spins(), d}, round_.states());
    const std::vector<double> penalty = penalty_gradient(fit_, d);
    const double pull = dot(d, target_) - dot(penalty, trial_.model.parameters);
    const double stiffness = dot(penalty, d);
    const auto slope_at = [&](double share) {
      return pull + share * stiffness + tilted_spread(energies, counts, share).mean;
    };
    if (!(slope_at(0) < 0 && slope_at(0.5) > 0)) return 0.5;
    const auto close = [](double low, double high) { return high - low < 1e-4; };
    return boost::math::tools::bisect(slope_at, 0.0, 0.5, close).second;
  }

  void retreat() {
    const double share = excess_of_move();
    add_scaled(trial_.model.parameters, -share, move_.change);
    for (double& change : move_.change) change *= 1 - share;
    move_.slope *= 1 - share;
    move_.boost *= 1 - share;
    ++move_.retreats;
  }

  /// The next move is short, or else it is noise: the heat capacity, well measured, stands still.
  [[nodiscard]] bool has_settled(double move_size) const {
    if (move_size <= 0.1) return true;
    if (move_size > 0.4 || sampler_.batches() < 32 || capacities_.size() < 5) return false;
    const auto [least, most] = std::ranges::minmax(std::span(capacities_).last(5));
    return most < 1.015 * least;
  }

  void finish_step() {
    // The secant through the two slopes tells how long the last move should have been.
    const double fall = move_.slope > 0 ? 1 - move_.slope_after / move_.slope : 1;
    const double boost = fit_.iterations == 1 ? 1
                                              : std::clamp(move_.boost / std::clamp(fall, 0.5, 2.0),
                                                           least_boost, 8.0);
    std::vector<double> change = step_.change();
    for (double& part : change) part *= boost;
    capacities_.push_back(round_.largest_heat_capacity(trial_.model) + 0.1 * patterns_.spins());
    // |change|^2 is the variance that the move adds to the energies of random states.
    const double size = std::sqrt(dot(change, change) / capacities_.back());
    if (ends(move_.residual_after <= goal && has_settled(size)) || gives_up()) return;

    const bool noisy_moments =
        move_.noise_after > goal / 2 && move_.residual_after < 3 * move_.noise_after;
    const bool noisy_moves =
        move_.residual_after < 4 * goal && fall > 0.9 && size > 0.7 * move_.size;
    const bool grows = can_grow() && (noisy_moments || noisy_moves);
    if (grows) idle_rounds_ = 0;
    make_move(std::move(change), step_.gradient(), boost, size);
    sampler_.begin(trial_.model, sampler_.batches() * (grows ? 2 : 1));
  }

  Fit trial_;  ///< The model being sampled. The result is the last that matched, or else the best.
  const Patterns& patterns_;
  Moments target_;
  double independent_samples_;
  Whitening whitening_;
  std::unique_ptr<Method> first_guess_;
  ModelSampler sampler_;
  Round round_;
  LearningStep step_;
  Move move_;
  std::vector<double> capacities_;  ///< The largest at each step, plus a tenth for each spin.
  int idle_rounds_ = 0;  ///< Since the rounds last grew, or the residual fell by a tenth.
};

}  // namespace

std::unique_ptr<Method> monte_carlo_method(Model independent, const std::optional<Model>& start,
                                           const Patterns& patterns, Moments target,
                                           const FitSettings& settings) {
  return std::make_unique<MonteCarloLearning>(std::move(independent), start, patterns,
                                              std::move(target), settings);
}

}  // namespace crowdspin::maxent
