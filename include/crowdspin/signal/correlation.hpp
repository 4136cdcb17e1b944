#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

namespace crowdspin::signal {

template <class Real>
class Fourier;

/// The least multiple of `step` that holds `samples` and is quick to transform.
std::size_t circle_for(std::size_t samples, std::size_t step);

/// One thread's workspace for the correlation of two series at every offset on a circle.
class Correlator {
 public:
  using Spectrum = std::vector<std::complex<float>>;

  explicit Correlator(std::size_t circle);
  Correlator(Correlator&&) noexcept;
  Correlator& operator=(Correlator&&) noexcept;
  ~Correlator();

  [[nodiscard]] std::size_t circle() const { return circle_; }
  /// Zeros fill the rest of the circle.
  Spectrum transform(std::span<const float> values);
  /// The sum over t of a(t) b(t - offset), by offset. It lasts until the next call.
  std::span<const float> correlate(const Spectrum& a, const Spectrum& b);
  /// The mean square of those sums.
  [[nodiscard]] double mean_square(const Spectrum& a, const Spectrum& b) const;

 private:
  std::size_t circle_;
  std::unique_ptr<Fourier<float>> fourier_;
};

}  // namespace crowdspin::signal
