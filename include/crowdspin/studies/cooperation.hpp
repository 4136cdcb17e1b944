#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "crowdspin/cooperation/batches.hpp"
#include "crowdspin/cooperation/ensemble.hpp"
#include "crowdspin/cooperation/turmoil.hpp"
#include "crowdspin/network/communities.hpp"
#include "crowdspin/studies/study.hpp"

namespace crowdspin::studies {

// The data and settings that the studies of the cooperation model share.

/// The members of a group: who senses whom, and what sets them apart.
struct Population {
  explicit Population(network::Network fixed);
  /// Each batch of replicas draws its own network. `seed` is that of the study.
  Population(const network::Generator& family, std::size_t seed);

  std::shared_ptr<const network::Network> network;  ///< The first batch's.
  std::optional<network::Generator> generator;
  cooperation::Traits traits;
  std::optional<std::vector<network::Node>> defectors;  ///< If they are known by name.
  network::Communities communities;
  std::optional<cooperation::ObservedTurmoil> turmoil;  ///< What they went through, for `trace`.
};

enum class Method : std::uint8_t { metropolis, exact, splitting };

struct ModelSettings : cooperation::Model {
  cooperation::Placement::Rule placement = cooperation::Placement::Rule::random;

  /// `searches` offers `--placement best`.
  void declare(settings::Set& set, bool searches = false);
};

struct DefectorSettings {
  std::optional<std::size_t> count = {};
  std::optional<double> share = {};

  void declare(settings::Set& set);
  static void refuse_idle(const settings::Given& given);
};

struct RunSettings {
  std::optional<std::size_t> steps = {};
  std::optional<std::size_t> replicas = {};
  std::optional<std::size_t> batches = {};

  /// `default_replicas` says in words what is used without `--replicas`.
  void declare(settings::Set& set, std::string_view default_replicas);

  [[nodiscard]] std::uint64_t steps_for(std::size_t nodes) const;
  [[nodiscard]] cooperation::Batches batches_for(std::size_t temperatures,
                                                 std::size_t default_replicas,
                                                 bool own_groups) const;
};

std::string placement_name(cooperation::Placement::Rule rule);
/// "placed at random".
std::string_view describe_placement(cooperation::Placement::Rule rule);

/// For `--per-node`.
settings::Choices<std::optional<bool>> auto_yes_no();

void declare_values(settings::Set& set, cooperation::Values& values);

}  // namespace crowdspin::studies
