#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <memory>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/inputs/names.hpp"
#include "crowdspin/table/byte_stream.hpp"
#include "inputs/networks/formats.hpp"
#include "network/igraph.hpp"

namespace crowdspin::inputs {
namespace {

/// igraph keeps names and weights only while this is installed, under its lock.
class IgraphAttributes {
 public:
  IgraphAttributes() : before_(igraph_set_attribute_table(&igraph_cattribute_table)) {}
  IgraphAttributes(const IgraphAttributes&) = delete;
  IgraphAttributes& operator=(const IgraphAttributes&) = delete;
  ~IgraphAttributes() { igraph_set_attribute_table(before_); }

 private:
  igraph_attribute_table_t* before_;
};

/// One attribute of all nodes or all ties; a value that is absent is NaN or empty.
struct Attribute {
  const igraph_t* graph;
  bool of_ties;
  const char* name;
  igraph_attribute_type_t type = IGRAPH_ATTRIBUTE_UNSPECIFIED;

  Attribute(const igraph_t* whole, igraph_attribute_elemtype_t element, const char* key)
      : graph(whole), of_ties(element == IGRAPH_ATTRIBUTE_EDGE), name(key) {
    if (igraph_cattribute_has_attr(graph, element, name)) {
      network::check_igraph(igraph_cattribute_table.gettype(graph, &type, element, name));
    }
  }
  [[nodiscard]] bool exists() const {
    return type == IGRAPH_ATTRIBUTE_NUMERIC || type == IGRAPH_ATTRIBUTE_STRING;
  }
  [[nodiscard]] std::string text(std::size_t index) const {
    const auto id = static_cast<igraph_integer_t>(index);
    if (type == IGRAPH_ATTRIBUTE_STRING)
      return of_ties ? EAS(graph, name, id) : VAS(graph, name, id);
    const double value = of_ties ? EAN(graph, name, id) : VAN(graph, name, id);
    return std::isnan(value) ? "" : fmt::format("{}", value);
  }
};

/// The first of the usual attributes that gives every node a name of its own.
std::vector<std::string> node_names(const igraph_t* graph, std::size_t nodes) {
  for (const char* const key : {"name", "label", "Label", "id"}) {
    const Attribute attribute(graph, IGRAPH_ATTRIBUTE_VERTEX, key);
    NameIndex names;
    for (std::size_t node = 0; node < nodes && attribute.exists(); ++node) {
      const std::string name = attribute.text(node);
      if (name.empty() || names.add(name) != node) break;
    }
    if (names.size() == nodes) return std::move(names).names();
  }
  return {};
}

void read_tie_weights(const igraph_t* graph, const std::string& path, const NetworkRequest& request,
                      NetworkInput& input) {
  const std::string& asked = request.weight_column;
  if (asked == "none") return;
  network::TieList& list = input.ties;
  for (const std::string& key :
       asked.empty() ? std::vector<std::string>{"weight", "Weight", "value"} : std::vector{asked}) {
    const Attribute attribute(graph, IGRAPH_ATTRIBUTE_EDGE, key.c_str());
    if (!attribute.exists()) continue;
    for (std::size_t tie = 0; tie < list.ties.size(); ++tie) {
      const std::string text = attribute.text(tie);
      const std::optional<double> weight = text.empty() ? 1.0 : parse_number(trim(text));
      if (!weight || *weight < 0) {
        const auto name = [&](network::Node node) {
          return quote(list.names.empty() ? std::to_string(node + 1) : list.names[node]);
        };
        throw InputError(
            "{}: the tie of {} and {} has the {} weight {}: weights must be numbers of 0 or more",
            path, name(list.ties[tie].from), name(list.ties[tie].to),
            weight ? "negative" : "unreadable", quote(text));
      }
      list.weights.push_back(*weight);
    }
    input.layout += fmt::format(" with weights in {}", quote(key));
    return;
  }
  if (!asked.empty())
    throw InputError("--weight-column: the ties of {} have no attribute {}", path, quote(asked));
}

/// As the report of `transfer` declares of its flows.
bool arcs_are_influence(const igraph_t* graph) {
  return Attribute(graph, IGRAPH_ATTRIBUTE_GRAPH, "arcs").type == IGRAPH_ATTRIBUTE_STRING &&
         std::string_view(GAS(graph, "arcs")) == "influence";
}

/// igraph lets a Pajek file's last section decide the direction of all ties, even an empty one. So
/// this puts a section of the right kind last.
void prepare_pajek(std::string& text, const std::string& path) {
  std::string section;
  bool has_arcs = false;
  bool has_edges = false;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with('*')) {
      section = table::folded(line);
      const std::vector<std::string_view> words = split(section, ' ');
      if (words[0] == "*vertices" && words.size() > 1)
        require_nodes(parse_number(words[1]).value_or(0), path);
    } else if (!line.empty() && !line.starts_with('%')) {
      has_arcs = has_arcs || section.starts_with("*arcs");
      has_edges = has_edges || section.starts_with("*edges");
    }
  }
  if (has_arcs && has_edges) {
    throw InputError("{} has both *Arcs and *Edges: turn its edges into pairs of arcs", path);
  }
  text.erase(text.find_last_not_of(" \t\r\n") + 1);
  if (has_arcs || has_edges) text += has_arcs ? "\n*Arcs" : "\n*Edges";
}

