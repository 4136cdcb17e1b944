#pragma once

#include <map>
#include <string>
#include <vector>

#include "crowdspin/tasks/stage_record.hpp"

namespace crowdspin::runner {

/// The build, the options and the inputs' checksums, each under the name that a message gives it.
using Fingerprint = std::map<std::string, std::string>;

struct Checkpoint {
  Fingerprint fingerprint;
  std::vector<std::string> processors;  ///< Each CPU model and vector target that has worked on it.
  std::map<std::string, tasks::StageRecord> stages;

  /// Slabs live in the partial output, so their stages count only while that file is intact.
  [[nodiscard]] bool has_slabs() const;
  void forget_slabs();

  /// With a checksum.
  [[nodiscard]] Bytes encode() const;
  /// Refuses damaged bytes and another run's, naming `source` and what differs, then `remedy`.
  static Checkpoint decode(std::string_view bytes, const Fingerprint& expected,
                           std::string_view source, std::string_view remedy);
};

}  // namespace crowdspin::runner
