#pragma once

#include "crowdspin/fieldstudy/indicators.hpp"
#include "crowdspin/studies/study.hpp"

namespace crowdspin::studies {

struct TimelineSettings : StudySettings {
  Duration point_duration = {fieldstudy::TimeLimits().point_duration, true};
  Duration join_gap = {fieldstudy::TimeLimits().join_gap, true};
  Duration burst_lag = {fieldstudy::TimeLimits().burst_lag, true};
  Duration blocked_time = {fieldstudy::TimeLimits().blocked_time, true};

  void declare(settings::Set& set);
};

/// Bursts, turmoil, synchrony and defectors from coded video.
tasks::Results run(fieldstudy::CodedVideo video, const TimelineSettings& settings,
                   tasks::Executor& executor);
const tasks::Catalogue& timeline_datasets();

}  // namespace crowdspin::studies
