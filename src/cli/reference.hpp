#pragma once

#include <string>

#include "crowdspin/commands/command.hpp"

namespace crowdspin::cli {

/// docs/options.md
std::string option_reference(commands::Commands commands);
/// docs/datasets.md
std::string dataset_reference(commands::Commands commands);

}  // namespace crowdspin::cli
