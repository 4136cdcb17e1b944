#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "crowdspin/rhythms/band_models.hpp"
#include "crowdspin/options/set.hpp"
#include "crowdspin/signal/surrogates.hpp"

namespace crowdspin::commands::rhythms {

enum class Until : std::uint8_t { sync, models, flows };

/// The options of `rhythms`, other than those of the series.
struct Settings {
  Until until = Until::flows;
  bool tests_only = false;

  std::optional<Duration> min_period;
  std::optional<Duration> max_period;
  double periods_per_decade = 0;
  std::optional<Duration> activity_window;
  signal::LockingSettings locking;  ///< Without what depends on the series.
  std::size_t threshold_surrogates = 0;
  signal::SurrogateSettings surrogate;
  std::optional<Duration> kept_period;

  std::string bands;
  std::string cycle;
  std::size_t surrogates = 0;
  double significance = 0;

  rhythms::ModelSettings models;
  std::size_t subsets = 0;
  std::size_t classes = 0;
  std::vector<Duration> lags;

  void declare(options::Set& set);
  /// Refuses options that do not apply, and orders the temperatures.
  void settle(const options::Set& set);
};

}  // namespace crowdspin::commands::rhythms
