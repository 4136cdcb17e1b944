#include <algorithm>
#include <map>

#include "crowdspin/core/error.hpp"
#include "crowdspin/store/reader.hpp"
#include "inputs/turmoil/sources.hpp"

namespace crowdspin::inputs {

TurmoilInput read_timeline_turmoil(const TurmoilRequest& request) {
  const store::Reader file(request.path);
  if (!file.has("/timeline") || file.has("/timeline/reason")) {
    throw InputError("--turmoil: {} is no result of timeline with groups: give one, or a table",
                     request.path);
  }
  if (!request.column.empty()) {
    throw InputError("--turmoil-column does not apply to a result of timeline: remove it");
  }
  const auto at = [&](const auto& values, double index) {
    if (index >= 0 && index < static_cast<double>(values.size())) {
      return values[static_cast<std::size_t>(index)];
    }
    throw InputError("{} is damaged, since its tables do not fit: run timeline again",
                     request.path);
  };
  const auto clips = file.texts("/timeline/clip");
  std::vector<FocalName> groups;
  for (const std::string& name : file.texts("/timeline/group")) {
    groups.push_back({at(clips, groups.size()), name});
  }
  const std::size_t chosen = choose_focal(groups, request);
  const double own = at(file.numbers("/timeline/side"), chosen);
  const auto clip_of = file.numbers("/sides/clip");
  const double clip = at(clip_of, own);
  const auto sizes = file.numbers("/sides/size");
  const auto offsets = file.numbers("/curves/provocation/offset");
  const auto times = file.numbers("/curves/provocation/time");
  const auto levels = file.numbers("/curves/provocation/level");

  std::map<double, double> changes{{at(file.numbers("/clips/start"), clip), 0},
                                   {at(file.numbers("/clips/end"), clip), 0}};
  double opponents = 0;
  for (std::size_t side = 0; side < clip_of.size(); ++side) {
    if (clip_of[side] != clip || static_cast<double>(side) == own) continue;
    opponents += at(sizes, side);
    double before = 0;
    for (auto point = std::llround(at(offsets, side)); point < at(offsets, side + 1); ++point) {
      changes[at(times, point)] += at(levels, point) - before;
      before = at(levels, point);
    }
  }
  TurmoilInput input{
      {},
      "the share of the opponents who provoke" + describe_focal(groups[chosen]) + ", over seconds"};
  for (double provoking = 0; const auto& [time, change] : changes) {
    provoking += change;
    input.turmoil.times.push_back(time);
    input.turmoil.levels.push_back(provoking / std::max(opponents, 1.0));
  }
  return input;
}

}  // namespace crowdspin::inputs
