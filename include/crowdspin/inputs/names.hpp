#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crowdspin::inputs {

/// Numbers names in the order in which they first appear. A whole number is one name however it was
/// saved: 12 and 12.0, or 100000 and R's 1e+05. So is a word or a hashtag in any letter case or
/// Unicode spelling. Codes, which are short or have digits, keep their case: a is not A.
class NameIndex {
 public:
  /// The number of the name, which is `size()` if it is new.
  std::uint32_t add(std::string_view name);
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;

  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] const std::vector<std::string>& names() const& { return names_; }
  [[nodiscard]] std::vector<std::string> names() && { return std::move(names_); }

 private:
  struct Slot {
    std::uint64_t key = 0;  ///< A short spelling itself, or a long one's hash; 0 if it is free.
    std::uint32_t index = 0;
    std::uint32_t long_spelling : 31 = 0;
    bool was_met : 1 = false;  ///< As it stands, and not only as the common form of others.
  };
  [[nodiscard]] std::size_t slot_of(std::string_view spelling, std::uint64_t key) const;
  Slot& insert(std::string_view spelling, std::uint32_t index);
  std::uint32_t add_spelling(std::string_view name);

  std::vector<std::string> names_;
  std::vector<std::string> long_spellings_;
  /// A shortcut for names that are small numbers, which stays in the cache: their index plus 1.
  std::vector<std::uint32_t> by_number_;
  std::size_t used_slots_ = 0;
  std::vector<Slot> slots_ = std::vector<Slot>(64);
};

/// The positions of the names in reading order, in which 2 comes before 10. Results in this order
/// do not depend on the order of a file's rows.
std::vector<std::uint32_t> natural_order(std::span<const std::string> names);

}  // namespace crowdspin::inputs
