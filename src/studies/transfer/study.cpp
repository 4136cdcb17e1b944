#include "studies/transfer/study.hpp"

#include <set>

#include "crowdspin/core/text.hpp"
#include "crowdspin/information/significance.hpp"
#include "studies/common/grids.hpp"

namespace crowdspin::studies {
namespace {

std::size_t longest_segment(std::span<const std::size_t> starts, std::size_t samples) {
  std::size_t longest = 0;
  std::size_t first = 0;
  for (const std::size_t next : starts)
    longest = std::max(longest, next - std::exchange(first, next));
  return std::max(longest, samples - first);
}

std::vector<std::size_t> choose_lags(const TransferStudy& study) {
  const std::size_t samples = study.series.samples();
  const std::size_t length = longest_segment(study.embedding.boundaries, samples);
  const std::size_t history = std::max(study.embedding.history, study.embedding.source_history);
  if (length <= history) {
    throw InputError(
        "A history of {} needs a run of at least {} samples, and the longest has {}. "
        "Use a shorter --history, or --transpose if each row is a channel.",
        history, history + 1, length);
  }
  if (!study.settings.lags.empty()) {
    return whole_lags(study.series, study.settings.lags, length - history);
  }
  // A circular shift needs a record that is many times as long as the lags.
  const std::size_t longest = std::min(samples / 40, (length - history) / 4);
  return information::default_lags(std::clamp<std::size_t>(longest, 1, 512));
}

/// `--classes`, or fewer if no channel has that many values.
std::size_t most_classes(const TransferStudy& study) {
  std::size_t most = 2;
  for (std::size_t channel = 0; channel < study.channels(); ++channel) {
    std::set<double> seen;
    for (const double value : study.series.values.row(channel)) {
      if (!is_missing(value)) seen.insert(value);
      if (seen.size() == study.settings.classes) return seen.size();
    }
    most = std::max(most, seen.size());
  }
  return most;
}

/// Lags are counted 32 at a time, unless the table is huge. A piece should take under a second.
std::size_t lags_in_a_piece(const TransferStudy& study) {
  if (table_cells(study.classes, study.embedding) > information::most_cells_in_lanes) {
    return 1;
  }
  return study.channels() * study.series.samples() < 10'000'000 ? 128 : 32;
}

}  // namespace

TransferStudy::TransferStudy(const TransferSettings& options, Series data)
    : settings(options),
      series(std::move(data)),
      // Kept phases would keep any flow at their periods, so only trends are kept.
      surrogate(options.surrogate.resolve(series, static_cast<double>(series.samples()) / 4)),
      embedding(options.embedding) {
  if (!series.segment_starts.empty() && surrogate.method != signal::SurrogateMethod::shift) {
    throw InputError("--segment-column does not apply without --surrogate-method shift.");
  }
  if (channels() < 2) {
    throw InputError(
        "Transfer entropy needs two channels, and --input gives one. Use --transpose "
        "if each row is a channel, or --time-column none if no column holds times.");
  }
  embedding.boundaries = series.segment_starts;
  lags = choose_lags(*this);
  classes = most_classes(*this);
  piece_lags = std::min(lags.size(), lags_in_a_piece(*this));
}

void TransferStudy::adopt_classes(Job& job, std::vector<std::vector<double>> class_limits) {
  limits = std::move(class_limits);
  std::size_t most = 1;
  std::vector<std::string> still;
  for (std::size_t channel = 0; channel < channels(); ++channel) {
    symbols.push_back(information::apply_limits(series.values.row(channel), limits[channel]));
    most = std::max(most, limits[channel].size());
    if (limits[channel].size() < 2) still.push_back(series.names[channel]);
  }
  const double cells = table_cells(most, embedding);
  if (cells > information::max_table_cells) {
    throw InputError(
        "{} classes with these histories make a table of {:.3g} cells, and the limit is "
        "{}. Use fewer --classes or a shorter --history.",
        most, cells, with_commas(information::max_table_cells));
  }
  if (!still.empty()) job.say("Constant or empty, and so without any flow: {}.", list_names(still));
  if (5 * cells > static_cast<double>(series.samples())) {
    job.note("The joint table has {} for {}, so the raw entropies are mostly bias.",
             count_of(cells, "cell"), count_of(series.samples(), "sample"));
  }
}

double TransferStudy::task_bytes() const {
  const double cells = std::min(table_cells(classes, embedding), information::max_table_cells);
  const double per_sample = std::min(5 + cells / 8, 35.0) * static_cast<double>(channels()) + 80;
  return per_sample * static_cast<double>(series.samples()) + std::min(4e6 + 512 * cells, 5e7) +
         16.0 * static_cast<double>(tests());
}

std::size_t TransferStudy::pieces() const {
  return channels() * ((lags.size() + piece_lags - 1) / piece_lags);
}

double TransferStudy::piece_seconds() const {
  return static_cast<double>(channels() * piece_lags) *
         information::transfer_seconds(series.samples(), {classes, piece_lags, channels()},
                                       embedding);
}

information::TransferSources TransferStudy::prepare(
    std::span<const information::Symbols> sources) const {
  return {sources, symbols, piece_lags, embedding};
}

Matrix<double> TransferStudy::measure(const information::TransferSources& sources,
                                      std::size_t piece) const {
  const std::size_t target = piece % channels();
  const std::span later = std::span(lags).subspan(piece / channels() * piece_lags);
  return sources.entropies(symbols[target], later.first(std::min(piece_lags, later.size())),
                           target);
}

void TransferStudy::place(const Matrix<double>& measured, std::size_t piece,
                          std::span<double> entropies) const {
  for (std::size_t source = 0; source < channels(); ++source) {
    const std::size_t pair = source * channels() + piece % channels();
    std::ranges::copy(measured.row(source),
                      &entropies[pair * lags.size() + piece / channels() * piece_lags]);
  }
}

}  // namespace crowdspin::studies
