#pragma once

#include <map>
#include <string>
#include <vector>

#include "crowdspin/runner/stored_slabs.hpp"
#include "crowdspin/tasks/stage_record.hpp"

namespace crowdspin::runner {

/// The build, the options and the inputs' checksums, each under the name that a message gives it.
using Fingerprint = std::map<std::string, std::string>;

struct Checkpoint {
  Fingerprint fingerprint;
  std::vector<std::string> processors;  ///< Each CPU model and vector target that has worked on it.
  std::map<std::string, tasks::StageRecord> stages;
  std::map<std::string, StoredSlabs> slabs;  ///< Of the stages that have some.
  std::string draft_tag;                     ///< Of the file that holds them.

  /// Moves the slabs to another file. Tasks whose slabs are damaged no longer count as done, and
  /// their number is returned.
  std::size_t carry_slabs_over(const std::string& from, const std::string& to);

  /// With a checksum.
  [[nodiscard]] Bytes encode() const;
  /// Refuses damaged bytes and another run's, naming `source` and what differs, then `remedy`.
  static Checkpoint decode(std::string_view bytes, const Fingerprint& expected,
                           std::string_view source, std::string_view remedy);
};

}  // namespace crowdspin::runner
