#include "crowdspin/core/checksum.hpp"

#include <xxhash.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include "crowdspin/core/error.hpp"

namespace crowdspin {

std::uint64_t checksum(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::uint64_t file_checksum(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw InputError("cannot read {}: {}.", path, std::strerror(errno));
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_64bits_reset(state.get());
  std::string block(1 << 18, '\0');
  while (file.read(block.data(), std::ssize(block)) || file.gcount() > 0) {
    XXH3_64bits_update(state.get(), block.data(), file.gcount());
  }
  return XXH3_64bits_digest(state.get());
}

}  // namespace crowdspin
