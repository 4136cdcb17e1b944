#pragma once

#include <functional>
#include <vector>

#include "crowdspin/core/archive.hpp"

namespace crowdspin {

/// Processes that run the same code in step. While this lives, they share the calling thread's
/// `update_shared`.
class Team {
 public:
  /// Takes this member's bytes, and returns every member's.
  using Exchange = std::function<std::vector<Bytes>(Bytes)>;

  Team(std::size_t member, std::size_t size, Exchange exchange);
  ~Team();
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;

  /// `parallel_for`, with each block on one member of the thread's team, if it has one. The others
  /// `load` what that member saves.
  static void share(std::size_t blocks, const std::function<void(std::size_t)>& work,
                    const std::function<Bytes(std::size_t)>& save,
                    const std::function<void(std::size_t, std::string_view)>& load);

 private:
  std::size_t member_;
  std::size_t size_;
  Exchange exchange_;
};

/// Calls `update(index)` for each item, on all threads of all members of the team. It may change
/// that item and nothing else.
template <class Item>
void update_shared(std::vector<Item>& items, const std::function<void(std::size_t)>& update) {
  Team::share(
      items.size(), update, [&](std::size_t index) { return pack(items[index]); },
      [&](std::size_t index, std::string_view bytes) { unpack_into(bytes, items[index]); });
}

/// What `make(index)` returns for each index below `count`, shared in the same way.
template <class Make>
auto share_out(std::size_t count, const Make& make) {
  std::vector<decltype(make(count))> items(count);
  update_shared(items, [&](std::size_t index) { items[index] = make(index); });
  return items;
}

}  // namespace crowdspin
