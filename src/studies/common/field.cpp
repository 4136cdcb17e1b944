#include "studies/common/field.hpp"

namespace crowdspin::studies {

void declare_burst_lag(settings::Set& set, Duration& target) {
  set.add("burst-lag", target, "The longest lag of a burst").within(0, 1e6);
}

void declare_resamples(settings::Set& set, std::size_t& target, const std::string& of_what) {
  set.add("resamples", target, fmt::format("Bootstrap resamples of the {}", of_what))
      .within(100, 1e7);
}

void mark_if_synthetic(Job& job, bool synthetic) {
  if (!synthetic) return;
  job.annotate("/", "synthetic", 1);
  job.say("The input is synthetic.");
}

Catalogue group_table_datasets(const std::string& path) {
  using enum tasks::Drift;
  return Catalogue().add(
      path,
      {{"group", "group", "text", rounding, "Each group's name"},
       {"clip", "group", "text", rounding, "Its clip"},
       {"size", "group", "members", rounding, "n"},
       {"collective", "group", "1", rounding, "1 if two members were ever violent at once"},
       {"max_fighters", "group", "members", rounding, "N_C, the most who were violent at once"},
       {"lag", "group", "s", rounding, "From the first violent act until N_C is reached"},
       {"burst", "group", "1", rounding, "1 for a burst"},
       {"turmoil", "group", "opponent s", rounding, "The opponents' provocation, up to then"},
       {"synchrony", "group", "s", rounding, "Time in step, weighted by the share of pairs"},
       {"defectors", "group", "members", rounding, "N_D"}});
}

void put_group_table(Job& job, const std::string& path,
                     const std::vector<fieldstudy::Group>& groups) {
  using fieldstudy::Group;
  Columns(job, path, groups)
      .texts("group", &Group::name)
      .texts("clip", &Group::clip)
      .numbers("size", &Group::size)
      .numbers("collective", &Group::collective)
      .numbers("max_fighters", &Group::max_fighters)
      .numbers("lag", &Group::lag)
      .numbers("burst", &Group::burst)
      .numbers("turmoil", &Group::turmoil)
      .numbers("synchrony", &Group::synchrony)
      .numbers("defectors", &Group::defectors);
}

}  // namespace crowdspin::studies
