#include "crowdspin/settings/given.hpp"

#include <algorithm>
#include <vector>

#include "crowdspin/core/error.hpp"

namespace crowdspin::settings {

void Given::refuse(Names names, std::string_view circumstance) const {
  for (const std::string_view name : names) {
    if (const auto found = origins_.find(name); found != origins_.end()) {
      throw InputError("{}--{} does not apply {}. Leave it out.", found->second, name,
                       circumstance);
    }
  }
}

void Given::at_most_one(Names names) const {
  std::vector<std::string_view> given;
  std::ranges::copy_if(names, std::back_inserter(given), [&](auto name) { return has(name); });
  if (given.size() > 1) {
    throw InputError("--{} and --{} exclude each other. Keep one.", given[0], given[1]);
  }
}

}  // namespace crowdspin::settings
