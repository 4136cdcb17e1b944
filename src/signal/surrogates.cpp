#include "crowdspin/signal/surrogates.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "crowdspin/core/series.hpp"
#include "crowdspin/signal/cycles.hpp"
#include "signal/fourier.hpp"
#include "signal/spectrum_kernels.hpp"
#include "signal/surrogate_source.hpp"

namespace crowdspin::signal {

struct SurrogateMaker::State {
  explicit State(const SurrogateSource::State& origin)
      : source(origin),
        settings(source.settings),
        samples(source.samples),
        single(samples),
        ranker(samples),
        bits(with_spare_room(samples)),
        rotations(with_spare_room(samples / 2 + 1)),
        values(samples) {}

  /// Decides phases, shifts and orders, which joint surrogates share among channels.
  [[nodiscard]] RandomKey scramble_key(const RandomKey& key, std::size_t channel) const {
    return key.child("scramble").child(settings.joint ? 0 : channel);
  }

  const std::uint32_t* draw_bits(const RandomKey& key, std::size_t count) {
    Random random(key);
    for (std::size_t k = 0; k < count; k += 2) {
      const std::uint64_t word = random();
      std::memcpy(&bits[k], &word, sizeof word);
    }
    return bits.data();
  }

  /// Random turns for the bins from `first`. The mean stays, and the Nyquist bin stays real.
  std::span<std::complex<float>> draw_turns(const RandomKey& key, std::size_t first) {
    const std::span turns = std::span(rotations).first(samples / 2 + 1);
    draw_rotations(draw_bits(key, turns.size()), turns);
    if (samples % 2 == 0) turns.back() = std::copysign(1.0F, turns.back().real());
    std::fill_n(turns.begin(), std::min(first, turns.size()), 1);
    return turns;
  }

  /// Leaves a phase-randomized Gaussian version of a channel in `single`. Each sample draws its
  /// Gaussian value from the quantiles that its rank spans, which breaks ties at random.
  void scramble_gaussian(const RandomKey& key, std::size_t index) {
    const SourceChannel& channel = source.channels[index];
    draw_gaussians(channel.distribution.below.data(), channel.distribution.tied.data(),
                   draw_bits(key.child("ties").child(index), samples), single.series());
    bridge_gaps(single.series(), channel.gaps);
    single.forward();
    const std::span turns = draw_turns(scramble_key(key, index), 1);
    for (std::complex<float>& turn : turns) turn *= 1.0F / static_cast<float>(samples);
    multiply(single.spectrum().data(), turns.data(), single.spectrum());
    single.inverse();
  }

  /// Fills `values` with the channel, its phases randomized from bin `first`, in standard units.
  void scramble_phases(const RandomKey& key, std::size_t index, std::size_t first) {
    if (!precise) precise.emplace(samples);
    const std::span turns = draw_turns(scramble_key(key, index), first);
    const std::span spectrum = precise->spectrum();
    for (std::size_t k = 0; k < turns.size(); ++k) {
      const std::complex<double> turn = turns[k];
      spectrum[k] =
          source.channels[index].spectrum[k] * turn / (std::sqrt(std::norm(turn)) * samples);
    }
    precise->inverse();
  }

  std::span<const std::uint32_t> rank(const SourceChannel& channel) {
    return ranker.match(single.series(), channel.gaps, channel.distribution);
  }

  /// Gives the series in `single` the channel's own values.
  std::span<const double> take_values(const SourceChannel& channel) {
    const double* sorted = channel.distribution.sorted.data();
    std::ranges::transform(rank(channel), values.begin(), [=](auto at) { return sorted[at]; });
    return values;
  }

  /// Gives the series in `single` the channel's values, and adds its agreement with the channel's
  /// spectrum to `sum`.
  void compare_spectrum(const SourceChannel& channel, std::span<std::complex<float>> sum) {
    const float* sorted = channel.distribution.standard_sorted.data();
    std::ranges::transform(rank(channel), single.series().begin(),
                           [=](auto at) { return sorted[at]; });
    bridge_gaps(single.series(), channel.gaps);
    single.forward();
    add_cross_spectrum(single.spectrum().data(), channel.target.data(), sum);
  }

  /// IAAFT (Schreiber and Schmitz 2000). Each round turns the data's spectra by the one angle a
  /// frequency that brings them closest to the group's surrogates, so cross-spectra are kept.
  bool iterate(const RandomKey& key, std::size_t first, SurrogateProgress& progress,
               const Receiver& receive) {
    const std::size_t bins = single.spectrum().size();
    const std::size_t round = progress.round++;
    std::vector<std::complex<float>>& sum = progress.cross_spectrum;
    if (round > 0) {
      std::swap(rotations, sum);
      set_modulus({rotations.data(), bins}, 1.0F / static_cast<float>(samples));
    }
    sum.assign(rotations.size(), 0);
    const std::size_t end = first + settings.group_size(source.channels.size());
    for (std::size_t index = first; index < end; ++index) {
      const SourceChannel& channel = source.channels[index];
      if (round == 0) {
        scramble_gaussian(key, index);
      } else {
        multiply(channel.target.data(), rotations.data(), single.spectrum());
        single.inverse();
      }
      if (round < settings.iterations) {
        compare_spectrum(channel, {sum.data(), bins});
      } else {
        receive(index, take_values(channel));
      }
    }
    return round == settings.iterations;
  }

