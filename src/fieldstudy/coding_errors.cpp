#include "crowdspin/fieldstudy/coding_errors.hpp"

namespace crowdspin::fieldstudy {

Miscoder::Miscoder(std::span<const Group> groups) {
  for (const auto& members : groups_by_clip(groups)) {
    auto& clip = clips_.emplace_back();
    for (const std::size_t index : members) {
      clip.push_back({groups[index].size, groups[index].defectors, groups[index].burst});
    }
  }
}

Contrast Miscoder::miscode(const ErrorRates& rates, Random& random) const {
  Contrast contrast;
  std::vector<Headcount> coded;
  for (const auto& clip : clips_) {
    coded.assign(clip.size(), {});
    for (std::size_t own = 0; own < clip.size(); ++own) {
      for (int member = 0; member < clip[own].size; ++member) {
        const bool defects = member < clip[own].defectors;
        const bool swapped = random.uniform() < (defects ? rates.false_act : rates.missed_act);
        std::size_t group = own;
        if (random.uniform() < rates.wrong_group) {
          if (clip.size() == 1) continue;
          group = (own + 1 + random.below(clip.size() - 1)) % clip.size();
        }
        coded[group].size += 1;
        coded[group].defectors += defects != swapped ? 1 : 0;
      }
    }
    for (std::size_t group = 0; group < clip.size(); ++group) {
      if (coded[group].size < 2) continue;
      (clip[group].burst ? contrast.bursts : contrast.others)
          .push_back(static_cast<double>(coded[group].defectors) / coded[group].size);
    }
  }
  return contrast;
}

}  // namespace crowdspin::fieldstudy
