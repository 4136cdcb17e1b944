#include "crowdspin/studies/surrogates.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/signal/spectrum.hpp"
#include "studies/common/series.hpp"

namespace crowdspin::studies {
namespace {

using signal::SurrogateMethod;

/// What a surrogate of one channel has kept.
struct Fidelity {
  double spectral_error;
  double autocorrelation;
};

void refuse_gaps(const Series& series) {
  const std::span<const double> values = series.values.flat();
  const std::size_t first = std::ranges::find_if(values, is_missing) - values.begin();
  if (first == values.size()) return;
  const std::size_t sample = first % series.samples();
  throw InputError(
      "channel {} has no value in row {} of the series ({}), and surrogates need every sample. "
      "Fill the gaps, or leave them out with --columns, --from and --to.",
      quote(series.names[first / series.samples()]), sample + 1, series.describe_sample(sample));
}

std::size_t whole_cycle(Job& job, const Series& series, const SurrogatesSettings& settings) {
  const double cycle = settings.cycle ? series.to_samples(*settings.cycle, "--cycle") : 1;
  if (std::abs(cycle - std::round(cycle)) > 1e-6 * cycle ||
      2 * std::round(cycle) > series.samples()) {
    throw InputError(
        "--cycle is {:g} samples. Give a whole number of them that fits at least twice in the "
        "record's {}.",
        cycle, with_commas(series.samples()));
  }
  const std::size_t shifts = series.samples() / std::lround(cycle);
  if (shifts < settings.surrogates) {
    job.note("A channel has only {} different shifts, so its surrogates repeat.", shifts);
  }
  return std::lround(cycle);
}

class SurrogatesStudy {
 public:
  SurrogatesStudy(Job& job, const Series& series, const SurrogatesSettings& settings)
      : count_(settings.surrogates),
        settings_(
            settings.surrogate.resolve(series, std::clamp(series.samples() / 4.0, 3.0, 200.0))) {
    settings_.joint = settings.joint;
    if (settings_.method == SurrogateMethod::shift) {
      settings_.cycle = whole_cycle(job, series, settings);
    }
    if (settings_.method == SurrogateMethod::truncated) {
      job.put("/surrogates/kept_period", settings_.kept_period);
      job.say("Periods above {} keep their phases.", series.describe_length(settings_.kept_period));
    }
  }

  void run(Job& job, const Series& series) const {
    const Stage stage = make_stage(series);
    const double data_bytes = 8.0 * series.values.flat().size();
    job.plan({stage},
             2.5 * data_bytes + signal::SurrogateSource::bytes_needed(series.channels(),
                                                                      series.samples(), settings_),
             data_bytes + stage.tasks * stage.row_bytes,
             "Use fewer --surrogates, or fewer channels or samples (--columns, --from, --to).");
    put_series(job, series);
    summarize(job, series, make_surrogates(job, stage, series.values));
  }

 private:
  /// A task makes one surrogate of one group of channels.
  [[nodiscard]] Stage make_stage(const Series& series) const {
    const std::size_t group = settings_.group_size(series.channels());
    const std::size_t samples = series.samples();
    return {.name = "surrogates",
            .tasks = count_ * (series.channels() / group),
            .task_seconds = signal::SurrogateMaker::seconds_needed(group, samples, settings_) +
                            6e-9 * group * samples,
            .task_bytes = signal::SurrogateMaker::bytes_needed(group, samples, settings_),
            .row_bytes = 64.0 + 2 * sizeof(Fidelity) * group,
            .slabs = {{"/surrogates/values",
                       {count_, series.channels(), samples},
                       tasks::element_of<double>}}};
  }

