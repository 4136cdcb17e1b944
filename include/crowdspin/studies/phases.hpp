#pragma once

#include <optional>
#include <vector>

#include "crowdspin/core/series.hpp"
#include "crowdspin/signal/locking.hpp"
#include "crowdspin/studies/study.hpp"

namespace crowdspin::studies {

// The first two steps of `rhythms`, each by itself and without any test.

/// How locking is measured.
struct LockingChoice : signal::LockingSettings {
  std::optional<Duration> activity_length = {};  ///< --activity-window

  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const;
  /// With lengths in samples.
  [[nodiscard]] signal::LockingSettings resolve(const Series& series,
                                                std::vector<double> chosen_periods) const;
};

struct WaveletSettings : StudySettings {
  std::vector<Duration> periods = {};  ///< Required.
  double wavelet_width = signal::LockingSettings().wavelet_width;

  void declare(settings::Set& set);
};

struct PairLockingSettings : StudySettings {
  std::vector<Duration> periods = {};  ///< Required.
  LockingChoice locking = {};

  void declare(settings::Set& set);
  void refuse_idle(const settings::Given& given) const { locking.refuse_idle(given); }
};

/// Each channel's Morlet coefficients at every period and sample.
tasks::Results run(const Series& series, const WaveletSettings& settings,
                   tasks::Executor& executor);
/// Each pair's locking at every period and sample.
tasks::Results run(const Series& series, const PairLockingSettings& settings,
                   tasks::Executor& executor);
const tasks::Catalogue& phase_datasets();

}  // namespace crowdspin::studies
