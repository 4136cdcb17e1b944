#pragma once

#include <string>

#include "crowdspin/inputs/network_file.hpp"
#include "crowdspin/table/reader.hpp"

namespace crowdspin::inputs {

enum class GraphFormat : std::uint8_t { graphml, gml, pajek };

NetworkInput read_edge_list(table::Reader& reader, const NetworkRequest& request);
/// NetworkX's lines, such as `a b {'weight': 2}`.
NetworkInput read_networkx_list(const std::string& path, const NetworkRequest& request);
NetworkInput read_adjacency_matrix(table::Reader& reader, const NetworkRequest& request);
NetworkInput read_matrix_market(const std::string& path, const NetworkRequest& request);
NetworkInput read_with_igraph(const std::string& path, GraphFormat format,
                              const NetworkRequest& request);

/// Whether a row names the two ends of ties, as "source,target" does.
bool is_edge_header(table::Cells cells);
/// Whether a line starts with %%MatrixMarket, or with the single % that some collections have.
bool is_market_banner(std::string_view line);
bool looks_like_matrix(const table::Reader& reader);

/// A symmetric or triangular matrix is undirected, unless --directed says otherwise. Any other
/// matrix is directed.
void settle_matrix_direction(NetworkInput& input, bool directed);

/// The reader's cell as a weight, which is neither missing nor negative.
double read_weight(table::Reader& reader, std::size_t column);

/// Appends a tie, within the limits and the memory. Weights are kept once one differs from 1.
void add_tie(network::TieList& list, network::Tie tie, double weight, const std::string& path);

/// Refuses a number of nodes past the limit or the memory.
void require_nodes(double nodes, const std::string& path);

/// Renumbers named nodes in natural order.
void order_nodes(network::TieList& list, std::vector<std::string> names);
/// Refuses an empty network, and applies `--weight-column none`.
NetworkInput finished(NetworkInput input, const std::string& path, const NetworkRequest& request);

}  // namespace crowdspin::inputs
