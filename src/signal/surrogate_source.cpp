#include "signal/surrogate_source.hpp"

#include "crowdspin/core/parallel.hpp"
#include "signal/fourier.hpp"
#include "signal/spectrum_kernels.hpp"

namespace crowdspin::signal {
namespace {

SourceChannel describe_channel(std::span<const double> values, SurrogateMethod method) {
  using enum SurrogateMethod;
  SourceChannel channel{values, scale_of(values), find_gaps(values), {}, {}, {}};
  if (method == aaft || method == iaaft || method == truncated) {
    channel.distribution = Distribution(values, channel.scale);
  }
  if (method == iaaft || method == truncated || method == fourier) {
    Fourier<double> transform(values.size());
    standardize(values, channel.scale, channel.gaps, transform.series());
    transform.forward();
    const std::span spectrum = transform.spectrum();
    if (method == iaaft) {
      channel.target.resize(with_spare_room(spectrum.size()));
      std::ranges::copy(spectrum, channel.target.begin());
    } else {
      channel.spectrum.assign(spectrum.begin(), spectrum.end());
    }
  }
  return channel;
}

}  // namespace

SurrogateSource::SurrogateSource(const Matrix<double>& data, const SurrogateSettings& settings) {
  std::vector<SourceChannel> channels(data.rows());
  parallel_for(data.rows(), [&](std::size_t channel) {
    channels[channel] = describe_channel(data.row(channel), settings.method);
  });
  state_ = std::make_unique<State>(State{settings, data.columns(), std::move(channels)});
}

SurrogateSource::~SurrogateSource() = default;

double SurrogateSource::bytes_needed(std::size_t channels, std::size_t samples,
                                     const SurrogateSettings& settings) {
  // For each sample, in the order of the methods.
  constexpr std::array<double, 6> bytes{20, 24, 28, 8, 0, 0};
  return bytes.at(static_cast<std::size_t>(settings.method)) * channels * samples;
}

}  // namespace crowdspin::signal
