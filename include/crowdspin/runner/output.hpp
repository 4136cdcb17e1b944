#pragma once

#include <functional>
#include <optional>
#include <string>

#include "crowdspin/core/archive.hpp"

namespace crowdspin::runner {

/// Whether a run that writes `output` may replace or remove `file`.
bool is_output_or_side_file(const std::string& file, const std::string& output);

/// Runs `write`, and words its failure for a user whose disk is full.
void writing(const std::string& file, const std::function<void()>& write);

/// The root rank's hold on an output name, which only ever refers to a complete result.
///
/// Locks do not reach other nodes on every file system, so nothing rests on the lock. Each start
/// writes to a draft of its own, under a name that no other uses, and only reads earlier ones.
class Output {
 public:
  /// Follows symbolic links. Refuses an existing result unless `may_replace`, an unwritable folder,
  /// and a name that another job has locked.
  Output(const std::string& path, bool may_replace);
  /// Leaves the draft as the partial result if the checkpoint needs it, and otherwise removes it.
  ~Output();
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  [[nodiscard]] std::string checkpoint() const;
  /// Where an earlier start's slabs are, once the draft has been begun.
  [[nodiscard]] std::string partial() const;
  [[nodiscard]] std::string draft() const { return partial() + tag_; }
  /// What sets this start's draft apart from others.
  [[nodiscard]] const std::string& tag() const { return tag_; }

  /// Makes an empty draft. Of those that killed starts have left, the one with `wanted_tag` becomes
  /// the partial result, and the others are removed.
  void begin_draft(const std::string& wanted_tag);
  /// Like `writing`, but tells a draft that has been taken away from a full disk.
  void writing_draft(const std::function<void()>& write) const;
  /// A full disk then shows before the work, and not inside a collective write, which may hang.
  void reserve_draft() const;

  [[nodiscard]] std::optional<Bytes> read_checkpoint() const;
  /// The earlier checkpoint stays until the new one is safely on the disk.
  void write_checkpoint(const Bytes& bytes, bool needs_draft);

  /// Gives the draft its final name and removes the checkpoint.
  void publish();

 private:
  void refuse_existing() const;
  void lock();
  void create(const std::string& file) const;

  std::string path_;
  std::string tag_;
  bool may_replace_;
  bool keep_draft_ = false;
  int lock_ = -1;
};

}  // namespace crowdspin::runner
