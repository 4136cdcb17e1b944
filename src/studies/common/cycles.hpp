#pragma once

#include "crowdspin/rhythms/cycle.hpp"
#include "studies/common/job.hpp"

// What `--cycle` means for a series. `choice` is "auto", "none" or a duration.

namespace crowdspin::studies {

/// The value of an option that is either a keyword or what `parse` reads.
template <class Parse>
auto parse_option(std::string_view option, const std::string& text, const Parse& parse) {
  try {
    return parse(text);
  } catch (const InputError& error) {
    throw InputError("{}: {}", option, error.what());
  }
}

std::vector<rhythms::SteadyCycle> steady_cycles(Job& job, const std::string& choice,
                                                const Series& series);
/// The cycle that the nulls keep.
rhythms::Cycle cycle_of_shifts(Job& job, const std::string& choice, const Series& series,
                               const std::vector<rhythms::SteadyCycle>& steady);

}  // namespace crowdspin::studies
