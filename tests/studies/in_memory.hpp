#pragma once

#include <gmock/gmock.h>

#include "crowdspin/core/series.hpp"
#include "crowdspin/tasks/memory_executor.hpp"
#include "crowdspin/tasks/results.hpp"
#include "support/checks.hpp"

namespace crowdspin::studies {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

template <class... Arguments>
tasks::Results results_of(const Arguments&... arguments) {
  tasks::MemoryExecutor executor;
  return run(arguments..., executor);
}

inline Series series_of(const std::vector<std::vector<double>>& channels) {
  Series series{.names = {}, .values = Matrix<double>(channels.size(), channels[0].size())};
  for (std::size_t c = 0; c < channels.size(); ++c) {
    series.names.push_back(std::to_string(c + 1));
    std::ranges::copy(channels[c], series.values.row(c).begin());
  }
  return series;
}

}  // namespace crowdspin::studies