  std::span<const double> aaft(const RandomKey& key, std::size_t index) {
    scramble_gaussian(key, index);
    return take_values(source.channels[index]);
  }

  std::span<const double> truncated(const RandomKey& key, std::size_t index) {
    const double kept_bins = settings.kept_period > 0 ? samples / settings.kept_period : 0;
    scramble_phases(key, index, std::max<std::size_t>(std::ceil(kept_bins), 1));
    std::ranges::copy(precise->series(), single.series().begin());
    return take_values(source.channels[index]);
  }

  std::span<const double> fourier(const RandomKey& key, std::size_t index) {
    const SourceChannel& channel = source.channels[index];
    scramble_phases(key, index, 1);
    std::ranges::transform(precise->series(), values.begin(),
                           [scale = channel.scale](double standard) {
                             return scale.mean + scale.deviation * standard;
                           });
    for (const auto [begin, end] : channel.gaps) {
      std::fill(values.begin() + begin, values.begin() + end, missing);
    }
    return values;
  }

  std::span<const double> shift(const RandomKey& key, std::size_t index) {
    const std::span<const double> data = source.channels[index].values;
    WholeCycles{static_cast<double>(settings.cycle)}.rotate(data, data, scramble_key(key, index),
                                                            values);
    return values;
  }

  std::span<const double> shuffle(const RandomKey& key, std::size_t index) {
    const std::span<const double> data = source.channels[index].values;
    auto end = std::ranges::remove_copy_if(data, values.begin(), is_missing).out;
    Random(scramble_key(key, index)).shuffle(std::span(values.begin(), end));
    for (std::size_t t = samples; t-- > 0;) values[t] = is_missing(data[t]) ? missing : *--end;
    return values;
  }

  const SurrogateSource::State& source;
  const SurrogateSettings& settings;
  std::size_t samples;
  Fourier<float> single;  ///< Where only the ranks of the result matter.
  std::optional<Fourier<double>> precise;
  Ranker ranker;
  std::vector<std::uint32_t> bits;
  std::vector<std::complex<float>> rotations;
  std::vector<double> values;
};

SurrogateMaker::SurrogateMaker(const SurrogateSource& source)
    : state_(std::make_unique<State>(*source.state_)) {}
SurrogateMaker::SurrogateMaker(SurrogateMaker&&) noexcept = default;
SurrogateMaker& SurrogateMaker::operator=(SurrogateMaker&&) noexcept = default;
SurrogateMaker::~SurrogateMaker() = default;

double SurrogateMaker::bytes_needed(std::size_t /*channels*/, std::size_t samples,
                                    const SurrogateSettings& /*settings*/) {
  return 100.0 * samples;
}

double SurrogateMaker::seconds_needed(std::size_t channels, std::size_t samples,
                                      const SurrogateSettings& settings) {
  const std::array<double, 6> nanoseconds{8, 8 + 7.0 * settings.iterations, 10, 8, 0.5, 3};
  return 1e-9 * nanoseconds.at(static_cast<std::size_t>(settings.method)) * channels * samples;
}

bool SurrogateMaker::advance(const RandomKey& key, std::size_t channel, SurrogateProgress& progress,
                             const Receiver& receive) {
  State& state = *state_;
  const auto finish = [&](std::span<const double> values) {
    receive(channel, values);
    return true;
  };
  switch (state.settings.method) {
    case SurrogateMethod::aaft:
      return finish(state.aaft(key, channel));
    case SurrogateMethod::iaaft:
      return state.iterate(key, channel, progress, receive);
    case SurrogateMethod::truncated:
      return finish(state.truncated(key, channel));
    case SurrogateMethod::fourier:
      return finish(state.fourier(key, channel));
    case SurrogateMethod::shift:
      return finish(state.shift(key, channel));
    default:
      return finish(state.shuffle(key, channel));
  }
}

void SurrogateMaker::make(const RandomKey& key, const Receiver& receive) {
  const std::size_t channels = state_->source.channels.size();
  for (std::size_t first = 0; first < channels; first += state_->settings.group_size(channels)) {
    for (SurrogateProgress progress; !advance(key, first, progress, receive);) continue;
  }
}

Matrix<double> SurrogateMaker::make(const RandomKey& key) {
  Matrix<double> result(state_->source.channels.size(), state_->samples);
  make(key, [&](std::size_t channel, std::span<const double> values) {
    std::ranges::copy(values, result.row(channel).begin());
  });
  return result;
}

}  // namespace crowdspin::signal
