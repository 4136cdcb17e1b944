#include <fmt/ranges.h>

#include <filesystem>
#include <utility>

#include "commands/inputs.hpp"
#include "commands/table_options.hpp"
#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/inputs/node_table.hpp"

namespace crowdspin::commands {
namespace {

using network::Generator;
using studies::Population;

std::optional<Generator> find_generator(const NetworkInput& input, const LentInput& lent) {
  const std::string& name = input.network;
  if (name.empty()) {
    throw InputError("--network is needed: a file, or one of {}.",
                     fmt::join(Generator::forms(), ", "));
  }
  std::error_code ignored;
  if (lent.frames.contains(name) || lent.graphs.contains(name) ||
      std::filesystem::is_regular_file(name, ignored)) {
    return std::nullopt;
  }
  auto generator = Generator::parse(name, input.request.directed);
  if (!generator && !std::filesystem::exists(name, ignored)) {
    throw InputError("--network {}: there is no such file, and it is none of {}.", quote(name),
                     fmt::join(Generator::forms(), ", "));
  }
  return generator;
}

struct ReadNetwork {
  network::Network network;
  inputs::NetworkInput remarks;
  bool has_weights = false;  ///< In the file.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(network, remarks.layout, remarks.left_out, remarks.notes, has_weights);
  }
};

void count_repeats(network::TieList& list, const std::string& name) {
  if (!list.weights.empty()) {
    throw InputError(
        "--repeats count does not apply, since {} has weights, which are added up. "
        "Remove it, or give --weight-column none.",
        name);
  }
  list.weights.assign(list.ties.size(), 1);
}

network::Network read_fixed_network(const NetworkInput& input, const Reading& reading) {
  const std::string& name = input.network;
  const auto graph = reading.lent.graphs.find(name);
  const bool is_graph = graph != reading.lent.graphs.end();
  if (is_graph) reading.given.refuse({"edge-columns", "network-format"}, "to " + name);
  auto [network, remarks, has_weights] = reading.ranks.once([&] {
    inputs::NetworkInput read = is_graph ? inputs::read_graph(graph->second, name, input.request)
                                         : inputs::read_network(name, input.request);
    const bool weighted = !read.ties.weights.empty();
    if (input.counts_repeats) count_repeats(read.ties, name);
    network::Network cleaned(std::exchange(read.ties, {}));
    return ReadNetwork{std::move(cleaned), std::move(read), weighted};
  });
  reading.observer.say(fmt::format("Read {}: {}.", name, remarks.layout));
  for (const std::string& part : remarks.left_out) reading.observer.say("Left out: " + part + '.');
  for (const std::string& note : remarks.notes) reading.observer.note(note);
  // A list that gives each tie in both directions has exactly as many repeats as ties.
  if (!has_weights && network.cleaning().repeats > network.ties()) {
    reading.observer.say(
        input.counts_repeats
            ? "Most rows repeat a tie, and each tie weighs as much as it has rows. With --repeats "
              "merge all ties weigh the same, which can change the results much."
            : "Most rows repeat a tie, and all ties were taken to weigh the same. With --repeats "
              "count each weighs as much as it has rows, which can change the results much.");
  }
  return std::move(network);
}

void add_node_table(const NetworkInput& input, const Reading& reading,
                    const cooperation::Values& values, Population& population) {
  inputs::NodeTable table = reading.ranks.once([&] {
    return inputs::read_node_table(input.nodes, input.request.format, *population.network, values);
  });
  tasks::Observer& observer = reading.observer;
  observer.say(fmt::format("Read {}: {} for {}.", input.nodes, list_names(table.used_columns),
                           count_of(table.rows, "node")));
  if (table.merge_note) observer.note(fmt::format("{}: {}", input.nodes, *table.merge_note));
  if (!table.ignored_columns.empty()) {
    observer.note(fmt::format("{}: these columns are not used: {}.", input.nodes,
                              list_names(table.ignored_columns)));
  }
  if (table.defectors) {
    reading.given.refuse({"defector-nodes"}, "when the node table has a defector column");
  }
  population.traits = std::move(table.traits);
  population.defectors = std::move(table.defectors);
  if (!table.communities.of_node.empty()) population.communities = std::move(table.communities);
}

}  // namespace

