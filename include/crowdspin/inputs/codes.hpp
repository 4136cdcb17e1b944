#pragma once

#include <string>
#include <vector>

#include "crowdspin/fieldstudy/agreement.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::inputs {

using fieldstudy::CodeTable;

struct CodeRequest {
  fieldstudy::Scale scale = fieldstudy::Scale::nominal;
  std::vector<std::string> columns = {};  ///< The coders; by default all but the units' names.
  std::vector<std::string> levels = {};   ///< Ordinal codes that are words, lowest first.
};

/// A table with a row for each unit and a column for each coder.
CodeTable read_codes(const std::string& path, const CodeRequest& request,
                     const table::Format& format = {});

}  // namespace crowdspin::inputs
