#pragma once

#include <fuzzer/FuzzedDataProvider.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string>
#include <vector>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/memory.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::fuzz {

inline void expect(bool condition) {
  if (!condition) std::abort();
}

/// An input is text, in which lines of "====" divide files, and then 32 bytes of switches.
class Case {
 public:
  Case(const std::uint8_t* data, std::size_t size)
      : text_(data, data + size - std::min(size, switch_bytes)),
        switches_(data + text_.size(), size - text_.size()) {}
  Case(const Case&) = delete;
  Case& operator=(const Case&) = delete;
  ~Case() { std::ranges::for_each(descriptors_, close); }

  [[nodiscard]] const std::string& text() const { return text_; }

  /// One of the choices; the first for most values of the switch, so that options stay few.
  template <class T>
  T pick(std::initializer_list<T> choices) {
    const auto index = switches_.ConsumeIntegralInRange<std::size_t>(0, 3 * choices.size() - 1);
    return choices.begin()[index < choices.size() ? index : 0];
  }

  table::Format format() {
    using table::DateOrder;
    using table::Header;
    return {pick<std::string>({"", "utf-16", "latin1"}), pick<char>({0, ',', ';', ' '}),
            pick<char>({0, '.', ','}), pick({Header::detect, Header::present, Header::absent}),
            pick({DateOrder::detect, DateOrder::day_first, DateOrder::month_first})};
  }

  /// The paths of up to three files in memory.
  std::vector<std::string> files() {
    constexpr std::string_view divider = "====\n";
    std::vector<std::string> paths;
    for (std::size_t start = 0; start <= text_.size() && paths.size() < 3;) {
      const std::size_t end = std::min(text_.find(divider, start), text_.size());
      descriptors_.push_back(memfd_create("input", 0));
      expect(write(descriptors_.back(), text_.data() + start, end - start) >= 0);
      paths.push_back("/proc/self/fd/" + std::to_string(descriptors_.back()));
      start = end + divider.size();
    }
    return paths;
  }

 private:
  static constexpr std::size_t switch_bytes = 32;
  std::string text_;
  FuzzedDataProvider switches_;
  std::vector<int> descriptors_;
};

/// Each target defines it. It may refuse its input with an InputError, and fail in no other way.
void read(Case& input);

}  // namespace crowdspin::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  crowdspin::share_memory_among(1000);  // a small budget, so that memory refusals are tried too
  crowdspin::fuzz::Case input(data, size);
  try {
    crowdspin::fuzz::read(input);
  } catch (const crowdspin::InputError& refusal) {
    crowdspin::fuzz::expect(*refusal.what() != '\0');
  }
  return 0;
}
