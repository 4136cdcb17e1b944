#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crowdspin/fieldstudy/recording.hpp"
#include "crowdspin/table/reader.hpp"

namespace crowdspin::inputs {

struct Meaning {
  fieldstudy::Category category;
  fieldstudy::Pace pace;
};

/// From the coder's behaviours and modifiers to the paper's categories.
class Ethogram {
 public:
  /// Without a path, the behaviours are the categories' own names.
  Ethogram(const std::string& path, const table::Format& format);

  /// Nothing if the behaviour is unmapped. `modifiers` are separated by bars, and `where` starts
  /// the message if they leave the meaning in doubt.
  [[nodiscard]] std::optional<Meaning> meaning_of(std::string_view behaviour,
                                                  std::string_view modifiers,
                                                  std::string_view where) const;

 private:
  struct Rule {
    fieldstudy::Category category;
    std::optional<fieldstudy::Pace> pace;

    bool operator==(const Rule&) const = default;
  };

  void read(table::Reader reader);

  /// By behaviour and modifier, folded. No modifier stands for any.
  std::map<std::pair<std::string, std::string>, Rule> rules_;
};

}  // namespace crowdspin::inputs
