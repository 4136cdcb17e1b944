#pragma once

#include <optional>

#include "commands/job.hpp"
#include "crowdspin/inputs/series.hpp"

namespace crowdspin::commands {

/// The options of every command that reads a series.
class SeriesOptions {
 public:
  struct Extras {
    bool segments = false;  ///< Offer --segment-column.
    bool spins = false;     ///< See `SeriesRequest::expects_spins`.
  };

  /// Declares them in a section of their own, so call it after the command's other options.
  void declare(options::Set& set, Extras extras);
  void declare(options::Set& set) { declare(set, {}); }

  /// Reads the series once for all ranks, and says in the summary how it was understood.
  [[nodiscard]] inputs::SeriesInput read(Job& job) const;

 private:
  inputs::SeriesRequest request_;
};

/// Stores /series. Call it with the channels that the results are about.
void put_series(Job& job, const Series& series);

}  // namespace crowdspin::commands
