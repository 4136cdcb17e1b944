#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crowdspin/commands/command.hpp"

namespace crowdspin::cli {

/// "--steps N"
std::string usage(const settings::Setting& setting);

/// The help, version or reference page that the arguments ask for, if they do.
std::optional<std::string> requested_text(commands::Commands commands,
                                          const std::vector<std::string>& arguments);

}  // namespace crowdspin::cli
