#pragma once

#include <string>

#include "crowdspin/cooperation/turmoil.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::inputs {

/// Each member is the option of that name; `path` is --turmoil and `column` is --turmoil-column.
struct TurmoilRequest {
  std::string path = {};
  std::string column = {};
  std::string clip = {};
  std::string group = {};
};

struct TurmoilInput {
  cooperation::ObservedTurmoil turmoil;
  std::string layout;  ///< "turmoil in column 2 ('T'), at the times in column 1 ('time')"

  template <class Archive>
  void serialize(Archive& archive) {
    archive(turmoil, layout);
  }
};

/// From a table, or from a result of timeline: there it is the share of one group's opponents who
/// provoke it.
TurmoilInput read_turmoil(const TurmoilRequest& request, const table::Format& format);

}  // namespace crowdspin::inputs
