#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crowdspin/flow/record.hpp"
#include "crowdspin/information/transfer.hpp"
#include "crowdspin/studies/study.hpp"
#include "crowdspin/studies/surrogate_choice.hpp"

namespace crowdspin::studies {

struct TransferSettings : StudySettings {
  enum class Until : std::uint8_t { pairs, direct };

  Until until = Until::direct;
  flow::Method method = {};
  std::string cycle = "auto";
  std::vector<Duration> lags = {};
  std::optional<std::size_t> history = {};
  std::size_t classes = 3;
  information::Binning binning = information::Binning::quantile;
  std::size_t source_history = 1;
  bool recent_past = false;
  std::size_t surrogates = 200;
  SurrogateChoice surrogate = {signal::SurrogateMethod::shift};
  double significance = 0.05;

  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const;

  /// Whether the pairwise values are counted in tables of classes.
  [[nodiscard]] bool counts_classes() const {
    return method.estimator == flow::Estimator::automatic ||
           method.estimator == flow::Estimator::classes;
  }
};

/// The direct flows among the channels, and the transfer entropy of each pair by itself, tested
/// against surrogates.
tasks::Results run(Series series, const TransferSettings& settings, tasks::Executor& executor);
const tasks::Catalogue& transfer_datasets();

}  // namespace crowdspin::studies
