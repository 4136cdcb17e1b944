#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "crowdspin/core/matrix.hpp"
#include "crowdspin/information/symbols.hpp"

namespace crowdspin::information {

inline constexpr double max_table_cells = 1 << 22;
/// Up to this many cells, 32 lags are counted at once, and both pasts fit 16 bits.
inline constexpr double most_cells_in_lanes = 1e5;

/// Which samples stand for the two pasts.
struct Embedding {
  std::size_t history = 1;         ///< y(t), y(t - 1), ...
  std::size_t source_history = 1;  ///< x(t), x(t - 1), ...
  /// Ends the target's past at t + lag - 1 rather than at t (Wibral et al. 2013).
  bool recent_past = false;
  /// The first sample of each segment but the first. No term reaches across such a boundary.
  std::vector<std::size_t> boundaries;
};

/// classes ^ (1 + history + source_history), which may be at most `max_table_cells`.
double table_cells(std::size_t classes, const Embedding& embedding);

/// 1 to `longest` in steps of 2^(1/4), rounded, without repeats.
std::vector<std::size_t> default_lags(std::size_t longest = 512);

/// The length of the past, up to `longest`, that predicts a channel best by the Bayesian criterion.
std::size_t markov_order(const Symbols& symbols, std::size_t longest,
                         std::span<const std::size_t> boundaries);

/// TE(x -> y, lag) = sum p(y(t + lag), y(t), x(t)) log2 [p(y(t + lag) | y(t), x(t)) /
/// p(y(t + lag) | y(t))], from one joint table of the times at which no term is missing.
///
/// Returns [source, target, lag], flat, in bits. `sources` are the same channels as `targets`, or
/// surrogates of them, so the diagonal is not computed and holds 0. So does a table with no times.
std::vector<double> transfer_entropies(std::span<const Symbols> sources,
                                       std::span<const Symbols> targets,
                                       std::span<const std::size_t> lags,
                                       const Embedding& embedding = {});

/// Sources in the form that counts fastest, for measuring the flows into one target at a time.
class TransferSources {
 public:
  /// It will be asked for about `lags` lags at once. The embedding must outlive it.
  TransferSources(std::span<const Symbols> sources, std::span<const Symbols> targets,
                  std::size_t lags, const Embedding& embedding);

  /// [source, lag], into one of the targets. The source `skipped` gets zeros.
  [[nodiscard]] Matrix<double> entropies(const Symbols& target, std::span<const std::size_t> lags,
                                         std::optional<std::size_t> skipped = {}) const;

 private:
  struct Prepared;
  std::shared_ptr<const Prepared> prepared_;
};

struct TransferSize {
  std::size_t classes;
  std::size_t lags;         ///< That are asked for at once.
  std::size_t sources = 1;  ///< That share each target.
};

/// The rough cost of one pair at one lag, for planning.
double transfer_seconds(std::size_t samples, const TransferSize& size, const Embedding& embedding);

}  // namespace crowdspin::information
