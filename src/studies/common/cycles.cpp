#include "studies/common/cycles.hpp"

namespace crowdspin::studies {
namespace {

rhythms::Cycle named_cycle(const std::string& choice, const Series& series) {
  const Duration length = parse_option("--cycle", choice, parse_duration);
  return rhythms::given_cycle(series.to_samples(length, "--cycle"), series);
}

}  // namespace

std::vector<rhythms::SteadyCycle> steady_cycles(Job& job, const std::string& choice,
                                                const Series& series) {
  // The clock stands still between segments, so no cycle can be followed through them.
  if (choice == "none" || !series.segment_starts.empty()) return {};
  const bool search = choice == "auto";
  const std::vector<double> known =
      search ? rhythms::calendar_periods(series) : std::vector{named_cycle(choice, series).length};
  // Not at --significance, which may change when a run is extended, as the nulls must not.
  constexpr double level = 0.05;
  return job.once([&] { return rhythms::find_steady_cycles(series.values, known, search, level); });
}

rhythms::Cycle cycle_of_shifts(Job& job, const std::string& choice, const Series& series,
                               const std::vector<rhythms::SteadyCycle>& steady) {
  if (choice == "none") return {};
  if (choice != "auto") return named_cycle(choice, series);
  if (!series.segment_starts.empty()) return {};
  return job.once([&] { return rhythms::choose_cycle(series, steady); });
}

}  // namespace crowdspin::studies
