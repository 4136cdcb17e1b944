#include "studies/common/ensemble.hpp"

#include <algorithm>
#include <cmath>

#include "crowdspin/core/memory.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::studies {
namespace {

using cooperation::Ensemble;
using cooperation::Placement;
using network::Network;

constexpr std::string_view ensemble_purpose = "cooperation";

void check_population(const Population& population) {
  const std::size_t nodes = population.network->nodes();
  const auto& [bias, norm, turmoil, committed] = population.traits;
  const auto& [of_node, names] = population.communities;
  const auto fits = [&](const auto& column) { return column.empty() || column.size() == nodes; };
  const auto all_below = [](const auto& numbers, std::size_t end) {
    return numbers.empty() || std::ranges::max(numbers) < end;
  };
  if (nodes == 0 || !fits(bias) || !fits(norm) || !fits(turmoil) || !fits(of_node) ||
      !all_below(of_node, names.size()) || !all_below(committed, nodes) ||
      (population.defectors && !all_below(*population.defectors, nodes))) {
    throw InputError("A population's traits, communities and defectors must fit its nodes.");
  }
  for (const network::Node node : committed) {
    if (population.defectors && std::ranges::count(*population.defectors, node) > 0) {
      throw InputError("--committed-nodes: {} is a defector too. Give it one role.",
                       quote(population.network->name(node)));
    }
  }
}

void describe_network(Job& job, const Ensemble& ensemble, bool from_file) {
  const Network& network = ensemble.network();
  const auto [self_ties, zero_weights, repeats] = network.cleaning();
  const std::size_t isolated = network.isolated_nodes();
  job.say("Network: {} and {}, {} and {}; {}.{}", count_of(network.nodes(), "node"),
          count_of(network.ties(), "tie"), network.directed() ? "directed" : "undirected",
          network.weighted() ? "weighted" : "unweighted", count_of(isolated, "isolated node"),
          ensemble.redraws_network() ? " Each batch draws its own; this is the first." : "");
  if (from_file) {
    job.say(
        "Dropped {} and merged {}.{}", count_of(self_ties, "self-tie"), count_of(repeats, "repeat"),
        zero_weights > 0 ? fmt::format(" Dropped {} of weight 0.", count_of(zero_weights, "tie"))
                         : "");
  }
  if (const std::size_t committed = ensemble.traits().committed.size(); committed > 0) {
    job.say("Committed cooperators: {}. Cooperation counts only the others.",
            with_commas(committed));
    job.put("/network/committed", committed);
  }
  const auto held = cooperation::held_nodes(network, ensemble.traits());
  if (held.count > 0) {
    job.say("Held at defection, because they sense nobody: {}, with {:.0f}% of all attention.",
            count_of(held.count, "node"), 100 * held.attention);
  }
  job.put("/network/nodes", network.nodes());
  job.put("/network/ties", network.ties());
  job.put("/network/directed", static_cast<int>(network.directed()));
  job.put("/network/weighted", static_cast<int>(network.weighted()));
  job.put("/network/redrawn", static_cast<int>(ensemble.redraws_network()));
  job.put("/network/self_ties", self_ties);
  job.put("/network/repeats", repeats);
  job.put("/network/isolated_nodes", isolated);
  job.put("/network/held_nodes", held.count);
  job.put("/network/held_attention", held.attention);
}

Placement choose_defectors(const Job& job, const Population& population, Placement::Rule rule,
                           const DefectorSettings& defectors) {
  if (const auto& named = population.defectors) {
    job.given().refuse({"defectors", "defector-share"},
                       "when the node table has a defector column");
    return {Placement::Rule::listed, named->size(), *named};
  }
  const Network& network = *population.network;
  const double by_share = defectors.share.value_or(0) * static_cast<double>(network.nodes());
  const std::size_t count = defectors.count.value_or(std::llround(by_share));
  const std::size_t uncommitted = network.nodes() - population.traits.committed.size();
  if (count > uncommitted) {
    throw InputError(
        "--defectors {} is more than the network's {}. Give at most that many.", count,
        count_of(uncommitted, uncommitted < network.nodes() ? "uncommitted member" : "member"));
  }
  return {rule, count};
}

void describe_defectors(Job& job, const Ensemble& ensemble) {
  const Placement& placement = ensemble.placement();
  constexpr std::array<std::string_view, 4> rules{", drawn afresh for each batch",
                                                  ", those of highest degree", ", as named",
                                                  ", those who get the most attention"};
  const bool all_alike = placement.count == 0 || ensemble.as_clique();
  job.say("Unconditional defectors: {} (p = {:.3g}){}.", with_commas(placement.count),
          static_cast<double>(placement.count) / static_cast<double>(ensemble.network().nodes()),
          all_alike ? "" : rules[static_cast<std::size_t>(placement.rule)]);
  job.put("/network/defectors", placement.count);
}

}  // namespace

Population::Population(Network fixed)
    : network(std::make_shared<const Network>(std::move(fixed))) {}

Population::Population(const network::Generator& family, std::size_t seed) : generator(family) {
  require_memory(family.bytes(), "this --network", "Use fewer nodes or a lower degree.");
  network = std::make_shared<const Network>(
      family.draw(Ensemble::network_key(RandomKey(seed).child(ensemble_purpose), 0)));
  communities = network::Communities::numbered(family.blocks());
}

Catalogue network_datasets() {
  using enum tasks::Drift;
  return Catalogue().add(
      "/network",
      {{"nodes", "", "1", input,
        "Members. Of a random network, this group describes the first draw"},
       {"ties", "", "1", input, "Ties, without self-ties or repeats"},
       {"defectors", "", "1", input, "Unconditional defectors; absent where the study places them"},
       {"committed", "", "1", input, "Committed cooperators, if any were named"},
       {"directed", "", "1", input, "1 if ties have a direction"},
       {"weighted", "", "1", input, "1 if ties have weights"},
       {"redrawn", "", "1", input, "1 if each batch draws its own network"},
       {"self_ties", "", "1", input, "Self-ties that were dropped"},
       {"repeats", "", "1", input, "Repeated ties that were merged"},
       {"isolated_nodes", "", "1", input, "Nodes without ties"},
       {"held_nodes", "", "1", input, "Nodes held at defection because they sense nobody"},
       {"held_attention", "", "1", input, "Their share of all attention, the sum of w_ij"}});
}

Ensemble make_ensemble(Job& job, const Population& population, const cooperation::Model& model) {
  check_population(population);
  Ensemble ensemble(population.network, population.generator, population.traits, model,
                    job.key(ensemble_purpose));
  describe_network(job, ensemble, !population.generator);
  return ensemble;
}

Ensemble make_ensemble(Job& job, const Population& population, const ModelSettings& model,
                       const DefectorSettings& defectors) {
  Ensemble ensemble = make_ensemble(job, population, model);
  ensemble.place(choose_defectors(job, population, model.placement, defectors));
  describe_defectors(job, ensemble);
  return ensemble;
}

cooperation::Clique require_clique(const Job& job, const Ensemble& ensemble, bool takes_placement) {
  job.given().refuse({"replicas", "batches"}, "to --method exact");
  if (!takes_placement) job.given().refuse({"placement"}, "to --method exact");
  const auto clique = ensemble.as_clique();
  if (!clique) {
    throw InputError(
        "--method exact needs a clique without leaders, norms or local turmoil. Use --method "
        "metropolis.");
  }
  return *clique;
}

}  // namespace crowdspin::studies
