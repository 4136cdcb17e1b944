#pragma once

#include <optional>

#include "crowdspin/core/series.hpp"
#include "crowdspin/settings/set.hpp"
#include "crowdspin/signal/surrogates.hpp"

namespace crowdspin::studies {

/// How surrogates are made, in every study that makes any.
struct SurrogateChoice {
  signal::SurrogateMethod method = signal::SurrogateSettings().method;
  std::size_t iterations = signal::SurrogateSettings().iterations;
  std::optional<Duration> kept_period = {};

  /// `purpose` is the method's help. What must be kept depends on what a study looks for, so each
  /// words its own `usual_kept_period`.
  void declare(settings::Set& set, const std::string& purpose, std::string_view usual_kept_period);
  void refuse_idle(const settings::Given& given) const;
  /// Refuses `names` unless the method is `needed`.
  void refuse_without(signal::SurrogateMethod needed, const settings::Given& given,
                      settings::Given::Names names) const;

  /// With lengths in samples.
  [[nodiscard]] signal::SurrogateSettings resolve(const Series& series,
                                                  double usual_kept_period) const;
};

}  // namespace crowdspin::studies
