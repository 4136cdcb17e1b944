#pragma once

namespace crowdspin::commands {

struct Build {
  const char* version;
  const char* commit;
  const char* libraries;
};

extern const Build build;

/// The root attribute `format_version` of every result.
inline constexpr int format_version = 1;

}  // namespace crowdspin::commands
