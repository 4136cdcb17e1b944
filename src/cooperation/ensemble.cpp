#include "crowdspin/cooperation/ensemble.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "cooperation/links.hpp"
#include "crowdspin/cooperation/chains.hpp"
#include "crowdspin/core/collect.hpp"

namespace crowdspin::cooperation {

std::vector<network::Node> place_defectors(const network::Network& network,
                                           const Placement& placement, const RandomKey& key,
                                           const std::vector<network::Node>& spared) {
  if (placement.rule == Placement::Rule::listed || placement.count == 0) return placement.listed;
  std::vector<network::Node> order(network.nodes());
  std::iota(order.begin(), order.end(), 0);
  Random(key).shuffle(order);
  std::vector<bool> is_spared(network.nodes());
  for (const network::Node node : spared) is_spared[node] = true;
  std::erase_if(order, [&](network::Node node) { return is_spared[node]; });
  if (placement.rule == Placement::Rule::attention) {
    const auto attention = fields_of(network, std::vector(network.nodes(), 1.0)).sensing;
    // In single precision, sums that differ by their rounding alone are equal.
    std::ranges::stable_sort(order, std::greater(),
                             [&](auto node) { return static_cast<float>(attention[node]); });
  }
  if (placement.rule == Placement::Rule::degree) {
    const auto audience = network.audiences();
    std::ranges::stable_sort(order, std::greater(), [&](auto node) { return audience[node]; });
  }
  order.resize(placement.count);
  return order;
}

/// Made by the first task that needs it, so that a refusal or a dry run never pays for it.
struct Ensemble::SharedGroup {
  std::mutex mutex;
  std::shared_ptr<const Group> group;
};

Ensemble::Ensemble(std::shared_ptr<const network::Network> first,
                   const std::optional<network::Generator>& generator, Traits traits,
                   const Model& model, const RandomKey& key)
    : first_(std::move(first)),
      generator_(generator && generator->is_random() ? generator : std::nullopt),
      traits_(std::move(traits)),
      model_(model),
      key_(key) {
  place({});
}

RandomKey Ensemble::network_key(const RandomKey& key, std::size_t batch) {
  return key.child("network").child(batch);
}

RandomKey Ensemble::run_key(std::size_t batch) const { return key_.child("run").child(batch); }

void Ensemble::place(Placement placement) {
  placement_ = std::move(placement);
  const bool fixed = placement_.rule == Placement::Rule::listed || placement_.count == 0;
  shared_ = fixed && !generator_ ? std::make_shared<SharedGroup>() : nullptr;
}

Ensemble Ensemble::afresh(std::string_view purpose) const {
  Ensemble other = *this;
  other.key_ = key_.child(purpose);
  return other;
}

std::optional<Clique> Ensemble::as_clique() const {
  if (placement_.commits) return std::nullopt;
  if (!first_->is_clique() || generator_ || !traits_.empty()) return std::nullopt;
  return Clique{first_->nodes(), placement_.count, model_};
}

double Ensemble::defector_chance() const {
  if (placement_.rule != Placement::Rule::random) return 0;
  return static_cast<double>(placement_.count) / static_cast<double>(first_->nodes());
}

bool Ensemble::may_miss_hub(std::size_t batches) const {
  constexpr double enough_draws = 4;
  constexpr std::size_t hub_factor = 4;
  const double draws = defector_chance() * static_cast<double>(batches);
  return draws > 0 && draws < enough_draws &&
         std::ranges::max(first_->audiences()) * first_->nodes() > hub_factor * first_->arcs();
}

std::shared_ptr<const Group> Ensemble::group(std::size_t batch, bool hub_defects) const {
  const auto make = [&](const network::Network& network) {
    const RandomKey key = key_.child("defectors").child(batch);
    if (placement_.commits) {
      Traits traits = traits_;
      append(traits.committed, place_defectors(network, placement_, key, placement_.defectors));
      return std::make_shared<const Group>(network, placement_.defectors, traits, model_);
    }
    auto defectors = place_defectors(network, placement_, key, traits_.committed);
    if (hub_defects) {
      const network::Node hub =
          place_defectors(network, {Placement::Rule::degree, 1}, key, traits_.committed)[0];
      if (std::ranges::count(defectors, hub) == 0) defectors[0] = hub;
    }
    return std::make_shared<const Group>(network, defectors, traits_, model_);
  };
  if (generator_ && batch > 0) return make(generator_->draw(network_key(key_, batch)));
  if (!shared_) return make(*first_);
  const std::scoped_lock lock(shared_->mutex);
  if (!shared_->group) shared_->group = make(*first_);
  return shared_->group;
}

double Ensemble::batch_bytes() const {
  const double spins = 16 * static_cast<double>(first_->nodes());
  return spins + std::max(Group::bytes(*first_, model_), generator_ ? generator_->bytes() : 0);
}

double Ensemble::batch_seconds(std::uint64_t steps) const {
  const double arcs = first_->is_clique() ? 0 : static_cast<double>(first_->arcs());
  const double weight_factor = first_->weighted() || model_.scale == EnergyScale::total ? 3 : 1;
  const double others = static_cast<double>(first_->nodes() * (first_->nodes() - 1)) - arcs;
  const double links = weight_factor > 1 ? arcs * weight_factor : std::min(arcs, others);
  const double per_arc = generator_ ? 1e-7 : 1e-8;
  return arcs * per_arc +
         static_cast<double>(steps) * seconds_per_step(static_cast<double>(first_->nodes()), links);
}

}  // namespace crowdspin::cooperation
