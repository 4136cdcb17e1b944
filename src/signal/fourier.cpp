#include "signal/fourier.hpp"

#include <map>
#include <mutex>
#include <numbers>

#include "signal/fourier_method.hpp"
#include "signal/spectrum_kernels.hpp"

namespace crowdspin::signal {
namespace {

fftwf_complex* fftw_pairs(std::complex<float>* values) {
  return reinterpret_cast<fftwf_complex*>(values);
}
fftw_complex* fftw_pairs(std::complex<double>* values) {
  return reinterpret_cast<fftw_complex*>(values);
}

template <class Real>
struct Fftw;

template <>
struct Fftw<float> {
  using Plan = fftwf_plan_s;
  static constexpr auto plan_forward = fftwf_plan_dft_r2c_1d;
  static constexpr auto plan_inverse = fftwf_plan_dft_c2r_1d;
  static constexpr auto forward = fftwf_execute_dft_r2c;
  static constexpr auto inverse = fftwf_execute_dft_c2r;
  static constexpr auto destroy = fftwf_destroy_plan;
};

template <>
struct Fftw<double> {
  using Plan = fftw_plan_s;
  static constexpr auto plan_forward = fftw_plan_dft_r2c_1d;
  static constexpr auto plan_inverse = fftw_plan_dft_c2r_1d;
  static constexpr auto forward = fftw_execute_dft_r2c;
  static constexpr auto inverse = fftw_execute_dft_c2r;
  static constexpr auto destroy = fftw_destroy_plan;
};

template <class Real>
class DirectMethod final : public FourierMethod<Real> {
 public:
  using Complex = std::complex<Real>;
  using Api = Fftw<Real>;

  DirectMethod(std::span<Real> series, Complex* spectrum)
      : forward_(
            Api::plan_forward(series.size(), series.data(), fftw_pairs(spectrum), FFTW_ESTIMATE),
            Api::destroy),
        inverse_(
            Api::plan_inverse(series.size(), fftw_pairs(spectrum), series.data(), FFTW_ESTIMATE),
            Api::destroy) {}

  [[nodiscard]] std::size_t scratch_size() const override { return 0; }
  void forward(Real* series, Complex* spectrum, Complex* /*scratch*/) const override {
    Api::forward(forward_.get(), series, fftw_pairs(spectrum));
  }
  void inverse(Complex* spectrum, Real* series, Complex* /*scratch*/) const override {
    Api::inverse(inverse_.get(), fftw_pairs(spectrum), series);
  }

 private:
  std::shared_ptr<typename Api::Plan> forward_;
  std::shared_ptr<typename Api::Plan> inverse_;
};

template <class Real>
std::unique_ptr<FourierMethod<Real>> choose_method(Fourier<Real>& work) {
  if constexpr (std::is_same_v<Real, float>) {
    const std::size_t samples = work.series().size();
    const std::size_t rough = rough_part(samples, 13);
    if (rough > 1 && rough < 400 && samples / rough >= 16)
      return split_method(rough, samples / rough);
    if (rough > 1) return chirp_method(samples);
  }
  return std::make_unique<DirectMethod<Real>>(work.series(), work.spectrum().data());
}

}  // namespace

std::complex<float> unit_root(std::size_t power, std::size_t order) {
  return std::complex<float>(std::polar(1.0, -2 * std::numbers::pi * (power % order) / order));
}

std::size_t rough_part(std::size_t length, std::size_t largest) {
  for (std::size_t factor = 2; factor <= largest; ++factor) {
    while (length % factor == 0) length /= factor;
  }
  return length;
}

ComplexPlan::ComplexPlan(std::size_t rows, std::size_t length) {
  Aligned<std::complex<float>> in(rows * length);
  Aligned<std::complex<float>> out(rows * length);
  const int size = static_cast<int>(length);
  plan_.reset(
      fftwf_plan_many_dft(1, &size, rows, fftw_pairs(in.data()), nullptr, 1, size,
                          fftw_pairs(out.data()), nullptr, 1, size, FFTW_FORWARD, FFTW_ESTIMATE),
      fftwf_destroy_plan);
}

void ComplexPlan::run(std::complex<float>* in, std::complex<float>* out) const {
  fftwf_execute_dft(plan_.get(), fftw_pairs(in), fftw_pairs(out));
}

template <class Real>
Fourier<Real>::Fourier(std::size_t samples)
    : samples_(samples),
      series_(with_spare_room(samples)),
      spectrum_(with_spare_room(samples / 2 + 1)) {
  // FFTW's planner is not thread-safe, and planning takes longer than many transforms.
  static std::mutex planner;
  static std::map<std::size_t, std::unique_ptr<const FourierMethod<Real>>> methods;
  const std::scoped_lock lock(planner);
  auto& method = methods[samples];
  if (!method) method = choose_method(*this);
  method_ = method.get();
  scratch_.resize(method_->scratch_size());
}

template <class Real>
void Fourier<Real>::forward() {
  method_->forward(series_.data(), spectrum_.data(), scratch_.data());
}

template <class Real>
void Fourier<Real>::inverse() {
  method_->inverse(spectrum_.data(), series_.data(), scratch_.data());
}

template class Fourier<float>;
template class Fourier<double>;

}  // namespace crowdspin::signal
