#include "signal/fourier.hpp"

#include <fftw3.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <numbers>

#include "signal/spectrum_kernels.hpp"

namespace crowdspin::signal {
namespace {

template <class Real>
struct Fftw;

template <>
struct Fftw<float> {
  using Plan = fftwf_plan;
  using Pair = fftwf_complex;
  static constexpr auto plan_forward = fftwf_plan_dft_r2c_1d;
  static constexpr auto plan_inverse = fftwf_plan_dft_c2r_1d;
  static constexpr auto plan_complex = fftwf_plan_dft_1d;
  static constexpr auto forward = fftwf_execute_dft_r2c;
  static constexpr auto inverse = fftwf_execute_dft_c2r;
  static constexpr auto complex = fftwf_execute_dft;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Plan = fftw_plan;
  using Pair = fftw_complex;
  static constexpr auto plan_forward = fftw_plan_dft_r2c_1d;
  static constexpr auto plan_inverse = fftw_plan_dft_c2r_1d;
  static constexpr auto plan_complex = fftw_plan_dft_1d;
  static constexpr auto forward = fftw_execute_dft_r2c;
  static constexpr auto inverse = fftw_execute_dft_c2r;
  static constexpr auto complex = fftw_execute_dft;
  static constexpr auto destroy = fftw_destroy_plan;
};

template <class Real>
auto* fftw_pairs(std::complex<Real>* values) {
  return reinterpret_cast<typename Fftw<Real>::Pair*>(values);
}

}  // namespace

/// Plans are estimated, never measured, so that every run has the same rounding.
template <class Real>
class Fourier<Real>::Method {
 public:
  using Api = Fftw<Real>;

  explicit Method(Fourier& work)
      : forward_(Api::plan_forward(static_cast<int>(work.samples_), work.series_.data(),
                                   fftw_pairs(work.spectrum_.data()), FFTW_ESTIMATE)),
        inverse_(Api::plan_inverse(static_cast<int>(work.samples_),
                                   fftw_pairs(work.spectrum_.data()), work.series_.data(),
                                   FFTW_ESTIMATE)) {}
  Method(const Method&) = delete;
  Method& operator=(const Method&) = delete;
  ~Method() {
    Api::destroy(forward_);
    Api::destroy(inverse_);
  }

  void forward(Fourier& work) const {
    Api::forward(forward_, work.series_.data(), fftw_pairs(work.spectrum_.data()));
  }
  void inverse(Fourier& work) const {
    Api::inverse(inverse_, fftw_pairs(work.spectrum_.data()), work.series_.data());
  }

 private:
  typename Api::Plan forward_;
  typename Api::Plan inverse_;
};

template <class Real>
Fourier<Real>::Fourier(std::size_t samples)
    : samples_(samples), series_(samples + spare_room), spectrum_(samples / 2 + 1 + spare_room) {
  // FFTW's planner is not thread-safe, and planning takes longer than many transforms.
  static std::mutex planner;
  static std::map<std::size_t, std::shared_ptr<const Method>> methods;
  const std::scoped_lock lock(planner);
  std::shared_ptr<const Method>& method = methods[samples];
  if (!method) method = std::make_shared<const Method>(*this);
  method_ = method;
}

template <class Real>
void Fourier<Real>::forward() {
  method_->forward(*this);
}

template <class Real>
void Fourier<Real>::inverse() {
  method_->inverse(*this);
}

template class Fourier<float>;
template class Fourier<double>;

}  // namespace crowdspin::signal
