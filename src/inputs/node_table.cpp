#include "crowdspin/inputs/node_table.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/inputs/names.hpp"
#include "crowdspin/table/reader.hpp"

namespace crowdspin::inputs {
namespace {

constexpr double largest_trait = 1e6;

NameIndex index_nodes(const network::Network& network) {
  NameIndex index;
  for (network::Node node = 0; node < network.nodes(); ++node) {
    if (index.add(network.name(node)) != node) {
      throw InputError("Two nodes are called {}, so nodes cannot be chosen by name. Rename one.",
                       quote(network.name(node)));
    }
  }
  return index;
}

std::string not_a_node(std::string_view name, const NameIndex& index) {
  return fmt::format("is not a node of the network, whose nodes are {}.{}",
                     list_names(index.names(), 5),
                     parse_number(name) ? "" : suggestion(name, index.names()));
}

/// The columns of a node table, each of which may be absent but the name.
struct NodeColumns {
  std::size_t name;
  std::optional<std::size_t> bias, norm, turmoil, defector, community;
};

NodeColumns find_node_columns(const table::Reader& reader, NodeTable& table) {
  const NodeColumns columns{reader.find_any({"node", "name", "id", "label"}).value_or(0),
                            reader.find_any({"bias", "s0"}),
                            reader.find("norm"),
                            reader.find("turmoil"),
                            reader.find("defector"),
                            reader.find("community")};
  const std::vector<std::string> known{"bias", "norm", "turmoil", "defector", "community"};
  for (std::size_t column = 0; column < reader.columns(); ++column) {
    const std::string& header = reader.layout().names[column];
    const std::array used{columns.bias, columns.norm, columns.turmoil, columns.defector,
                          columns.community};
    if (std::ranges::count(used, column) > 0) {
      table.used_columns.push_back(header);
    } else if (column != columns.name && !header.empty()) {
      if (const auto meant = nearest(lower_case(header), known)) {
        throw InputError("{}: {} looks like '{}'. Rename it to that, or to something unlike it.",
                         reader.path(), reader.describe(column), *meant);
      }
      table.ignored_columns.push_back(header);
    }
  }
  if (table.used_columns.empty()) {
    throw InputError("{}: a node table needs a header with 'node' and at least one of {}.",
                     reader.path(), list_names(known));
  }
  return columns;
}

void read_trait(table::Reader& reader, std::optional<std::size_t> column, double lowest,
                std::vector<double>& trait, network::Node node) {
  if (!column) return;
  const double value = reader.number(*column);
  if (value < lowest || value > largest_trait) {
    reader.reject(*column, fmt::format("must be from {:g} to {:g}.", lowest, largest_trait));
  }
  if (!std::isnan(value)) trait[node] = value;
}

bool says_yes(const table::Reader& reader, std::size_t column) {
  const std::string word = lower_case(reader.cell(column));
  if (word == "yes" || word == "true" || parse_number(word) == 1) return true;
  if (word == "no" || word == "false" || parse_number(word) == 0 || reader.lacks_name(column)) {
    return false;
  }
  reader.reject(column, "must be 1, yes or true, or else 0, no, false or empty.");
}

}  // namespace

NodeTable read_node_table(const std::string& path, const table::Format& format,
                          const network::Network& network, const cooperation::Values& values) {
  table::Reader reader(
      path, format,
      {.is_header = table::header_with({"bias", "s0", "norm", "turmoil", "defector", "community"}),
       .short_rows = true});
  NodeTable table;
  const NodeColumns columns = find_node_columns(reader, table);
  const std::size_t nodes = network.nodes();
  table.traits = {std::vector(columns.bias ? nodes : 0, values.bias()),
                  std::vector(columns.norm ? nodes : 0, 0.0),
                  std::vector(columns.turmoil ? nodes : 0, 1.0)};

  const NameIndex index = index_nodes(network);
  std::vector<bool> seen(nodes);
  std::vector<network::Node> defectors;
  std::vector<std::string> community_of(columns.community ? nodes : 0, "(none)");
  for (; reader.next(); ++table.rows) {
    const std::string_view name = reader.cell(columns.name);
    const auto node = index.find(name);
    if (!node) reader.reject(columns.name, not_a_node(name, index));
    if (seen[*node]) reader.reject(columns.name, "has a row already. Keep one of them.");
    seen[*node] = true;
    read_trait(reader, columns.bias, -largest_trait, table.traits.bias, *node);
    read_trait(reader, columns.norm, -largest_trait, table.traits.norm, *node);
    read_trait(reader, columns.turmoil, 1 / largest_trait, table.traits.turmoil, *node);
    if (columns.defector && says_yes(reader, *columns.defector)) defectors.push_back(*node);
    if (columns.community && !reader.lacks_name(*columns.community)) {
      community_of[*node] = reader.cell(*columns.community);
    }
  }
  if (table.rows == 0) throw InputError("{}: there are no nodes under the header.", path);
  if (columns.defector) table.defectors = std::move(defectors);
  NameIndex communities;
  for (const auto& name : community_of) table.communities.of_node.push_back(communities.add(name));
  table.merge_note = communities.merge_note();
  table.communities.names = std::move(communities).names();
  return table;
}

std::vector<network::Node> find_nodes(const network::Network& network,
                                      std::span<const std::string> names, std::string_view option) {
  const NameIndex index = index_nodes(network);
  std::vector<network::Node> nodes;
  for (const std::string& name : names) {
    const auto node = index.find(name);
    if (!node) throw InputError("{}: {} {}", option, quote(name), not_a_node(name, index));
    if (std::ranges::count(nodes, *node) > 0) {
      throw InputError("{} names {} twice. Name each once.", option, quote(name));
    }
    nodes.push_back(*node);
  }
  return nodes;
}

}  // namespace crowdspin::inputs
