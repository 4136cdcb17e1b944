#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "crowdspin/core/random.hpp"
#include "crowdspin/core/series.hpp"

namespace crowdspin::signal {

/// Poisson counts whose mean rates spread over a factor of 40. Given the rates, channels are
/// independent.
enum class SyntheticKind {
  protest,  ///< Cities with nights and a swell; the background for `protest_periods`.
  flat,     ///< Constant rates.
  nights,   ///< A shared day.
  trend,    ///< `nights` times a shared swell.
  sparse,   ///< `trend` divided by 20.
  bursty,   ///< `nights` times each channel's own slow noise.
  spiky,    ///< `nights` plus each channel's own spikes.
  commute,  ///< Bins of 15 minutes, with two rush hours on working days.
};

/// In the order of the enumeration.
inline constexpr std::array<std::string_view, 8> synthetic_kind_names{
    "protest", "flat", "nights", "trend", "sparse", "bursty", "spiky", "commute"};

/// The rhythms that `synth` plants in a protest unless told otherwise, in samples.
inline constexpr std::array<double, 3> protest_periods{18, 45, 110};

/// Rhythms come in episodes. In each, the channels that take part have their rates multiplied by
/// 1 + strength * sin(2 pi t / period + the episode's phase).
struct PlantedRhythms {
  std::vector<double> periods{};  ///< In samples. None gives a null series.
  double strength = 0.5;
  double episode_cycles = 16;  ///< The mean length of an episode.
  double episode_share = 0.3;  ///< The share of the time that episodes take.
  double participation = 0.8;  ///< The chance that a channel takes part in an episode.
  /// Without a lag, each rhythm has its own independent episodes. With one, each repeats the
  /// episodes of the next faster rhythm that many samples later, and `episode_cycles` counts cycles
  /// of the slowest.
  std::optional<double> coupling_lag{};
};

struct SyntheticSettings {
  SyntheticKind kind = SyntheticKind::protest;
  std::size_t channels = 15;
  std::size_t samples = 24'480;
  PlantedRhythms rhythms;
};

/// The width of a kind's bins in seconds.
double synthetic_step(SyntheticKind kind);

/// The series has dates, starts on a Monday at midnight and is marked as synthetic.
Series synthesize(const SyntheticSettings& settings, const RandomKey& key);

}  // namespace crowdspin::signal
