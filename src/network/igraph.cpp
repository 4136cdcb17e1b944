#include "network/igraph.hpp"

#include <new>
#include <string>
#include <utility>

#include "crowdspin/core/error.hpp"

namespace crowdspin::network {
namespace {

std::mutex& igraph_mutex() {
  static std::mutex mutex;
  return mutex;
}

std::string& igraph_message() {
  static std::string message;
  return message;
}

void keep_first_message(const char* reason, const char* /*file*/, int /*line*/,
                        igraph_error_t /*status*/) {
  if (igraph_message().empty()) igraph_message() = reason;
  IGRAPH_FINALLY_FREE();
}

}  // namespace

IgraphLock::IgraphLock(const RandomKey& key) : lock_(igraph_mutex()) {
  igraph_set_error_handler(keep_first_message);
  igraph_set_warning_handler(igraph_warning_handler_ignore);
  igraph_rng_seed(igraph_rng_default(), key.bits()[0]);
}

void check_igraph(igraph_error_t status) {
  const std::string message = std::exchange(igraph_message(), {});
  if (status == IGRAPH_ENOMEM) throw std::bad_alloc();
  if (status != IGRAPH_SUCCESS) throw InputError("{}", message);
}

TieList list_ties(const Igraph& graph) {
  TieList list;
  list.nodes = static_cast<std::size_t>(igraph_vcount(graph.get()));
  list.directed = igraph_is_directed(graph.get());
  const igraph_integer_t ties = igraph_ecount(graph.get());
  list.ties.reserve(static_cast<std::size_t>(ties));
  for (igraph_integer_t tie = 0; tie < ties; ++tie) {
    list.ties.push_back({static_cast<Node>(IGRAPH_FROM(graph.get(), tie)),
                         static_cast<Node>(IGRAPH_TO(graph.get(), tie))});
  }
  return list;
}

}  // namespace crowdspin::network
