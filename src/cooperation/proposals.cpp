#include "cooperation/proposals.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "cooperation/links.hpp"

namespace crowdspin::cooperation {
namespace {

/// The best targets change with the temperature (Lynn and Lee 2016): neighbours when it is cold,
/// and scattered hubs when it is hot. These are shares of the ceiling.
constexpr std::array proposal_heats{0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 1.0, 1.5};

/// Each node cooperates with a chance p_i = 1 / (1 + exp(-gain_i / T)), where the gain is that
/// among the others' mean behaviour. Its influence is the derivative of the sum of all p by its
/// own, a_j = 1 + sum of a_i dp_i/dp_j.
class NetworkMeanField {
 public:
  NetworkMeanField(const Aim& aim, double temperature)
      : aim_(aim),
        temperature_(temperature),
        chance_(aim.group.network().nodes(), aim.commits() ? 0 : 1),
        fixed_(chance_.size()) {
    for (network::Node node = 0; node < chance_.size(); ++node) {
      if (is_held(aim.group.network(), aim.group.traits(), node)) fix(node, false);
    }
    for (const network::Node node : aim.spared()) fix(node, !aim.commits());
  }

  void fix(network::Node node, bool cooperates) {
    fixed_[node] = true;
    chance_[node] = cooperates ? 1 : 0;
  }

  /// Lets the chances settle, and gives by how much placing each node would move their sum.
  std::vector<double> effects() {
    constexpr int iterations = 10;
    const Traits& traits = aim_.group.traits();
    const Values values = aim_.group.model().values;
    const double jump = 2 * values.offset();
    std::vector<double> slope(chance_.size());
    std::vector<double> passed(chance_.size());
    for (int iteration = 0; iteration < iterations; ++iteration) {
      for (network::Node node = 0; node < chance_.size(); ++node) {
        passed[node] = trait_or(traits.bias, node, values.bias()) + jump * (chance_[node] - 0.5);
      }
      const std::vector<double> field = coupled(passed, false);
      for (network::Node node = 0; node < chance_.size(); ++node) {
        if (fixed_[node]) continue;
        const double coldness = jump / (temperature_ * trait_or(traits.turmoil, node, 1));
        chance_[node] =
            1 / (1 + std::exp(-coldness * (field[node] + trait_or(traits.norm, node, 0))));
        slope[node] = coldness * jump * chance_[node] * (1 - chance_[node]);
      }
    }
    std::vector<double> influence(chance_.size(), 1);
    for (int iteration = 0; iteration < iterations; ++iteration) {
      std::ranges::transform(influence, slope, passed.begin(), std::multiplies());
      influence = coupled(passed, true);
      for (double& each_one : influence) each_one += 1;
    }
    for (network::Node node = 0; node < chance_.size(); ++node) {
      influence[node] *= aim_.commits() ? 1 - chance_[node] : chance_[node];
    }
    return influence;
  }

 private:
  [[nodiscard]] std::vector<double> coupled(const std::vector<double>& values,
                                            bool backwards) const {
    Fields fields = fields_of(aim_.group.network(), values);
    if (aim_.group.model().scale == EnergyScale::local) {
      return std::move(backwards ? fields.sensing : fields.sensed);
    }
    std::ranges::transform(fields.sensed, fields.sensing, fields.sensed.begin(), std::plus());
    return std::move(fields.sensed);
  }

  const Aim& aim_;
  double temperature_;
  std::vector<double> chance_;
  std::vector<bool> fixed_;
};

/// Those who can be placed, and are not in `taken`.
NodeSet open_nodes(const Aim& aim, const NodeSet& taken = {}) {
  std::vector<bool> closed(aim.group.network().nodes());
  for (const network::Node node : aim.spared()) closed[node] = true;
  for (const network::Node node : taken) closed[node] = true;
  NodeSet open;
  for (network::Node node = 0; node < closed.size(); ++node) {
    if (!closed[node]) open.push_back(node);
  }
  return open;
}

}  // namespace

std::vector<NodeSet> all_sets(const Aim& aim, std::size_t size, std::size_t most) {
  const NodeSet open = open_nodes(aim);
  std::vector<char> chosen(open.size());
  std::fill_n(chosen.begin(), size, 1);
  double count = 1;
  for (std::size_t k = 0; k < size; ++k) {
    count *= static_cast<double>(open.size() - k) / static_cast<double>(k + 1);
  }
  std::vector<NodeSet> sets;
  for (bool more = count <= static_cast<double>(most); more;
       more = std::ranges::prev_permutation(chosen).found) {
    NodeSet& set = sets.emplace_back();
    for (std::size_t k = 0; k < open.size(); ++k) {
      if (chosen[k] != 0) set.push_back(open[k]);
    }
  }
  return sets;
}

NodeSet propose_set(const Aim& aim, NodeSet base, std::size_t size, std::size_t index,
                    const RandomKey& key) {
  Random random(key);
  const bool from_nothing = index < proposal_heats.size();
  const std::size_t replaced = from_nothing ? size : 1 + random.below(size / 4 + 2);
  random.shuffle(base);
  base.resize(std::min(base.size(), size - std::min(replaced, size)));

  const double heat = proposal_heats[index % proposal_heats.size()];
  NetworkMeanField field(aim, heat * aim.group.model().burst_ceiling(0));
  for (const network::Node node : base) field.fix(node, aim.commits());
  NodeSet open = open_nodes(aim, base);
  // The mean field is only a guide, so its preferences are blurred.
  const double blur = from_nothing ? 0 : 0.4 * random.uniform();
  const std::size_t at_once = 1 + size / 64;
  while (base.size() < size) {
    std::vector<double> effects = field.effects();
    for (double& effect : effects) effect *= std::exp(blur * random.normal());
    std::ranges::stable_sort(open, {}, [&](network::Node node) { return effects[node]; });
    for (std::size_t added = 0; added < at_once && base.size() < size; ++added) {
      base.push_back(open.back());
      field.fix(open.back(), aim.commits());
      open.pop_back();
    }
  }
  std::ranges::sort(base);
  return base;
}

}  // namespace crowdspin::cooperation
