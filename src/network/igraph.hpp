#pragma once

#include <igraph.h>

#include <functional>
#include <mutex>

#include "crowdspin/core/random.hpp"
#include "crowdspin/network/network.hpp"

namespace crowdspin::network {

/// igraph keeps its random numbers and its errors in global state, so every call to it is made
/// while one of these exists. It also seeds igraph and silences its warnings.
class IgraphLock {
 public:
  explicit IgraphLock(const RandomKey& key = RandomKey());

 private:
  std::scoped_lock<std::mutex> lock_;
};

/// Throws InputError with igraph's own first message, or std::bad_alloc.
void check_igraph(igraph_error_t status);

/// Owns an igraph object, which `initialize` makes.
template <class T, void (*Destroy)(T*)>
class IgraphOwner {
 public:
  explicit IgraphOwner(const std::function<igraph_error_t(T*)>& initialize) {
    check_igraph(initialize(&value_));
  }
  IgraphOwner(const IgraphOwner&) = delete;
  IgraphOwner(IgraphOwner&&) = delete;
  IgraphOwner& operator=(const IgraphOwner&) = delete;
  IgraphOwner& operator=(IgraphOwner&&) = delete;
  ~IgraphOwner() { Destroy(&value_); }

  T* get() { return &value_; }
  [[nodiscard]] const T* get() const { return &value_; }

 private:
  T value_{};
};

using Igraph = IgraphOwner<igraph_t, igraph_destroy>;

/// Its nodes, direction and ties in igraph's order, without names or weights.
TieList list_ties(const Igraph& graph);

}  // namespace crowdspin::network
