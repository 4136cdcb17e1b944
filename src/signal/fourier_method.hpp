#pragma once

#include <fftw3.h>

#include <complex>
#include <memory>

// FFTW's plans are estimated, never measured, so that every run has the same rounding.

namespace crowdspin::signal {

/// A way to transform real series of one length. Threads share it, and bring aligned arrays.
template <class Real>
class FourierMethod {
 public:
  using Complex = std::complex<Real>;

  virtual ~FourierMethod() = default;
  [[nodiscard]] virtual std::size_t scratch_size() const = 0;
  virtual void forward(Real* series, Complex* spectrum, Complex* scratch) const = 0;
  virtual void inverse(Complex* spectrum, Real* series, Complex* scratch) const = 0;
};

// FFTW has no vector code for prime factors above 13, so lengths that have one take a detour.

/// For a length of `rough` times `smooth`, where `rough` is odd and small, and both exceed 15.
std::unique_ptr<FourierMethod<float>> split_method(std::size_t rough, std::size_t smooth);
/// For any length.
std::unique_ptr<FourierMethod<float>> chirp_method(std::size_t samples);

/// exp(-2 pi i power / order)
std::complex<float> unit_root(std::size_t power, std::size_t order);

/// What is left of `length` without its prime factors up to `largest`.
std::size_t rough_part(std::size_t length, std::size_t largest);

/// Forward transforms of consecutive complex rows, from one array to another.
class ComplexPlan {
 public:
  ComplexPlan(std::size_t rows, std::size_t length);

  void run(std::complex<float>* in, std::complex<float>* out) const;

 private:
  std::shared_ptr<fftwf_plan_s> plan_;
};

}  // namespace crowdspin::signal
