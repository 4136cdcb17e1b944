#include "maxent/state_blocks.hpp"

#include "crowdspin/core/parallel.hpp"

namespace crowdspin::maxent {
namespace {

/// constant + sum_i fields[i] s_i for every state of these spins.
std::span<double> tabulate_linear(std::span<const double> fields, double constant, double* table) {
  table[0] = constant;
  std::size_t size = 1;
  for (const double field : fields) {
    for (std::size_t state = 0; state < size; ++state) {
      table[size + state] = table[state] + field;
      table[state] -= field;
    }
    size *= 2;
  }
  return {table, size};
}

}  // namespace

StateBlocks::StateBlocks(const Model& model)
    : model_(model), low_spins_(std::min(model.spins, max_block_spins)) {
  low_couplings_[0] = low_couplings_[1] = 0;
  for (std::size_t spin = 1; spin < low_spins_; ++spin) {
    const std::span couplings(&model.parameters[pair_index(model.spins, 0, spin)], spin);
    const std::span up = tabulate_linear(couplings, 0, &low_couplings_[std::size_t{1} << spin]);
    for (std::size_t state = 0; state < up.size(); ++state) {
      const double field = up[state];
      up[state] = low_couplings_[state] + field;
      low_couplings_[state] -= field;
    }
  }
}

StateBlocks::Margins StateBlocks::margins(std::size_t block) const {
  // Holding a spin adds its couplings to the fields of all spins below it.
  std::array<double, max_exact_spins> fields{};
  std::ranges::copy(model_.fields(), fields.begin());
  double constant = 0;
  for (std::size_t spin = model_.spins; spin-- > low_spins_;) {
    const double sign = ((block >> (spin - low_spins_)) & 1U) != 0 ? 1 : -1;
    const double* couplings = &model_.parameters[pair_index(model_.spins, 0, spin)];
    constant += sign * fields[spin];
    for (std::size_t i = 0; i < spin; ++i) fields[i] += sign * couplings[i];
  }
  const std::size_t column_spins = std::min(low_spins_, max_block_spins / 2);
  const std::span low = std::span(fields).first(low_spins_);
  Margins result;
  result.row_count =
      tabulate_linear(low.subspan(column_spins), constant, result.row_table.data()).size();
  result.column_count =
      tabulate_linear(low.first(column_spins), 0, result.column_table.data()).size();
  return result;
}

double StateBlocks::fill(std::size_t block, Block& exponents) const {
  Margins terms = margins(block);
  const double top = add_outer(low_couplings_, terms.rows(), terms.columns(), exponents);
  if (!model_.has_potential()) return top;
  const std::span potential = model_.potential().subspan(std::popcount(block));
  for (std::size_t state = 0; state < block_size(); ++state)
    exponents[state] += potential[std::popcount(state)];
  return std::ranges::max(std::span(exponents).first(block_size()));
}

void StateBlocks::visit(const Visitor& visitor, std::size_t first, std::size_t count) const {
  const std::size_t run = blocks() / chunks();
  parallel_for(count, [&](std::size_t index) {
    const std::size_t chunk = first + index;
    Block exponents;
    for (std::size_t block = chunk * run; block < (chunk + 1) * run; ++block) {
      fill(block, exponents);
      visitor(chunk, block * block_size(), std::span(exponents.data(), block_size()));
    }
  });
}

double StateBlocks::ground_energy() const {
  std::vector<double> tops(blocks());
  const std::size_t run = blocks() / chunks();
  parallel_for(chunks(), [&](std::size_t chunk) {
    Block exponents;
    for (std::size_t block = chunk * run; block < (chunk + 1) * run; ++block) {
      tops[block] = fill(block, exponents);
    }
  });
  return -std::ranges::max(tops);
}

StateWeights::StateWeights(const StateBlocks& states) : states_(states) {
  if (states.blocks() == 1) return;  // No other block would share the exponentials.
  // A block's heaviest state lies below the scale by at most the range of the shared couplings.
  const std::span couplings = states.low_couplings();
  const auto [least, most] = std::ranges::minmax(couplings);
  factored_ = most - least < -lowest_exponent - 50;
  if (!factored_) return;
  std::ranges::copy(couplings, low_weights_.begin());
  low_scale_ = exponentiate({low_weights_.data(), couplings.size()});
}

double StateWeights::fill(std::size_t block, Block& weights) const {
  if (!factored_) {
    states_.fill(block, weights);
    return exponentiate({weights.data(), states_.block_size()});
  }
  StateBlocks::Margins terms = states_.margins(block);
  const double scale = low_scale_ + exponentiate(terms.rows()) + exponentiate(terms.columns());
  multiply_outer(low_weights_, terms.rows(), terms.columns(), weights);
  return scale;
}

}  // namespace crowdspin::maxent
