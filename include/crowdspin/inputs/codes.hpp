#pragma once

#include <string>
#include <vector>

#include "crowdspin/fieldstudy/agreement.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::inputs {

struct CodeRequest {
  fieldstudy::Scale scale = fieldstudy::Scale::nominal;
  std::vector<std::string> columns = {};  ///< The coders; by default all but the units' names.
  std::vector<std::string> levels = {};   ///< Ordinal codes that are words, lowest first.
};

struct CodeTable {
  std::vector<std::string> coders;
  Matrix<double> codes;                      ///< [unit, coder]; NaN where there is none.
  std::vector<std::string> categories;       ///< If there are any, a code is a place in this list.
  std::vector<std::string> ignored_columns;  ///< Those taken for names or remarks.
  bool synthetic = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(coders, codes, categories, ignored_columns, synthetic);
  }
};

/// A table with a row for each unit and a column for each coder.
CodeTable read_codes(const std::string& path, const CodeRequest& request,
                     const table::Format& format = {});

}  // namespace crowdspin::inputs
