#include "studies/sweep/cliques.hpp"

#include <cmath>

#include "crowdspin/core/text.hpp"
#include "studies/common/columns.hpp"

namespace crowdspin::studies {

std::vector<cooperation::Clique> parse_cliques(std::span<const std::string> words,
                                               const cooperation::Model& model) {
  std::vector<cooperation::Clique> cliques;
  for (const std::string& word : words) {
    const auto parts = split(word, ':');
    const double size = parse_number(parts[0]).value_or(0);
    const double defectors = parts.size() == 1 ? 0 : parse_number(parts[1]).value_or(-1);
    const bool whole = size == std::floor(size) && defectors == std::floor(defectors);
    if (parts.size() > 2 || !whole || size < 2 || size > 1e9 || defectors < 0 || defectors > size) {
      throw InputError("--compare-cliques: {} is not a SIZE of 2 or more, or SIZE:DEFECTORS.",
                       quote(word));
    }
    cliques.push_back({static_cast<std::size_t>(size), static_cast<std::size_t>(defectors), model});
  }
  return cliques;
}

void put_compared_cliques(Job& job, const cooperation::ExactSweeps& sweeps,
                          const std::vector<cooperation::SweepSummary>& summaries) {
  using cooperation::Clique;
  using cooperation::SweepSummary;
  const auto steps = [&](const Clique& clique) { return sweeps.steps_of(clique); };
  const auto levels = [](const SweepSummary& summary) { return summary.cooperation.value; };
  Columns(job, "/clique", sweeps.cliques)
      .numbers("size", &Clique::size)
      .numbers("defectors", &Clique::defectors)
      .numbers("steps", steps);
  job.put("/clique/critical_temperature", each(summaries, &SweepSummary::critical_temperature));
  job.put("/clique/cooperation", stack(each(summaries, levels)));
}

}  // namespace crowdspin::studies
