#include "crowdspin/tasks/results.hpp"

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::tasks {

void Results::put(const Dataset& dataset, Array values) {
  const std::string& path = dataset.path;
  if (values.shape().size() != (dataset.axes.empty() ? 0 : split(dataset.axes, ' ').size())) {
    throw std::logic_error("the shape of " + path + " does not match its axes");
  }
  if (!datasets_.emplace(path, std::move(values)).second) {
    throw std::logic_error(path + " is stored twice");
  }
  annotate(path, "unit", dataset.unit);
  annotate(path, "drift", name_of(dataset.drift));
  for (const auto& [name, text] : {std::pair{"axes", dataset.axes},
                                   {"description", dataset.description},
                                   {"surrogates", dataset.surrogates}}) {
    if (!text.empty()) annotate(path, name, text);
  }
}

void Results::annotate(const std::string& path, const std::string& name, Array value) {
  attributes_[path].insert_or_assign(name, std::move(value));
}

const Array& Results::at(const std::string& path) const {
  if (has(path)) return datasets_.at(path);
  std::vector<std::string> paths;
  for (const auto& dataset : datasets_) paths.push_back(dataset.first);
  throw InputError("The results have no dataset {}.{}", quote(path), suggestion(path, paths));
}

std::string Results::unit_of(const std::string& path) const {
  return attributes_.at(path).at("unit").texts().front();
}

std::vector<std::string> Results::coordinate_paths(const std::string& path) const {
  if (at(path).shape().empty()) return {};
  const std::string group = path.substr(0, path.rfind('/') + 1);
  const std::string axes = attributes_.at(path).at("axes").texts().front();
  std::vector<std::string> paths;
  for (const std::string_view axis : split(axes, ' ')) paths.push_back(group + std::string(axis));
  return paths;
}

}  // namespace crowdspin::tasks
