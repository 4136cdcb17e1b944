#include "maxent/exact_moments.hpp"

#include <bit>
#include <cfloat>
#include <cmath>
#include <mutex>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/team.hpp"
#include "maxent/method.hpp"
#include "maxent/state_blocks.hpp"

namespace crowdspin::maxent {
namespace {

constexpr auto binomial = [] {
  std::array<std::array<std::size_t, max_order + 1>, max_exact_spins + 1> table{};
  for (std::size_t n = 0; n <= max_exact_spins; ++n) {
    table[n][0] = 1;
    for (std::size_t k = 1; n > 0 && k <= max_order; ++k) {
      table[n][k] = table[n - 1][k] + table[n - 1][k - 1];
    }
  }
  return table;
}();

constexpr auto up_spins_of = [] {
  std::array<double, std::size_t{1} << max_block_spins> table{};
  for (std::size_t state = 0; state < table.size(); ++state) table[state] = std::popcount(state);
  return table;
}();

std::size_t products_below(std::size_t spins, std::size_t order) {
  std::size_t count = 0;
  for (std::size_t k = 0; k < order; ++k) count += binomial[spins][k];
  return count;
}

/// A table that depends on the number of spins alone, made when it is first needed.
class TablesBySize {
 public:
  template <class Make>
  std::span<const std::uint16_t> get(std::size_t spins, const Make& make) {
    std::call_once(made_.at(spins), [&] { tables_[spins] = make(); });
    return tables_[spins];
  }

 private:
  std::array<std::once_flag, max_exact_spins + 1> made_;
  std::array<std::vector<std::uint16_t>, max_exact_spins + 1> tables_;
};

std::span<const std::uint16_t> masks_of_moments(std::size_t spins) {
  static TablesBySize tables;
  return tables.get(spins, [&] {
    std::vector<std::uint16_t> masks(products_below(spins, max_order + 1));
    for (std::uint32_t mask = 0; mask < (1U << spins); ++mask) {
      if (std::popcount(mask) <= int{max_order}) masks[moment_index(spins, mask)] = mask;
    }
    return masks;
  });
}

/// Moments of the lowest spins with the others held, as sums of exp(-E - top).
struct PartialSums {
  std::size_t spins = 0;
  double top = 0;
  std::vector<double> sums;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(spins, top, sums);
  }
};

/// Frees one more spin. Products without it add the two halves, and those with it subtract them.
PartialSums join_halves(const PartialSums& down, const PartialSums& up) {
  PartialSums both{down.spins + 1, std::max(down.top, up.top),
                   std::vector<double>(products_below(down.spins + 1, max_order + 1))};
  const double down_scale = std::exp(down.top - both.top);
  const double up_scale = std::exp(up.top - both.top);
  double* out = both.sums.data();
  const auto append = [&](std::size_t order, double signed_down_scale) {
    const std::size_t first = products_below(down.spins, order);
    const std::size_t count = binomial[down.spins][order];
    for (std::size_t i = 0; i < count; ++i) {
      out[i] = up_scale * up.sums[first + i] + signed_down_scale * down.sums[first + i];
    }
    out += count;
  };
  for (std::size_t order = 0; order <= max_order; ++order) {
    append(order, down_scale);
    if (order > 0) append(order - 1, -down_scale);
  }
  return both;
}

template <class Leaf>
PartialSums join_range(std::size_t first, std::size_t count, const Leaf& leaf) {
  if (count == 1) return leaf(first);
  const PartialSums down = join_range(first, count / 2, leaf);
  return join_halves(down, join_range(first + count / 2, count / 2, leaf));
}

/// Of a pairwise model, in all states or in those with `only_up` spins up.
ExactMoments pairwise_moments(const Model& model, std::optional<int> only_up) {
  const StateBlocks states(model);
  const StateWeights weights(states);
  const std::span masks = masks_of_moments(states.low_spins());
  const std::size_t run = states.blocks() / states.chunks();
  std::vector<PartialSums> parts = share_out(states.chunks(), [&](std::size_t chunk) {
    Block values;
    return join_range(chunk * run, run, [&](std::size_t block) {
      PartialSums part{states.low_spins(), -DBL_MAX, std::vector<double>(masks.size())};
      const int low_up = only_up ? *only_up - std::popcount(block) : 0;
      if (low_up < 0 || low_up > static_cast<int>(states.low_spins())) return part;
      part.top = weights.fill(block, values);
      for (std::size_t state = 0; only_up && state < states.block_size(); ++state) {
        values[state] = up_spins_of[state] == low_up ? values[state] : 0;
      }
      transform_weights(values, states.block_size(), max_order);
      for (std::size_t i = 0; i < masks.size(); ++i) part.sums[i] = values[masks[i]];
      return part;
    });
  });
  PartialSums all =
      join_range(0, parts.size(), [&](std::size_t chunk) { return std::move(parts[chunk]); });
  const double partition = all.sums[0];
  for (double& sum : all.sums) sum *= 1 / partition;
  return {all.top + std::log(partition), std::move(all.sums)};
}

}  // namespace

// Among the states with one number of up spins, the potential changes nothing.
ExactMoments exact_moments(const Model& model) {
  if (!model.has_potential()) return pairwise_moments(model, std::nullopt);
  Model pairwise = model;
  pairwise.parameters.resize(parameter_count(model.spins));
  const std::vector<ExactMoments> parts = share_out(model.spins + 1, [&](std::size_t up) {
    return pairwise_moments(pairwise, static_cast<int>(up));
  });
  std::vector<double> shares = each(parts, &ExactMoments::log_partition);
  add_scaled(shares, 1, model.potential());
  const double top = std::ranges::max(shares);
  double sum = 0;
  for (double& share : shares) sum += share = std::exp(share - top);
  ExactMoments all{top + std::log(sum), std::vector<double>(parts[0].values.size()),
                   Matrix<double>(parts.size(), 1 + parameter_count(model.spins))};
  for (std::size_t up = 0; up < parts.size(); ++up) {
    add_scaled(all.values, shares[up] / sum, parts[up].values);
    add_scaled(all.by_up_count.row(up), shares[up] / sum, parts[up].values);
  }
  return all;
}

std::vector<double> ExactMoments::of_parameters(std::size_t spins) const {
  std::vector<double> moments(values.begin() + 1, values.begin() + 1 + parameter_count(spins));
  append(moments, by_up_count.column(0));
  return moments;
}

std::size_t moment_index(std::size_t spins, std::uint32_t mask) {
  std::size_t index = products_below(spins, std::popcount(mask));
  for (std::size_t k = 1; mask != 0; mask &= mask - 1)
    index += binomial[std::countr_zero(mask)][k++];
  return index;
}

std::span<const std::uint16_t> product_indices(std::size_t spins) {
  static TablesBySize tables;
  return tables.get(spins, [&] {
    std::vector<std::uint32_t> masks(parameter_count(spins));
    for (std::size_t i = 0; i < spins; ++i) {
      masks[i] = 1U << i;
      for (std::size_t j = 0; j < i; ++j) masks[pair_index(spins, i, j)] = masks[i] | masks[j];
    }
    std::vector<std::uint16_t> indices;
    for (std::size_t a = 0; a < masks.size(); ++a) {
      for (std::size_t b = 0; b <= a; ++b) {
        indices.push_back(moment_index(spins, masks[a] ^ masks[b]));
      }
    }
    return indices;
  });
}

}  // namespace crowdspin::maxent
