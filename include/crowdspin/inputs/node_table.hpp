#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crowdspin/cooperation/model.hpp"
#include "crowdspin/network/communities.hpp"
#include "crowdspin/table/format.hpp"

namespace crowdspin::inputs {

/// What `--nodes` says. Nodes and cells that it leaves out are ordinary.
struct NodeTable {
  cooperation::Traits traits;
  std::optional<std::vector<network::Node>> defectors;
  network::Communities communities;
  std::vector<std::string> used_columns;
  std::vector<std::string> ignored_columns;
  std::optional<std::string> merge_note;  ///< On communities that were spelled in several ways.
  std::size_t rows = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(traits, defectors, communities, used_columns, ignored_columns, merge_note, rows);
  }
};

NodeTable read_node_table(const std::string& path, const table::Format& format,
                          const network::Network& network, const cooperation::Values& values);

/// The nodes that `option` names.
std::vector<network::Node> find_nodes(const network::Network& network,
                                      std::span<const std::string> names, std::string_view option);

}  // namespace crowdspin::inputs
