#include <algorithm>

#include "signal/aligned.hpp"
#include "signal/fourier_method.hpp"
#include "signal/spectrum_kernels.hpp"

namespace crowdspin::signal {
namespace {

std::size_t quick_length(std::size_t least) {
  std::size_t length = with_spare_room(least);
  while (rough_part(length, 5) > 1) length += widest_vector;
  return length;
}

/// Bluestein's method: as 2kt = k^2 + t^2 - (k - t)^2, the transform is a convolution with a chirp,
/// which may be padded to a quick length. Half a spectrum needs only 1.5 times the series' length.
class ChirpMethod final : public FourierMethod<float> {
 public:
  explicit ChirpMethod(std::size_t samples)
      : samples_(samples),
        bins_(samples / 2 + 1),
        length_(quick_length(samples + bins_)),
        plan_(1, length_),
        chirp_(with_spare_room(samples)) {
    for (std::size_t t = 0; t < samples; ++t) chirp_[t] = unit_root(t * t, 2 * samples);
    forward_filter_ = filter(samples_, bins_);
    inverse_filter_ = filter(bins_, samples_);
  }

  [[nodiscard]] std::size_t scratch_size() const override { return 2 * length_; }

  void forward(float* series, Complex* spectrum, Complex* scratch) const override {
    for (std::size_t t = 0; t < samples_; ++t) scratch[t] = series[t];
    transform(scratch, samples_, bins_, forward_filter_, spectrum);
  }

  void inverse(Complex* spectrum, float* series, Complex* scratch) const override {
    for (std::size_t k = 0; k < bins_; ++k) scratch[k] = 2.0F * std::conj(spectrum[k]);
    // These two bins have no mirror image.
    scratch[0] /= 2;
    if (samples_ % 2 == 0) scratch[bins_ - 1] /= 2;
    transform(scratch, bins_, samples_, inverse_filter_, scratch);
    for (std::size_t t = 0; t < samples_; ++t) series[t] = scratch[t].real();
  }

 private:
  /// The transform of the conjugate chirp at the lags from inputs to outputs.
  [[nodiscard]] Aligned<Complex> filter(std::size_t inputs, std::size_t outputs) const {
    Aligned<Complex> lags(length_);
    const float scale = 1.0F / static_cast<float>(length_);
    for (std::size_t lag = 0; lag < outputs; ++lag) lags[lag] = scale * std::conj(chirp_[lag]);
    for (std::size_t lag = 1; lag < inputs; ++lag) {
      lags[length_ - lag] = scale * std::conj(chirp_[lag]);
    }
    Aligned<Complex> spectrum(length_);
    plan_.run(lags.data(), spectrum.data());
    return spectrum;
  }

  void transform(Complex* scratch, std::size_t inputs, std::size_t outputs,
                 const Aligned<Complex>& filter, Complex* out) const {
    Complex* other = scratch + length_;
    std::fill(scratch + inputs, other, 0);
    multiply(scratch, chirp_.data(), {scratch, inputs});
    plan_.run(scratch, other);
    multiply(other, filter.data(), {other, length_});
    // A second forward transform is the inverse with time reversed.
    plan_.run(other, scratch);
    other[0] = scratch[0];
    for (std::size_t k = 1; k < outputs; ++k) other[k] = scratch[length_ - k];
    multiply(other, chirp_.data(), {out, outputs});
  }

  std::size_t samples_;
  std::size_t bins_;
  std::size_t length_;
  ComplexPlan plan_;
  Aligned<Complex> chirp_;
  Aligned<Complex> forward_filter_;
  Aligned<Complex> inverse_filter_;
};

}  // namespace

std::unique_ptr<FourierMethod<float>> chirp_method(std::size_t samples) {
  return std::make_unique<ChirpMethod>(samples);
}

}  // namespace crowdspin::signal
