#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "crowdspin/core/duration.hpp"
#include "crowdspin/core/matrix.hpp"

namespace crowdspin {

/// The value of a sample that was not observed. It is the series' validity mask.
inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();
inline bool is_missing(double value) { return std::isnan(value); }

/// Two spans or conditions of a record, which are to be compared.
struct Conditions {
  std::vector<std::string> names;      ///< Two, or none if there is nothing to compare.
  std::vector<std::int8_t> of_sample;  ///< An index into `names`, or -1 for neither.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(names, of_sample);
  }
};

/// Channels sampled at the same, evenly spaced times.
struct Series {
  std::vector<std::string> names;
  Matrix<double> values;   ///< [channel, sample]
  double start = 0;        ///< Seconds; since 1970 in UTC if `has_dates`.
  double step = 1;         ///< Seconds, or 1 without a clock.
  bool has_clock = false;  ///< The input gave times.
  bool has_dates = false;  ///< Those times are calendar dates.
  bool synthetic = false;  ///< The input says that it was generated.
  /// The first sample of each segment but the first. Segments, such as trials, are never joined.
  std::vector<std::size_t> segment_starts = {};
  /// Series at the same times, such as the weather, that may account for the channels.
  std::vector<std::string> covariate_names = {};
  Matrix<double> covariates = {};  ///< [covariate, sample]
  Conditions conditions = {};

  [[nodiscard]] std::size_t channels() const { return values.rows(); }
  [[nodiscard]] std::size_t samples() const { return values.columns(); }

  /// A period or lag in samples. `option` is named if it has a unit and the series has no clock.
  [[nodiscard]] double to_samples(Duration duration, std::string_view option) const;
  /// "45 min", or "9 samples" without a clock.
  [[nodiscard]] std::string describe_length(double length_in_samples) const;
  /// "2011-05-18 09:05:00", "90 s" or "sample 3".
  [[nodiscard]] std::string describe_sample(std::size_t sample) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(names, values, start, step, has_clock, has_dates, synthetic, segment_starts,
            covariate_names, covariates, conditions);
  }
};

}  // namespace crowdspin
