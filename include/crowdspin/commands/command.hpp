#pragma once

#include <iosfwd>
#include <map>
#include <memory>
#include <span>
#include <string>

#include "crowdspin/inputs/network_file.hpp"
#include "crowdspin/studies/study.hpp"
#include "crowdspin/table/frame.hpp"

namespace crowdspin::commands {

/// Input that is in memory. A setting names it as it would a file.
struct LentInput {
  table::Frames frames;
  std::map<std::string, inputs::Graph> graphs;
};

/// What reading a command's input needs. The root reads, and every rank gets the data.
struct Reading {
  tasks::Ranks& ranks;
  tasks::Observer& observer;
  const settings::Given& given;
  const LentInput& lent;
};

/// A study, and the way from its input to its data.
class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(settings::Set& set) = 0;
  virtual studies::StudySettings& study_settings() = 0;
  /// Refuses idle settings first, which is quicker.
  virtual void read(const Reading& reading) = 0;
  virtual tasks::Results run(tasks::Executor& executor) = 0;
};

struct CommandEntry {
  std::string name;
  std::string summary;  ///< One line for the list of commands.
  std::unique_ptr<Command> (*make)();
  const tasks::Catalogue& (*datasets)();
  /// Offers `--extend`. The study marks `--surrogates` incidental and its stages extendable.
  bool extendable = false;
  /// Set if the output is a CSV table, and not HDF5.
  void (*write_table)(const tasks::Results&, std::ostream&) = nullptr;

  /// Writes the output, or adds to the slabs that it holds.
  void write(const tasks::Results& results, const std::string& file) const;
};

using Commands = std::span<const CommandEntry>;

/// Ordered by name.
Commands all_commands();
/// Steps of `rhythms` that are of use only in memory, and so are not in the program.
Commands phase_commands();
/// Refuses a name that none has.
const CommandEntry& find_command(std::string_view name, Commands commands = all_commands());

}  // namespace crowdspin::commands
