#pragma once

#include <optional>

#include "crowdspin/studies/transfer.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {

/// What every stage of `transfer` works on. Entropies are [source, target, lag], flat.
struct TransferStudy {
  /// Refuses input that the settings do not suit.
  TransferStudy(const TransferSettings& options, Series data);

  /// Cuts each channel at its limits.
  void adopt_classes(Job& job, std::vector<std::vector<double>> class_limits);

  [[nodiscard]] std::size_t channels() const { return series.channels(); }
  [[nodiscard]] std::size_t tests() const { return channels() * channels() * lags.size(); }
  [[nodiscard]] double task_bytes() const;

  // The work on one set of sources comes in pieces, each of one target at some of the lags.
  [[nodiscard]] std::size_t pieces() const;
  [[nodiscard]] double piece_seconds() const;
  [[nodiscard]] information::TransferSources prepare(
      std::span<const information::Symbols> sources) const;
  /// [source, the piece's lags]
  [[nodiscard]] Matrix<double> measure(const information::TransferSources& sources,
                                       std::size_t piece) const;
  void place(const Matrix<double>& measured, std::size_t piece, std::span<double> entropies) const;

  const TransferSettings& settings;
  Series series;
  signal::SurrogateSettings surrogate;
  information::Embedding embedding;
  std::vector<std::size_t> lags;
  std::size_t classes = 0;  ///< The most that a channel can get.
  std::size_t piece_lags = 0;
  std::vector<std::vector<double>> limits;
  std::vector<information::Symbols> symbols;
};

struct TransferTest {
  std::vector<double> p_value;  ///< Corrected across all pairs and lags.
  std::vector<double> uncorrected_p;
  std::vector<double> null_mean;
  std::vector<double> score;
  std::vector<double> critical_entropy;  ///< Infinite with too few surrogates.
  std::vector<double> largest_scores;    ///< Of each surrogate.
};

/// The pilot and the surrogates.
std::vector<Stage> null_stages(const TransferStudy& study);
TransferTest test_transfer(Job& job, const TransferStudy& study, std::span<const double> observed);

void report_transfer(Job& job, const TransferStudy& study, const std::vector<double>& entropy,
                     const std::optional<TransferTest>& test);

}  // namespace crowdspin::studies
