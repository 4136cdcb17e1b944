#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace crowdspin {

/// XXH3 with 64 bits, as `xxhsum -H3` prints it.
std::uint64_t checksum(std::string_view bytes);
std::uint64_t file_checksum(const std::string& path);

}  // namespace crowdspin
