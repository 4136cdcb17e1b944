#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "crowdspin/network/network.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::inputs {

/// How a plain table is read. The other formats announce themselves.
enum class NetworkForm : std::uint8_t { detect, edges, matrix };

/// Each member is the option of that name; `form` is --network-format.
struct NetworkRequest {
  table::Format format = {};
  bool directed = false;
  std::vector<std::string> edge_columns = {};  ///< Two columns, or three with the weight.
  std::string weight_column = {};              ///< "none" ignores weights, in any format.
  NetworkForm form = NetworkForm::detect;
};

struct NetworkInput {
  network::TieList ties = {};
  std::string layout;                      ///< "an edge list with ties in column 1 and column 2"
  std::vector<std::string> left_out = {};  ///< A phrase for each thing that was not used.
  std::vector<std::string> notes = {};
};

/// Reads an edge list, an adjacency matrix, GraphML, GML, Pajek or Matrix Market, told apart by
/// their contents. Ties are directed if the file says so, or else if the request does.
NetworkInput read_network(const std::string& path, const NetworkRequest& request);

/// A network that is in memory already.
struct Graph {
  network::TieList ties;
  /// Then the ties are a matrix's entries, and whether it is symmetric decides on their direction.
  bool is_matrix = false;

  [[nodiscard]] std::uint64_t checksum() const;
};

/// Treats it as a file of the same ties, called `name`: named nodes come in natural order.
NetworkInput read_graph(Graph graph, const std::string& name, const NetworkRequest& request);

}  // namespace crowdspin::inputs
