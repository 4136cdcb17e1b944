#include "crowdspin/rhythms/steady.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/parallel.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/rhythms/robust.hpp"
#include "rhythms/blocks.hpp"
#include "rhythms/sharp_lines.hpp"

namespace crowdspin::rhythms {
namespace {

using Coefficients = std::vector<std::complex<double>>;

constexpr std::array<std::pair<std::string_view, double>, 3> calendar_seconds{
    {{"day", 86'400}, {"week", 7 * 86'400}, {"year", 365.25 * 86'400}}};

/// A profile with two peaks a day has little at its first harmonic.
constexpr int tested_harmonics = 3;

std::complex<double> total_of(const Coefficients& blocks) {
  return std::reduce(blocks.begin(), blocks.end());
}

double observed_blocks(const Coefficients& blocks) {
  return static_cast<double>(blocks.size() - std::ranges::count(blocks, 0.0));
}

/// The F test of a line (Thomson 1982), with the blocks as tapers.
double line_p_value(const Coefficients& blocks) {
  const double count = observed_blocks(blocks);
  if (count < 2) return 1;
  double squares = 0;
  for (const std::complex<double> block : blocks) squares += std::norm(block);
  return std::pow(std::max(0.0, 1 - std::norm(total_of(blocks)) / (count * squares)), count - 1);
}

/// That at least two channels have the line: Simes' rule on all but the smallest p-value (Benjamini
/// and Heller 2008).
double shared_p_value(std::vector<double> p_values) {
  std::ranges::sort(p_values);
  double least = 1;
  for (std::size_t rank = 1; rank < p_values.size(); ++rank) {
    least = std::min(least, p_values[rank] * (p_values.size() - 1) / rank);
  }
  return least;
}

double known_p_value(const Matrix<double>& values, double period) {
  const int harmonics = std::clamp(static_cast<int>(period / 2), 1, tested_harmonics);
  Matrix<double> p_values(harmonics, values.rows());
  parallel_for(values.rows(), [&](std::size_t c) {
    const CycleBlocks blocks(values.row(c), period);
    for (int k = 0; k < harmonics; ++k) p_values(k, c) = line_p_value(blocks.coefficients(k + 1));
  });
  double least = 1;
  for (int k = 0; k < harmonics; ++k) {
    least = std::min(least, shared_p_value({p_values.row(k).begin(), p_values.row(k).end()}));
  }
  return harmonics * least;
}

/// Above 0 if the blocks' phases scatter too much for a steady cycle, in radians squared. `noise`
/// is the variance that the spectrum beside the line gives a coefficient.
double unsteadiness(const Coefficients& blocks, double noise, double repeats) {
  constexpr double unnoticed = 0.05 * 0.05;
  constexpr double most_diffusion_a_cycle = 0.02;
  const double count = observed_blocks(blocks);
  const std::complex<double> centre = total_of(blocks) / count;
  double scatter = 0;
  for (const std::complex<double> block : blocks) {
    scatter += std::pow((block / centre).imag(), 2) / (count - 1);
  }
  // Half of the noise lies across the line. As much again allows for the scatter of both estimates.
  const double of_noise = noise / std::norm(centre) + unnoticed;
  // In few cycles noise could hide a phase that diffuses, which scatters by a 15th of its total.
  return scatter - std::min(of_noise, most_diffusion_a_cycle * repeats / 15);
}

/// Free oscillators of one frequency are lines too, but their phases wander. They get 1.
double searched_p_value(const Matrix<double>& values, const SharpLine& line) {
  std::vector<double> p_values(values.rows());
  std::vector<double> excess(values.rows());
  parallel_for(values.rows(), [&](std::size_t c) {
    const CycleBlocks blocks(values.row(c), line.period);
    const Coefficients coefficients = blocks.coefficients(1);
    p_values[c] = line.tries * line_p_value(coefficients);
    if (p_values[c] >= 1) return;
    excess[c] =
        unsteadiness(coefficients, line.noise[c] / blocks.variance() / blocks.block_length(),
                     values.columns() / line.period);
  });
  return mean(excess) < 0 ? shared_p_value(p_values) : 1;
}

/// Within half a cycle over the record.
bool is_harmonic(double period, double fundamental, std::size_t samples) {
  const double harmonic = std::round(fundamental / period);
  return harmonic >= 1 && std::abs(samples / period - harmonic * samples / fundamental) < 0.5;
}

/// Lines are strongest first. Each family of harmonics gives its strongest line and, if that is not
/// its fundamental, the fundamental too, whose period then follows from the stronger.
void add_searched(const Matrix<double>& values, double level, double weight,
                  std::vector<SteadyCycle>& cycles) {
  const std::size_t samples = values.columns();
  const auto is_explained = [&](double period) {
    return std::ranges::any_of(cycles, [&](const SteadyCycle& cycle) {
      return is_harmonic(period, cycle.period, samples);
    });
  };
  std::vector<SteadyCycle> found;
  std::vector<double> unsteady;
  for (const SharpLine& line : find_sharp_lines(values)) {
    // A weak harmonic of a rhythm that wanders can look steady in its noise.
    const auto is_its_harmonic = [&](double period) {
      const double harmonic = std::round(period / line.period);
      return harmonic <= 8 && std::abs(harmonic * line.period / period - 1) < 0.01;
    };
    if (is_explained(line.period) || std::ranges::any_of(unsteady, is_its_harmonic)) continue;
    const double p_value = weight * searched_p_value(values, line);
    if (p_value <= level) {
      found.push_back({line.period, p_value});
    } else {
      unsteady.push_back(line.period);
    }
  }
  for (const SteadyCycle& strongest : found) {
    if (is_explained(strongest.period)) continue;
    SteadyCycle fundamental = strongest;
    for (const SteadyCycle& other : found) {
      const double multiple = std::round(other.period / strongest.period) * strongest.period;
      if (multiple > fundamental.period && is_harmonic(other.period, multiple, samples) &&
          other.period > 0.75 * multiple) {
        fundamental = {multiple, other.p_value};
      }
    }
    cycles.push_back(strongest);
    if (fundamental.period > strongest.period) cycles.push_back(fundamental);
  }
}

/// Takes the first harmonics of a cycle out of `values`, and adds them to `part`. Returns the
/// variance that they held, less what as many harmonics would hold of noise.
double remove_cycle(std::span<double> values, double period, std::span<double> part) {
  constexpr int most_harmonics = 24;
  const signal::WholeCycles cycles{period};
  const std::size_t whole = cycles.start(cycles.repeats(values.size()));
  const std::vector<double> swing = about_moving_mean(values, period);
  const double observed = whole - std::ranges::count_if(values.first(whole), is_missing);
  double held = 0;
  int harmonics = 0;
  while (harmonics < most_harmonics && 2 * (harmonics + 1) < period && observed > 0) {
    const double length = period / ++harmonics;
    std::complex<double> amplitude;
    for_each_turn(length, 0, whole, [&](std::size_t t, std::complex<double> turn) {
      amplitude += 2 * swing[t] / observed * turn;
    });
    for_each_turn(length, 0, values.size(), [&](std::size_t t, std::complex<double> turn) {
      const double wave = amplitude.real() * turn.real() + amplitude.imag() * turn.imag();
      values[t] -= wave;
      part[t] += wave;
    });
    held += std::norm(amplitude) / 2;
  }
  const double rest = std::inner_product(swing.begin(), swing.end(), swing.begin(), 0.0) / observed;
  return std::max(0.0, held - (rest - held) * 2 * harmonics / observed);
}

void measure_strengths(Matrix<double> values, std::vector<SteadyCycle>& cycles) {
  Matrix<double> shares(values.rows(), cycles.size());
  parallel_for(values.rows(), [&](std::size_t c) {
    std::vector<double> squares(values.row(c).begin(), values.row(c).end());
    for (double& value : squares) value *= value;
    const double variance = observed_mean(squares);
    std::vector<double> part(values.columns());
    for (std::size_t k = 0; k < cycles.size() && variance > 0; ++k) {
      shares(c, k) = std::min(1.0, remove_cycle(values.row(c), cycles[k].period, part) / variance);
    }
  });
  for (std::size_t k = 0; k < cycles.size(); ++k) cycles[k].strength = mean(shares.column(k));
}

Matrix<double> channels_without_extremes(const Matrix<double>& values) {
  Matrix<double> result(values.rows(), values.columns());
  parallel_for(values.rows(), [&](std::size_t c) {
    std::ranges::copy(without_extremes(values.row(c)), result.row(c).begin());
  });
  return result;
}

}  // namespace

std::vector<double> calendar_periods(const Series& series) {
  std::vector<double> periods;
  if (!series.has_clock) return periods;
  for (const auto& [name, seconds] : calendar_seconds) {
    const double period = seconds / series.step;
    if (period > 2 && series.samples() >= 2 * period) periods.push_back(period);
  }
  return periods;
}

std::optional<std::string> calendar_name(double period, const Series& series) {
  for (const auto& [name, seconds] : calendar_seconds) {
    if (series.has_clock && std::abs(period * series.step / seconds - 1) < 1e-9)
      return std::string(name);
  }
  return std::nullopt;
}

std::vector<SteadyCycle> find_steady_cycles(const Matrix<double>& values,
                                            const std::vector<double>& known, bool search,
                                            double level) {
  const Matrix<double> tame = channels_without_extremes(values);
  const double families = known.size() + (search ? 1 : 0);
  std::vector<SteadyCycle> cycles;
  for (const double period : known) {
    const double p_value = families * known_p_value(tame, period);
    if (p_value <= level) cycles.push_back({period, p_value});
  }
  if (search) add_searched(tame, level, families, cycles);
  std::ranges::sort(cycles, {}, &SteadyCycle::period);
  measure_strengths(tame, cycles);
  return cycles;
}

Matrix<double> steady_part(const Matrix<double>& values, const std::vector<double>& periods) {
  Matrix<double> part(values.rows(), values.columns());
  parallel_for(values.rows(), [&](std::size_t c) {
    std::vector<double> rest(values.row(c).begin(), values.row(c).end());
    for (const double period : periods) remove_cycle(rest, period, part.row(c));
  });
  return part;
}

signal::PhaseSamples block_phasors(const Matrix<double>& values, double period) {
  std::vector<std::complex<float>> phasors;
  signal::PhaseSamples samples;
  for (std::size_t c = 0; c < values.rows(); ++c) {
    const CycleBlocks blocks(without_extremes(values.row(c)), period);
    for (const std::complex<double> block : blocks.coefficients(1)) {
      phasors.emplace_back(block == 0.0 ? block : block / std::abs(block));
    }
    samples.step = blocks.block_length();
  }
  samples.values = Matrix<std::complex<float>>::of_rows(values.rows(), std::move(phasors));
  return samples;
}

}  // namespace crowdspin::rhythms
