#pragma once

#include "crowdspin/settings/set.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::commands {

/// Declares --encoding, --separator, --decimal and --header, which the table reader's messages
/// name.
inline void declare_table_options(settings::Set& set, table::Format& format) {
  set.add("encoding", format.encoding,
          "Encoding of input files that are not UTF-8, such as windows-1252 or utf-16")
      .shown_as("NAME");
  set.add("separator", format.separator,
          {{"auto", 0},
           {"comma", ','},
           {"semicolon", ';'},
           {"tab", '\t'},
           {"space", ' '},
           {"bar", '|'}},
          "What separates the cells of a table");
  set.add("decimal", format.decimal, {{"auto", 0}, {"point", '.'}, {"comma", ','}},
          "The decimal mark of a table's numbers");
  set.add("header", format.header,
          {{"auto", table::Header::detect},
           {"yes", table::Header::present},
           {"no", table::Header::absent}},
          "Whether a table has a row of column names");
}

inline void refuse_table_options(const settings::Given& given, std::string_view circumstance) {
  given.refuse({"encoding", "separator", "decimal", "header"}, circumstance);
}

}  // namespace crowdspin::commands
