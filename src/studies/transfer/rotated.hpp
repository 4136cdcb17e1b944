#pragma once

#include <functional>

#include "crowdspin/core/p_value.hpp"
#include "studies/transfer/study.hpp"

namespace crowdspin::studies {

/// A null of rotated sources, cut into tasks. Each has one target, some of its sources and a batch
/// of the surrogates.
///
/// A surrogate at a lag is the source at the offset delay + lag. Many of those coincide, and each
/// offset is estimated once.
class RotatedSources {
 public:
  struct Block {
    std::size_t target;
    std::vector<std::size_t> sources;
    std::size_t first_surrogate;
    std::size_t surrogates;
  };
  using Estimate =
      std::function<std::vector<float>(std::size_t source, std::span<const std::size_t> offsets)>;
  /// `surrogate` counts within the block.
  using Visit = std::function<void(std::size_t source, std::size_t surrogate,
                                   std::span<const double> by_lag)>;

  RotatedSources(const TransferStudy& study, std::vector<std::size_t> lags);

  /// A task returns `kept` numbers for each surrogate.
  [[nodiscard]] Stage stage(std::string name, std::size_t kept) const;
  [[nodiscard]] Block block(std::size_t task) const;
  /// All visits come after the task's last pause.
  void run(Task& task, const RandomKey& key, const Estimate& estimate, const Visit& visit) const;

  /// The `kept` largest of each surrogate, falling, from the tasks' rows of [surrogate, any
  /// number].
  [[nodiscard]] std::vector<MaximumNull> largest(const std::vector<Matrix<float>>& rows,
                                                 std::size_t kept) const;

 private:
  [[nodiscard]] std::size_t groups() const { return (study_.channels() - 2) / group_ + 1; }
  [[nodiscard]] std::vector<std::size_t> delays(const Block& block,
                                                const RandomKey& source_key) const;
  [[nodiscard]] std::vector<std::size_t> offsets(const std::vector<std::size_t>& delays) const;

  const TransferStudy& study_;
  std::vector<std::size_t> lags_;
  information::Rotations rotations_;
  // A regression gives all offsets at once, so it takes large blocks.
  std::size_t batch_;
  std::size_t group_;
  std::size_t offsets_at_once_;
};

/// Keeps the largest numbers of a row, falling.
void keep_if_large(std::span<float> largest, float value);

}  // namespace crowdspin::studies
