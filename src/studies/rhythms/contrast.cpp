#include "studies/rhythms/contrast.hpp"

#include <algorithm>

#include "crowdspin/core/collect.hpp"

namespace crowdspin::studies {
namespace {

using InConditions = std::array<rhythms::BlockEstimate, 2>;

std::vector<rhythms::BlockEstimate> compare_measure(Job& job, const std::string& name,
                                                    const std::vector<InConditions>& values,
                                                    double bound) {
  std::vector<rhythms::BlockEstimate> changes =
      each(values, [](const InConditions& in) { return rhythms::difference(in[0], in[1]); });
  const tasks::Shape shape{values.size(), 2};
  job.put(name, {joined(values,
                        [](const InConditions& in) {
                          return std::vector{in[0].value, in[1].value};
                        }),
                 shape});
  job.put(name + "_difference", each(changes, &rhythms::BlockEstimate::value));
  job.put(name + "_difference_interval", {intervals_of(changes, bound), shape});
  return changes;
}

}  // namespace

Contrast compare_conditions(Job& job, const RhythmsStudy& study, const Bands& bands,
                            const std::vector<Timing>& timings) {
  job.put("/contrast/condition", study.series.conditions.names);
  Contrast contrast{
      compare_measure(job, "/contrast/alignment", each(timings, &Timing::alignment_in), 2),
      compare_measure(job, "/contrast/link_rate", each(timings, &Timing::link_rate_in), 1),
      {}};
  // Bonferroni's correction, over the measures and the significant bands. Alignment counts locking
  // without delay, so --measure lagged leaves it out.
  const double significant =
      std::ranges::count_if(bands.p_value, [&](double p) { return study.is_significant(p); });
  const double tests = std::max(1.0, significant) * (study.is_lagged() ? 1 : 2);
  for (std::size_t band = 0; band < bands.size(); ++band) {
    const double least = std::min(contrast.link_rate[band].p_value(),
                                  study.is_lagged() ? 1 : contrast.alignment[band].p_value());
    contrast.p_value.push_back(std::clamp(tests * least, bands.p_value[band], 1.0));
  }
  job.put("/contrast/p_value", contrast.p_value);
  return contrast;
}

}  // namespace crowdspin::studies