void prepare_graphml(std::string& text, const std::string& path) {
  // The text is UTF-8 by now, whatever its declaration says.
  const std::size_t start = std::min(text.find('<'), text.size());
  const std::size_t end = text.find("?>");
  text.erase(0, text.compare(start, 5, "<?xml") == 0 && end != text.npos ? end + 2 : start);
  const bool is_directed = text.find("edgedefault=\"directed\"") != text.npos;
  if (text.find(is_directed ? " directed=\"false\"" : " directed=\"true\"") != text.npos) {
    throw InputError("{} has ties whose direction differs from its edgedefault: give all one kind",
                     path);
  }
}

}  // namespace

NetworkInput read_with_igraph(const std::string& path, GraphFormat format,
                              const NetworkRequest& request) {
  constexpr std::array<std::string_view, 3> titles{"GraphML", "GML", "Pajek"};
  const std::string_view title = titles.at(static_cast<std::size_t>(format));
  if (!request.edge_columns.empty()) {
    throw InputError("--edge-columns does not apply, since {} is a {} file: remove it", path,
                     title);
  }
  std::string text = table::read_text(path, request.format.encoding);
  if (format == GraphFormat::pajek) prepare_pajek(text, path);
  if (format == GraphFormat::graphml) prepare_graphml(text, path);
  text += '\n';
  const std::unique_ptr<FILE, int (*)(FILE*)> stream(fmemopen(text.data(), text.size(), "r"),
                                                     fclose);
  if (!stream) throw std::bad_alloc();

  const network::IgraphLock lock;
  const IgraphAttributes attributes;
  const network::Igraph graph([&](igraph_t* target) {
    try {
      network::check_igraph(
          format == GraphFormat::graphml ? igraph_read_graph_graphml(target, stream.get(), 0)
          : format == GraphFormat::gml   ? igraph_read_graph_gml(target, stream.get())
                                         : igraph_read_graph_pajek(target, stream.get()));
    } catch (const InputError& error) {
      throw InputError("{} is not valid {}: {}", path, title, trim(error.what()));
    }
    return IGRAPH_SUCCESS;
  });
  NetworkInput input{network::list_ties(graph), fmt::format("a {} file", title)};
  if (request.directed && !input.ties.directed) {
    throw InputError("--directed does not apply, since {} declares its ties undirected: remove it",
                     path);
  }
  input.ties.names = node_names(graph.get(), input.ties.nodes);
  read_tie_weights(graph.get(), path, request, input);
  if (arcs_are_influence(graph.get())) {
    for (auto& [from, to] : input.ties.ties) std::swap(from, to);
    input.layout += ", whose arcs are influences, so that each target senses its source";
  }
  return input;
}

}  // namespace crowdspin::inputs
