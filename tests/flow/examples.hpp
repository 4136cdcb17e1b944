#pragma once

#include <gmock/gmock.h>

#include "crowdspin/flow/record.hpp"

namespace crowdspin::flow {

/// Channel 0 has memory and drives channel 1 at lag 2. Channel 2 is noise.
inline Series coupled_series(std::size_t samples) {
  Series series{.names = {"a", "b", "c"}, .values = Matrix<double>(3, samples)};
  Random random;
  Matrix<double>& x = series.values;
  for (double& sample : x.flat()) sample = random.normal();
  for (std::size_t t = 2; t < samples; ++t) {
    x(0, t) += 0.5 * x(0, t - 1);
    x(1, t) += 0.4 * x(1, t - 1) + 0.6 * x(0, t - 2);
  }
  return series;
}

/// A tenth of the samples go missing, and the record is cut in three.
inline Series with_gaps_and_segments(Series series) {
  Random random{RandomKey(2)};
  for (double& sample : series.values.flat()) sample = random.uniform() < 0.1 ? missing : sample;
  series.segment_starts = {series.samples() / 5, series.samples() / 2};
  return series;
}

inline Record record_of(const Series& series, const Method& method) {
  return {series, Schedule(series, {}, {}), method, RandomKey()};
}

/// The rows of some variables at which all are present, within one segment.
struct Rows {
  template <class ValueAt>
  Rows(const Series& series, const std::vector<Variable>& variables, const ValueAt& value_at) {
    for (const auto [begin, end] : rhythms::segments_of(series)) {
      for (std::size_t t = begin; t < end; ++t) {
        std::vector<double> row;
        for (const auto [channel, lag] : variables) {
          if (t >= begin + lag && !is_missing(series.values(channel, t - lag)))
            row.push_back(value_at(channel, t - lag));
        }
        if (row.size() < variables.size()) continue;
        values.push_back(row);
        times.push_back(t);
      }
    }
  }

  std::vector<std::vector<double>> values;
  std::vector<std::size_t> times;
};

}  // namespace crowdspin::flow