  std::vector<std::vector<Fidelity>> make_surrogates(Job& job, const Stage& stage,
                                                     const Matrix<double>& data) const {
    const signal::SurrogateSource source(data, settings_);
    std::vector<std::vector<double>> amplitudes(data.rows());
    for (std::size_t c = 0; c < data.rows(); ++c)
      amplitudes[c] = signal::amplitude_spectrum(data.row(c));
    const std::size_t group = settings_.group_size(data.rows());
    const RandomKey key = job.key("surrogates");

    const auto make = [&](Task& task) {
      const std::size_t surrogate = task.index() * group / data.rows();
      const std::size_t first = task.index() * group % data.rows();
      std::vector<Fidelity> row;
      const auto keep = [&](std::size_t channel, std::span<const double> values) {
        std::ranges::copy(values, &task.slab<double>()[(channel - first) * values.size()]);
        row.push_back(
            {signal::spectral_error(amplitudes[channel], signal::amplitude_spectrum(values)),
             signal::lag_one_autocorrelation(values)});
      };
      auto& maker = task.scratch([&] { return signal::SurrogateMaker(source); });
      auto& progress = task.state([] { return signal::SurrogateProgress(); });
      while (!maker.advance(key.child(surrogate), first, progress, keep)) {
        task.pause_point(progress.round / (settings_.iterations + 1.0));
      }
      return row;
    };
    return job.run(stage, make).rows;
  }

  void summarize(Job& job, const Series& series,
                 const std::vector<std::vector<Fidelity>>& rows) const {
    Matrix<double> errors(count_, series.channels());
    Matrix<double> correlations(count_, series.channels());
    std::size_t at = 0;
    for (const std::vector<Fidelity>& row : rows) {
      for (const Fidelity fidelity : row) {
        errors.flat()[at] = fidelity.spectral_error;
        correlations.flat()[at++] = fidelity.autocorrelation;
      }
    }
    std::vector<double> observed(series.channels());
    for (std::size_t c = 0; c < observed.size(); ++c)
      observed[c] = signal::lag_one_autocorrelation(series.values.row(c));
    job.put("/surrogates/spectral_error", errors);
    job.put("/surrogates/autocorrelation", correlations);
    job.put("/surrogates/data_autocorrelation", observed);
    job.annotate("/surrogates", "joint", int{settings_.joint});

    job.say("Made {} by {}, {}.", count_of(count_, "surrogate"), name_of(settings_.method),
            settings_.joint ? "keeping cross-spectra" : "for each channel alone");
    job.say("Spectral error: {:.3f} on average, {:.3f} at most.", mean(errors.flat()),
            std::ranges::max(errors.flat()));
    job.say("Mean autocorrelation at lag 1: {:.3f} in the data, {:.3f} in the surrogates.",
            mean(observed), mean(correlations.flat()));
    if (settings_.method != SurrogateMethod::shuffle)
      warn_of_lost_memory(job, series, observed, correlations);
  }

  void warn_of_lost_memory(Job& job, const Series& series, std::span<const double> observed,
                           const Matrix<double>& correlations) const {
    const double tolerated = 0.05 + 2 / std::sqrt(series.samples());
    std::vector<std::string> names;
    for (std::size_t c = 0; c < series.channels(); ++c) {
      if (std::abs(observed[c]) - std::abs(mean(correlations.column(c))) > tolerated)
        names.push_back(series.names[c]);
    }
    if (names.empty()) return;
    const std::string warning = fmt::format(
        "The surrogates of {} are less autocorrelated than the data, so a test against them may "
        "reject for that reason alone. Try --surrogate-method {}.",
        list_names(names), settings_.method == SurrogateMethod::iaaft ? "shift" : "iaaft or shift");
    job.annotate("/surrogates", "warning", warning);
    job.say("{}", warning);
  }

  std::size_t count_;
  signal::SurrogateSettings settings_;
};

}  // namespace

void SurrogatesSettings::declare(settings::Set& set) {
  set.add("surrogates", surrogates, "Surrogates of each channel").within(1, 1e9);
  surrogate.declare(set, "How they are made", "200 samples, or a quarter of a shorter record");
  set.add("joint", joint, "Randomize all channels alike, which keeps their cross-spectra");
  set.add("cycle", cycle, "shift moves by whole multiples of this, such as 1d").above(0);
}

void SurrogatesSettings::refuse_idle(const settings::Given& given) const {
  surrogate.refuse_idle(given);
  surrogate.refuse_without(SurrogateMethod::shift, given, {"cycle"});
}

tasks::Results run(const Series& series, const SurrogatesSettings& settings,
                   tasks::Executor& executor) {
  Job job(settings, executor, surrogates_datasets());
  check_series(series);
  refuse_gaps(series);
  SurrogatesStudy(job, series, settings).run(job, series);
  return job.finish();
}

}  // namespace crowdspin::studies
