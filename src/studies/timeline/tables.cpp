#include "studies/timeline/tables.hpp"

#include "crowdspin/core/collect.hpp"

namespace crowdspin::studies {

void TimelineTables::Curves::add(const fieldstudy::Curve& curve) {
  lengths.push_back(static_cast<std::uint32_t>(curve.size()));
  append(steps, curve);
}

void TimelineTables::add(std::size_t clip, const fieldstudy::ClipIndicators& measured) {
  using fieldstudy::to_seconds;
  spans.push_back({measured.start, measured.end});
  deescalation.add(measured.deescalation);
  for (std::size_t side = 0; side < measured.sides.size(); ++side) {
    sides.push_back({clip, side, measured.sides[side].size});
    violence.add(measured.sides[side].violence);
    provocation.add(measured.sides[side].provocation);
    synchrony.add(measured.sides[side].synchrony);
  }
  for (const fieldstudy::FocalGroup& focal : measured.groups) {
    groups.push_back(focal.group);
    moments.push_back({clip, focal.side,
                       focal.first_violence ? to_seconds(*focal.first_violence) : missing,
                       to_seconds(focal.judged_at)});
    for (const fieldstudy::Defector& defector : focal.defectors) {
      defections.push_back(
          {static_cast<std::uint32_t>(clip), static_cast<std::uint32_t>(focal.side), defector});
    }
  }
  for (const fieldstudy::Budget& spent : measured.budgets) budgets.push_back({clip, spent});
}

}  // namespace crowdspin::studies
