#pragma once

#include <string>

#include "crowdspin/table/cells.hpp"

namespace crowdspin::inputs {

/// The form in which typed labels, such as sides and categories, are compared: "Red." is "red".
inline std::string label_key(std::string_view label) {
  if (label.ends_with('.')) label.remove_suffix(1);
  return table::folded(label);
}

}  // namespace crowdspin::inputs
