#pragma once

#include <string>
#include <string_view>

#include "crowdspin/settings/set.hpp"

// Settings as options on a command line and in a configuration file.

namespace crowdspin::options {

/// Assigns the words that follow the command.
void read_arguments(settings::Set& set, std::string_view command, const settings::Words& arguments);

/// Assigns what has not been assigned yet. A file that repeats a default gives nothing, so that the
/// configuration stored with a result can be run again.
void read_configuration(settings::Set& set, std::string_view command, const std::string& path);

/// All values, defaults included, as such a file.
std::string configuration(const settings::Set& set, std::string_view command);

/// One value, without quotes.
std::string value_text(const settings::Setting& setting);

}  // namespace crowdspin::options
