#pragma once

#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "crowdspin/cooperation/clique.hpp"
#include "crowdspin/cooperation/group.hpp"
#include "crowdspin/network/generator.hpp"

namespace crowdspin::cooperation {

/// Who the unconditional defectors are, or else the committed cooperators.
struct Placement {
  enum class Rule : std::uint8_t {
    random,
    degree,  ///< Those whom the most others sense; equals are taken in random order.
    listed,
    attention,  ///< Those with the largest sum of w_ij over all i, likewise.
    best        ///< No rule, but a call for `find_best_set`, whose answer is listed.
  };

  Rule rule = Rule::random;
  std::size_t count = 0;
  std::vector<network::Node> listed = {};
  bool commits = false;                       ///< Those who are placed always cooperate,
  std::vector<network::Node> defectors = {};  ///< and then these defect.
};

/// With one key, the defectors of a smaller count are among those of a larger.
std::vector<network::Node> place_defectors(const network::Network& network,
                                           const Placement& placement, const RandomKey& key,
                                           const std::vector<network::Node>& spared = {});

/// The groups that replicas run on. Each batch draws its own network and defectors where these are
/// random; otherwise all share one group.
class Ensemble {
 public:
  /// `first` is batch 0's network: `generator->draw(network_key(key, 0))` if there is a generator.
  Ensemble(std::shared_ptr<const network::Network> first,
           const std::optional<network::Generator>& generator, Traits traits, const Model& model,
           const RandomKey& key);

  static RandomKey network_key(const RandomKey& key, std::size_t batch);

  /// Until this is called there are no defectors.
  void place(Placement placement);
  /// The same groups with other random numbers.
  [[nodiscard]] Ensemble afresh(std::string_view purpose) const;

  [[nodiscard]] const network::Network& network() const { return *first_; }
  [[nodiscard]] const Traits& traits() const { return traits_; }
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Placement& placement() const { return placement_; }
  [[nodiscard]] bool redraws_network() const { return generator_.has_value(); }
  /// Whether batches run on groups that behave differently.
  [[nodiscard]] bool varies() const { return !shared_ && !as_clique(); }

  /// The same group in exactly solvable form, if it is a clique without traits.
  [[nodiscard]] std::optional<Clique> as_clique() const;

  /// Each node's chance to be drawn as a defector; 0 if they are not drawn at random.
  [[nodiscard]] double defector_chance() const;
  /// Whether this many batches may never draw a hub as a defector, though that would matter.
  [[nodiscard]] bool may_miss_hub(std::size_t batches) const;

  /// With `hub_defects`, one of the defectors is the node that most others sense.
  [[nodiscard]] std::shared_ptr<const Group> group(std::size_t batch,
                                                   bool hub_defects = false) const;
  [[nodiscard]] RandomKey run_key(std::size_t batch) const;

  /// Rough costs of `group` and of a run on it.
  [[nodiscard]] double batch_bytes() const;
  [[nodiscard]] double batch_seconds(std::uint64_t steps) const;

 private:
  struct SharedGroup;

  std::shared_ptr<const network::Network> first_;
  std::optional<network::Generator> generator_;
  Traits traits_;
  Model model_;
  RandomKey key_;
  Placement placement_;
  std::shared_ptr<SharedGroup> shared_;
};

}  // namespace crowdspin::cooperation
