#include "crowdspin/inputs/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "crowdspin/core/text.hpp"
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

std::size_t NameIndex::slot_of(std::string_view name, std::uint64_t key) const {
  std::size_t slot = (key * 0x9E3779B97F4A7C15) >> (64 - std::countr_zero(slots_.size()));
  while (slots_[slot].key != 0 &&
         (slots_[slot].key != key ||
          (name.size() > longest_inline_name && names_[slots_[slot].index] != name))) {
    slot = (slot + 1) & (slots_.size() - 1);
  }
  return slot;
}

std::optional<std::uint32_t> NameIndex::find(std::string_view name) const {
  const Slot& slot = slots_[slot_of(name, key_of(name))];
  if (slot.key != 0) return slot.index;
  const auto whole = as_whole_number(name);
  return whole ? find(*whole) : std::nullopt;
}

std::uint32_t NameIndex::add(std::string_view name) {
  const std::uint64_t key = key_of(name);
  Slot& slot = slots_[slot_of(name, key)];
  if (slot.key != 0) return slot.index;
  if (const auto whole = as_whole_number(name)) return add(*whole);
  const auto index = static_cast<std::uint32_t>(names_.size());
  slot = {key, index};
  names_.emplace_back(name);
  if (2 * names_.size() > slots_.size()) grow();
  return index;
}

void NameIndex::grow() {
  slots_.assign(2 * slots_.size(), {});
  for (std::uint32_t index = 0; index < names_.size(); ++index) {
    const std::uint64_t key = key_of(names_[index]);
    slots_[slot_of(names_[index], key)] = {key, index};
  }
}

std::vector<std::uint32_t> natural_order(std::span<const std::string> names) {
  // Most large lists are numbers, whose order a key gives without a look at the names.
  constexpr std::uint64_t no_number = ~0ULL;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> keyed(names.size());
  for (std::uint32_t index = 0; index < names.size(); ++index) {
    const std::string& name = names[index];
    const bool is_number = name.size() <= 18 && std::ranges::all_of(name, table::is_digit);
    const auto append = [](std::uint64_t key, char digit) { return 10 * key + (digit - '0'); };
    keyed[index] = {is_number ? std::accumulate(name.begin(), name.end(), 1ULL, append) : no_number,
                    index};
  }
  std::ranges::sort(keyed, [&](const auto& a, const auto& b) {
    return a.first != b.first ? a.first < b.first : reads_before(names[a.second], names[b.second]);
  });
  std::vector<std::uint32_t> order(names.size());
  std::ranges::transform(keyed, order.begin(), [](const auto& entry) { return entry.second; });
  return order;
}

}  // namespace crowdspin::inputs
