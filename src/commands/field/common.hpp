#pragma once

#include "commands/columns.hpp"
#include "commands/job.hpp"
#include "crowdspin/fieldstudy/group.hpp"

namespace crowdspin::commands {

inline void declare_burst_lag(options::Set& set, Duration& target) {
  set.add("burst-lag", target, "The longest lag of a burst")
      .fallback(fmt::format("{}s", fieldstudy::paper_burst_lag))
      .within(0, 1e6);
}

inline void declare_resamples(options::Set& set, std::size_t& target, const std::string& of_what) {
  set.add("resamples", target, fmt::format("Bootstrap resamples of the {}", of_what))
      .fallback("2000")
      .within(100, 1e7);
}

inline void mark_if_synthetic(Job& job, bool synthetic) {
  if (!synthetic) return;
  job.annotate("/", "synthetic", 1);
  job.say("The input is synthetic.");
}

/// The table that `timeline` makes and `groups` reads.
inline void put_group_table(Job& job, const std::string& path,
                            const std::vector<fieldstudy::Group>& groups) {
  using fieldstudy::Group;
  Columns(job, path, groups)
      .texts("group", &Group::name)
      .texts("clip", &Group::clip)
      .numbers("size", &Group::size, "members")
      .numbers("collective", &Group::collective)
      .numbers("max_fighters", &Group::max_fighters, "members")
      .numbers("lag", &Group::lag, "s")
      .numbers("burst", &Group::burst)
      .numbers("turmoil", &Group::turmoil, "opponent s")
      .numbers("synchrony", &Group::synchrony, "s")
      .numbers("defectors", &Group::defectors, "members");
}

}  // namespace crowdspin::commands