void NetworkInput::declare(settings::Set& set) {
  using inputs::NetworkForm;
  set.section("Network");
  set.add("network", network, fmt::format("A file, or {}", fmt::join(Generator::forms(), ", ")))
      .shown_as("NETWORK")
      .names_files();
  set.add("directed", request.directed, "A tie from i to j only means that i senses j");
  set.add("edge-columns", request.edge_columns,
          "The columns of an edge list with a tie's two ends, and perhaps its weight")
      .shown_as("FROM,TO[,WEIGHT]")
      .comma_separated();
  set.add("weight-column", request.weight_column, "The column or attribute with weights, or none")
      .shown_as("COLUMN");
  set.add("repeats", counts_repeats, {{"merge", false}, {"count", true}},
          "Whether a tie that a list without weights repeats is one like any other, or weighs as "
          "much as it has rows");
  set.add("network-format", request.form,
          {{"auto", NetworkForm::detect},
           {"edges", NetworkForm::edges},
           {"matrix", NetworkForm::matrix}},
          "Whether a table is an edge list or an adjacency matrix");
  set.add("nodes", nodes,
          "A table with the column node, and any of bias, norm, turmoil, defector and community")
      .shown_as("FILE")
      .names_files();
  declare_table_options(set, request.format);
}

void NetworkInput::refuse_file_options(const settings::Given& given,
                                       std::string_view circumstance) {
  given.refuse({"edge-columns", "weight-column", "repeats", "network-format"}, circumstance);
  if (!given.has("nodes") && !given.has("turmoil")) refuse_table_options(given, circumstance);
}

Population NetworkInput::read_population(const Reading& reading, std::size_t seed,
                                         const cooperation::Values& values) {
  request.format.frames = &reading.lent.frames;
  const std::optional<Generator> generator = find_generator(*this, reading.lent);
  if (generator) refuse_file_options(reading.given, "to a generated network");
  Population population =
      generator ? Population(*generator, seed) : Population(read_fixed_network(*this, reading));
  if (!nodes.empty()) add_node_table(*this, reading, values, population);
  if (!defector_nodes.empty()) {
    population.defectors =
        inputs::find_nodes(*population.network, defector_nodes, "--defector-nodes");
  }
  if (!committed_nodes.empty()) {
    population.traits.committed =
        inputs::find_nodes(*population.network, committed_nodes, "--committed-nodes");
  }
  return population;
}

void PopulationInput::declare(settings::Set& set) {
  set.section("Unconditional defectors");
  set.add("defector-nodes", defector_nodes, "Their names. Generated nodes are called 1, 2, ...")
      .comma_separated();
  set.add("committed-nodes", committed_nodes, "The names of members who always cooperate")
      .comma_separated();
  NetworkInput::declare(set);
}

void TraceInput::declare(settings::Set& set) {
  set.section("Observed turmoil");
  set.add("turmoil", turmoil.path, "A table of turmoil over time, or a result of timeline")
      .shown_as("FILE")
      .names_files();
  set.add("turmoil-column", turmoil.column, "The table's column with the turmoil")
      .shown_as("COLUMN");
  set.add("clip", turmoil.clip, "Which clip to take, if it has several").shown_as("NAME");
  set.add("group", turmoil.group, "Which group to take, if it has several").shown_as("NAME");
  PopulationInput::declare(set);
}

Population TraceInput::read(const Reading& reading, const studies::TraceSettings& study) {
  if (turmoil.path.empty()) {
    reading.given.refuse({"turmoil-column", "clip", "group"}, "without --turmoil");
  } else if (study.method == studies::Method::splitting) {
    reading.given.refuse({"turmoil"}, "to --method splitting");
  }
  Population population = PopulationInput::read(reading, study);
  if (turmoil.path.empty()) return population;
  auto read = reading.ranks.once([&] { return inputs::read_turmoil(turmoil, request.format); });
  reading.observer.say(fmt::format("Read {}: {}.", turmoil.path, read.layout));
  population.turmoil = std::move(read.turmoil);
  return population;
}

}  // namespace crowdspin::commands
