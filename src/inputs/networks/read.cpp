#include <algorithm>
#include <cmath>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/memory.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/table/byte_stream.hpp"
#include "inputs/networks/formats.hpp"

namespace crowdspin::inputs {
namespace {

/// The first lines of a text, in lower case and without comments.
std::vector<std::string> opening_lines(std::string text) {
  constexpr std::size_t enough = 20;
  std::ranges::replace(text, '\r', '\n');
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    const bool is_comment =
        line.starts_with('#') || (line.starts_with('%') && !is_market_banner(line));
    if (!line.empty() && !is_comment && lines.size() < enough) lines.push_back(lower_case(line));
  }
  return lines;
}

std::optional<GraphFormat> announced_format(const std::vector<std::string>& lines) {
  const std::string& first = lines.front();
  if (first.starts_with("<?xml") || first.starts_with("<graphml") || first.starts_with("<!")) {
    return GraphFormat::graphml;
  }
  if (first.starts_with("*vertices") || first.starts_with("*network")) return GraphFormat::pajek;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (!lines[i].starts_with("graph")) continue;
    const std::string_view rest = trim(std::string_view(lines[i]).substr(5));
    if ((rest.empty() && i + 1 < lines.size() ? lines[i + 1] : rest).starts_with('['))
      return GraphFormat::gml;
  }
  return std::nullopt;
}

void refuse_edge_options(const std::string& path, const NetworkRequest& request) {
  const bool names_weight = !request.weight_column.empty() && request.weight_column != "none";
  if (!request.edge_columns.empty() || names_weight) {
    throw InputError("{} does not apply, since {} is not a table of edges: remove it",
                     names_weight ? "--weight-column" : "--edge-columns", path);
  }
}

void refuse_table_options(const std::string& path, const NetworkRequest& request) {
  const table::Format& format = request.format;
  const char* const option = request.form != NetworkForm::detect      ? "--network-format"
                             : format.separator != 0                  ? "--separator"
                             : format.decimal != 0                    ? "--decimal"
                             : format.header != table::Header::detect ? "--header"
                                                                      : nullptr;
  if (option != nullptr) {
    throw InputError("{} does not apply, since {} is not a plain table: remove it", option, path);
  }
}

NetworkInput read_any_format(const std::string& path, const NetworkRequest& request) {
  const std::vector<std::string> lines = opening_lines(
      request.format.frame(path) != nullptr ? ""
                                            : table::read_text(path, request.format.encoding, 1));
  if (!lines.empty()) {
    const std::optional<GraphFormat> format = announced_format(lines);
    const bool is_market = is_market_banner(lines[0]);
    const bool is_networkx = lines[0].ends_with('}') &&
                             (lines[0].ends_with("{}") || lines[0].find("{'") != std::string::npos);
    if (format || is_market || is_networkx) {
      refuse_table_options(path, request);
      if (!format) refuse_edge_options(path, request);
      if (format) return read_with_igraph(path, *format, request);
      return is_market ? read_matrix_market(path, request) : read_networkx_list(path, request);
    }
  }
  table::Reader reader(path, request.format,
                       {.is_header = is_edge_header, .percent_comments = true});
  const bool is_matrix = request.form == NetworkForm::detect
                             ? request.edge_columns.empty() && looks_like_matrix(reader)
                             : request.form == NetworkForm::matrix;
  if (!is_matrix) return read_edge_list(reader, request);
  refuse_edge_options(path, request);
  return read_adjacency_matrix(reader, request);
}

}  // namespace

double read_weight(table::Reader& reader, std::size_t column) {
  const double weight = reader.number(column);
  if (std::isnan(weight)) {
    reader.reject(column,
                  "is a missing weight: write it, or 0 for no tie, or give --weight-column none");
  }
  if (weight < 0) reader.reject(column, "is a negative weight: weights must be 0 or more");
  return weight;
}

void add_tie(network::TieList& list, network::Tie tie, double weight, const std::string& path) {
  const std::size_t count = list.ties.size();
  if (count == list.ties.capacity()) {
    if (count >= network::max_arcs / 2) {
      throw InputError("{} has more than {} ties, which is the limit", path,
                       with_commas(network::max_arcs / 2));
    }
    constexpr double bytes_while_growing = 3.0 * (sizeof(network::Tie) + sizeof(double));
    if (count > 100'000) {
      require_memory(bytes_while_growing * static_cast<double>(count), "Reading " + path,
                     "Use a smaller network.");
    }
  }
  if (weight != 1 || !list.weights.empty()) {
    list.weights.resize(count, 1);
    list.weights.push_back(weight);
  }
  list.ties.push_back(tie);
}

void require_nodes(double nodes, const std::string& path) {
  if (nodes > network::max_nodes) {
    throw InputError("{} has {:.0f} nodes, and the limit is {}", path, nodes,
                     with_commas(network::max_nodes));
  }
  constexpr double bytes_for_each = 128;
  require_memory(bytes_for_each * nodes, fmt::format("Reading {:.0f} nodes from {}", nodes, path),
                 "Use a smaller network.");
}

NetworkInput finished(NetworkInput input, const std::string& path, const NetworkRequest& request) {
  if (input.ties.nodes == 0) throw InputError("{} has no nodes or ties", path);
  if (request.weight_column == "none" && !input.ties.weights.empty()) {
    std::ranges::replace_if(
        input.ties.weights, [](double weight) { return weight > 0; }, 1);
    if (std::ranges::count(input.ties.weights, 0) == 0) input.ties.weights.clear();
  }
  return input;
}

NetworkInput read_network(const std::string& path, const NetworkRequest& request) {
  return finished(read_any_format(path, request), path, request);
}

}  // namespace crowdspin::inputs
