#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace crowdspin {

/// Bad usage or input, which ends the program with status 2. The message names the file, line or
/// option, and the remedy. Every other exception ends it with status 1.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace crowdspin
