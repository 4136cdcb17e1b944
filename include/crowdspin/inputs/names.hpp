#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace crowdspin::inputs {

/// Numbers names in the order in which they first appear. A whole number is the same name however
/// it was saved: 12 and 12.0, or 100000 and R's 1e+05.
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
    std::uint64_t key = 0;  ///< A short name itself, or a long one's hash; 0 if the slot is free.
    std::uint32_t index = 0;
  };
  [[nodiscard]] std::size_t slot_of(std::string_view name, std::uint64_t key) const;
  void grow();

  std::vector<std::string> names_;
  std::vector<Slot> slots_ = std::vector<Slot>(64);
};

/// The positions of the names in reading order, in which 2 comes before 10. Results in this order
/// do not depend on the order of a file's rows.
std::vector<std::uint32_t> natural_order(std::span<const std::string> names);

}  // namespace crowdspin::inputs
