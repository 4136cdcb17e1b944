#pragma once

#include <algorithm>

#include "crowdspin/core/text.hpp"
#include "crowdspin/table/reader.hpp"

namespace crowdspin::inputs {

/// Whether a comment above the data starts with the word "synthetic".
inline bool is_marked_synthetic(const table::Layout& layout) {
  return std::ranges::any_of(layout.comments, [](std::string_view comment) {
    return lower_case(trim(comment.substr(1))).starts_with("synthetic");
  });
}

}  // namespace crowdspin::inputs
