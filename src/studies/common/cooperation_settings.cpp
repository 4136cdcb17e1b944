#include "crowdspin/studies/cooperation.hpp"

#include "crowdspin/cooperation/sweeps.hpp"
#include "crowdspin/core/error.hpp"

namespace crowdspin::studies {

void declare_values(settings::Set& set, cooperation::Values& values) {
  set.add("cooperate-value", values.cooperate, "C, the behaviour S of a member who cooperates")
      .shown_as("C")
      .within(1e-3, 1e3);
  set.add("defect-value", values.defect, "D, where a member who defects has S = -D")
      .shown_as("D")
      .within(1e-3, 1e3);
}

void ModelSettings::declare(settings::Set& set, bool searches) {
  using cooperation::EnergyScale;
  using Rule = cooperation::Placement::Rule;
  set.section("Model");
  declare_values(set, values);
  set.add("energy", scale, {{"local", EnergyScale::local}, {"total", EnergyScale::total}},
          "A flip weighs those whom a member senses, or also those who sense it");
  settings::Choices<Rule> rules;
  for (const Rule rule : {Rule::random, Rule::degree, Rule::attention, Rule::best}) {
    if (searches || rule != Rule::best) rules.emplace_back(placement_name(rule), rule);
  }
  set.add(
      "placement", placement, rules,
      std::string("Who defects: members drawn afresh for each batch, those whom the most others "
                  "sense, or those who get the most attention, which counts weights") +
          (searches ? "; best searches for the smallest set" : ""));
}

std::string placement_name(cooperation::Placement::Rule rule) {
  constexpr std::array names{"random", "degree", "listed", "attention", "best"};
  return names[static_cast<std::size_t>(rule)];
}

std::string_view describe_placement(cooperation::Placement::Rule rule) {
  constexpr std::array phrases{"placed at random", "placed by degree", "as named",
                               "placed by the attention that they get", "in the best set found"};
  return phrases[static_cast<std::size_t>(rule)];
}

settings::Choices<std::optional<bool>> auto_yes_no() {
  return {{"auto", std::nullopt}, {"yes", true}, {"no", false}};
}

void DefectorSettings::declare(settings::Set& set) {
  set.section("Unconditional defectors");
  set.add("defectors", count, "How many there are; none by default");
  set.add("defector-share", share, "Their share of all nodes, rounded to a whole number of them")
      .shown_as("P")
      .within(0, 1);
}

void DefectorSettings::refuse_idle(const settings::Given& given) {
  given.at_most_one({"defectors", "defector-share", "defector-nodes"});
  if (!given.has("defectors") && !given.has("defector-share")) {
    given.refuse({"placement"}, "without --defectors or --defector-share");
  }
}

void RunSettings::declare(settings::Set& set, std::string_view default_replicas) {
  set.add("steps", steps, "Attempted flips in a run; by default 2,000 for each node")
      .within(1, 1e15);
  set.add("replicas", replicas,
          fmt::format("Runs at each temperature; by default {}", default_replicas))
      .within(1, 1e8);
  set.add("batches", batches,
          "Split the replicas into at least this many independent batches, each with its own "
          "random network and defectors")
      .at_least(1);
}

std::uint64_t RunSettings::steps_for(std::size_t nodes) const {
  return steps.value_or(cooperation::default_steps(nodes));
}

cooperation::Batches RunSettings::batches_for(std::size_t temperatures,
                                              std::size_t default_replicas, bool own_groups) const {
  const std::size_t fewest = batches.value_or(0);
  const std::size_t count = replicas.value_or(std::max(default_replicas, fewest));
  if (fewest > count) {
    throw InputError("--batches {} needs at least as many --replicas.", fewest);
  }
  return {count, temperatures, fewest, own_groups};
}

}  // namespace crowdspin::studies
