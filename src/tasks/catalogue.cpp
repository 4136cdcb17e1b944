#include "crowdspin/tasks/catalogue.hpp"

#include <algorithm>
#include <array>

#include "crowdspin/core/collect.hpp"

namespace crowdspin::tasks {

std::string_view name_of(Drift drift) {
  constexpr std::array names{
      "label",          "quotation",     "input",     "rounding",    "absolute",    "relative",
      "estimate",       "error",         "counted-p", "reranked",    "redrawn",     "redrawn-share",
      "redrawn-series", "redrawn-ranks", "links",     "link-counts", "link-effect", "spins",
      "spin-effect",    "spin-fit",      "spin-jumps"};
  static_assert(names.size() == static_cast<std::size_t>(Drift::spin_jumps) + 1);
  return names[static_cast<std::size_t>(drift)];
}

Catalogue& Catalogue::add(const Catalogue& more) {
  append(datasets, more.datasets);
  append(axes, more.axes);
  return *this;
}

Catalogue& Catalogue::add(const std::string& group, const std::vector<Dataset>& more) {
  for (const Dataset& dataset : more) datasets.emplace_back(dataset).path.insert(0, group + '/');
  return *this;
}

const Dataset* Catalogue::find(std::string_view path) const {
  const auto dataset = std::ranges::find(datasets, path, &Dataset::path);
  return dataset == datasets.end() ? nullptr : &*dataset;
}

}  // namespace crowdspin::tasks
