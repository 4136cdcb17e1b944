#pragma once

#include <array>
#include <complex>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "crowdspin/core/matrix.hpp"
#include "crowdspin/core/random.hpp"

namespace crowdspin::signal {

enum class SurrogateMethod {
  aaft,       ///< Rank onto Gaussian values, randomize the phases, rank back.
  iaaft,      ///< From there, impose the data's spectrum and its values in turn.
  truncated,  ///< Randomize only the fast phases, then rank onto the data's values.
  fourier,    ///< Randomize the phases.
  shift,      ///< Rotate in time.
  shuffle,    ///< Permute the samples.
};

/// In the order of the enumeration.
inline constexpr std::array<std::string_view, 6> surrogate_method_names{
    "aaft", "iaaft", "truncated", "fourier", "shift", "shuffle"};

constexpr std::string_view name_of(SurrogateMethod method) {
  return surrogate_method_names.at(static_cast<std::size_t>(method));
}

struct SurrogateSettings {
  SurrogateMethod method = SurrogateMethod::aaft;
  std::size_t iterations = 20;  ///< Of `iaaft`.
  double kept_period = 0;       ///< `truncated` keeps the phases of longer periods, in samples.
  std::size_t cycle = 1;        ///< `shift` moves by whole cycles of this many samples.
  bool joint = false;           ///< Randomize all channels alike, which keeps cross-spectra.

  /// The channels that are made together: all of them for joint `iaaft`, else one.
  [[nodiscard]] std::size_t group_size(std::size_t channels) const {
    return joint && method == SurrogateMethod::iaaft ? channels : 1;
  }
};

/// How far a group's surrogate has come. Only `iaaft` takes more than one round.
struct SurrogateProgress {
  std::size_t round = 0;
  std::vector<std::complex<float>> cross_spectrum;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(round, cross_spectrum);
  }
};

/// What all surrogates of a series have in common. Threads share one.
class SurrogateSource {
 public:
  /// `data` [channel, sample] must outlive this. Missing samples move with `shift`, and stay in
  /// place with every other method.
  SurrogateSource(const Matrix<double>& data, const SurrogateSettings& settings);
  ~SurrogateSource();

  static double bytes_needed(std::size_t channels, std::size_t samples,
                             const SurrogateSettings& settings);

 private:
  friend class SurrogateMaker;
  struct State;
  std::unique_ptr<const State> state_;
};

/// One thread's workspace. A surrogate depends on the source and the key alone.
class SurrogateMaker {
 public:
  using Receiver = std::function<void(std::size_t channel, std::span<const double> values)>;

  /// `source` must outlive this.
  explicit SurrogateMaker(const SurrogateSource& source);
  SurrogateMaker(SurrogateMaker&&) noexcept;
  SurrogateMaker& operator=(SurrogateMaker&&) noexcept;
  ~SurrogateMaker();

  static double bytes_needed(std::size_t channels, std::size_t samples,
                             const SurrogateSettings& settings);
  /// A rough time for one surrogate of all channels.
  static double seconds_needed(std::size_t channels, std::size_t samples,
                               const SurrogateSettings& settings);

  /// Hands over one channel at a time, in order.
  void make(const RandomKey& key, const Receiver& receive);
  /// [channel, sample]
  Matrix<double> make(const RandomKey& key);
  /// The same a round at a time, for the group that starts at `channel`. Returns whether the group
  /// has been handed over.
  bool advance(const RandomKey& key, std::size_t channel, SurrogateProgress& progress,
               const Receiver& receive);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace crowdspin::signal
