#include "crowdspin/inputs/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include <tuple>
#include <utility>

#include "crowdspin/core/text.hpp"
#include "crowdspin/table/cells.hpp"
#include "table/ascii.hpp"

namespace crowdspin::inputs {
namespace {

constexpr std::size_t longest_inline_name = 7;

std::uint64_t key_of(std::string_view name) {
  if (name.size() > longest_inline_name) return std::hash<std::string_view>()(name) | (1ULL << 63U);
  std::uint64_t key = 1;
  for (const char byte : name) key = key << 8U | static_cast<unsigned char>(byte);
  return key;
}

/// The value of up to nine digits without a leading zero; past any size for other names.
std::size_t small_number(std::string_view name) {
  constexpr std::size_t none = ~std::size_t{0};
  if (name.empty() || name.size() > 9 || name[0] == '0') return none;
  std::size_t number = 0;
  for (const char byte : name) {
    if (!table::is_digit(byte)) return none;
    number = 10 * number + static_cast<std::size_t>(byte - '0');
  }
  return number;
}

/// The plain digits of a name that is a whole number saved as a real one.
std::optional<std::string> as_whole_number(std::string_view name) {
  std::string_view rest = name;
  const std::string_view digits = table::take_digits(rest);
  if (digits.empty() || rest.empty()) return std::nullopt;
  if (rest == ".0") return std::string(digits);
  const bool has_exponent = rest.find("e+") != rest.npos || rest.find("E+") != rest.npos;
  const double value = has_exponent ? parse_number(name).value_or(0.5) : 0.5;
  if (value != std::floor(value) || value > 1e15) return std::nullopt;
  return fmt::format("{:.0f}", value);
}

/// The spelling under which all forms of a name meet.
std::string common_spelling(std::string_view name) {
  if (const auto whole = as_whole_number(name)) return *whole;
  const bool is_word = name.size() >= 3 && std::ranges::none_of(name, table::is_digit);
  const bool is_tag = name.starts_with('#') || name.starts_with('@');
  return is_word || is_tag ? table::caseless(name) : std::string(name);
}

/// Which spelling names the result must not depend on the order of rows. Madrid is neater than
/// MADRID or madrid, and a composed accent is shorter than a separate one.
bool is_neater(std::string_view name, std::string_view other) {
  const auto rank = [](std::string_view text) {
    const auto has = [&](char first, char last) {
      return std::ranges::any_of(text, [&](char byte) { return byte >= first && byte <= last; });
    };
    return std::tuple(text.size(), !(has('a', 'z') && has('A', 'Z')), text);
  };
  return rank(name) < rank(other);
}

std::size_t home_slot(std::uint64_t key, std::size_t slots) {
  return (key * 0x9E3779B97F4A7C15) >> (64 - std::countr_zero(slots));
}

bool reads_before(std::string_view first, std::string_view second) {
  std::string_view a = first;
  std::string_view b = second;
  while (!a.empty() && !b.empty()) {
    if (table::is_digit(a[0]) && table::is_digit(b[0])) {
      const std::string_view x = table::take_digits(a);
      const std::string_view y = table::take_digits(b);
      if (x != y) return std::pair(x.size(), x) < std::pair(y.size(), y);
    } else if (a[0] != b[0]) {
      return a.substr(0, 1) < b.substr(0, 1);
    } else {
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a.size() < b.size();
}

}  // namespace

std::size_t NameIndex::slot_of(std::string_view spelling, std::uint64_t key) const {
  std::size_t slot = home_slot(key, slots_.size());
  while (slots_[slot].key != 0 &&
         (slots_[slot].key != key || (spelling.size() > longest_inline_name &&
                                      long_spellings_[slots_[slot].long_spelling] != spelling))) {
    slot = (slot + 1) & (slots_.size() - 1);
  }
  return slot;
}

std::optional<std::uint32_t> NameIndex::find(std::string_view name) const {
  const Slot* slot = &slots_[slot_of(name, key_of(name))];
  if (slot->key == 0) {
    const std::string common = common_spelling(name);
    slot = &slots_[slot_of(common, key_of(common))];
  }
  return slot->key != 0 ? std::optional(slot->index) : std::nullopt;
}

std::uint32_t NameIndex::add(std::string_view name) {
  const std::size_t number = small_number(name);
  if (number < by_number_.size() && by_number_[number] != 0) return by_number_[number] - 1;
  const Slot& slot = slots_[slot_of(name, key_of(name))];
  const std::uint32_t index = slot.key != 0 && slot.was_met ? slot.index : add_spelling(name);
  if (number < 8 * names_.size()) {
    if (number >= by_number_.size()) by_number_.resize(number + 1);
    by_number_[number] = index + 1;
  }
  return index;
}

std::uint32_t NameIndex::add_spelling(std::string_view name) {
  const std::string common = common_spelling(name);
  const std::uint32_t index = insert(common, static_cast<std::uint32_t>(names_.size())).index;
  const std::string_view shown = as_whole_number(name) ? common : name;
  if (index == names_.size()) {
    names_.emplace_back(shown);
  } else if (is_neater(shown, names_[index])) {
    names_[index] = shown;
  }
  insert(name, index).was_met = true;
  return index;
}

NameIndex::Slot& NameIndex::insert(std::string_view spelling, std::uint32_t index) {
  if (2 * used_slots_ > slots_.size()) {
    for (const Slot& old : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
      std::size_t slot = home_slot(old.key, slots_.size());
      while (old.key != 0 && slots_[slot].key != 0) slot = (slot + 1) & (slots_.size() - 1);
      if (old.key != 0) slots_[slot] = old;
    }
  }
  const std::uint64_t key = key_of(spelling);
  Slot& slot = slots_[slot_of(spelling, key)];
  if (slot.key != 0) return slot;
  ++used_slots_;
  slot = {key, index, static_cast<std::uint32_t>(long_spellings_.size())};
  if (spelling.size() > longest_inline_name) long_spellings_.emplace_back(spelling);
  return slot;
}

std::vector<std::uint32_t> natural_order(std::span<const std::string> names) {
  // Most large lists are numbers, whose order a key gives without a look at the names.
  std::vector<std::pair<std::size_t, std::uint32_t>> keyed(names.size());
  for (std::uint32_t index = 0; index < names.size(); ++index) {
    keyed[index] = {names[index] == "0" ? 0 : small_number(names[index]), index};
  }
  std::ranges::sort(keyed, [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : reads_before(names[a.second], names[b.second]);
  });
  std::vector<std::uint32_t> order(names.size());
  std::ranges::transform(keyed, order.begin(), [](const auto& entry) { return entry.second; });
  return order;
}

}  // namespace crowdspin::inputs
