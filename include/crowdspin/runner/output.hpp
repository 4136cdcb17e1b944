#pragma once

#include <functional>
#include <optional>
#include <string>

#include "crowdspin/core/archive.hpp"

namespace crowdspin::runner {

inline std::string partial_path(const std::string& output) { return output + ".partial"; }
inline std::string checkpoint_path(const std::string& output) { return output + ".checkpoint"; }

/// Runs `write`, and words its failure for a user whose disk is full.
void writing(const std::string& file, const std::function<void()>& write);

/// The root rank's hold on an output name, with the temporary and the checkpoint beside it. The
/// name only ever refers to a complete result.
class Output {
 public:
  /// Refuses an existing result unless `may_replace`, an unwritable folder, and a name that another
  /// job holds.
  Output(std::string path, bool may_replace);
  /// Removes the temporary, unless a checkpoint needs it.
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  [[nodiscard]] std::optional<Bytes> read_checkpoint() const;
  /// The earlier checkpoint stays until the new one is safely on the disk.
  void write_checkpoint(const Bytes& bytes, bool needs_partial);
  void keep_partial(bool keep) { keep_partial_ = keep; }

  /// Gives the temporary its final name and removes the checkpoint.
  void publish();

 private:
  void refuse_existing() const;
  void lock();

  std::string path_;
  bool may_replace_;
  bool keep_partial_ = true;  ///< Until the checkpoint, if any, has been read.
  int lock_ = -1;
};

}  // namespace crowdspin::runner
