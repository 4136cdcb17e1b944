#pragma once

#include <vector>

#include "crowdspin/information/transfer.hpp"
#include "crowdspin/studies/study.hpp"
#include "crowdspin/studies/surrogate_choice.hpp"

namespace crowdspin::studies {

struct TransferSettings : StudySettings {
  std::vector<Duration> lags = {};
  std::size_t classes = 3;
  information::Binning binning = information::Binning::natural_breaks;
  information::Embedding embedding = {};  ///< Its boundaries come from the series.
  std::size_t surrogates = 200;
  SurrogateChoice surrogate = {signal::SurrogateMethod::shift};
  double significance = 0.05;

  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const;
};

/// Transfer entropy between all pairs of channels, tested against surrogates.
tasks::Results run(Series series, const TransferSettings& settings, tasks::Executor& executor);
const tasks::Catalogue& transfer_datasets();

}  // namespace crowdspin::studies
