#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "crowdspin/maxent/model.hpp"

// All 2^N states, a block at a time. A block runs through the low spins while the others are held,
// and fits the first-level cache, so nothing of size 2^N is ever stored.

namespace crowdspin::maxent {

inline constexpr std::size_t max_block_spins = 12;

struct alignas(64) Block : std::array<double, std::size_t{1} << max_block_spins> {};

class StateBlocks {
 public:
  /// The model must outlive this.
  explicit StateBlocks(const Model& model);

  [[nodiscard]] std::size_t low_spins() const { return low_spins_; }
  [[nodiscard]] std::size_t block_size() const { return std::size_t{1} << low_spins_; }
  [[nodiscard]] std::size_t blocks() const { return std::size_t{1} << (model_.spins - low_spins_); }
  /// Threads share this many equal runs of blocks, a power of two that depends on N alone.
  [[nodiscard]] std::size_t chunks() const {
    return std::clamp<std::size_t>(blocks() / 16, 1, 256);
  }

  /// Writes -E of each state in the block, and returns the largest.
  double fill(std::size_t block, Block& exponents) const;

  /// The terms of -E that differ among blocks: one for each row and one for each column.
  struct Margins {
    using Table = std::array<double, std::size_t{1} << (max_block_spins / 2)>;
    alignas(64) Table row_table;
    alignas(64) Table column_table;
    std::size_t row_count;
    std::size_t column_count;

    std::span<double> rows() { return {row_table.data(), row_count}; }
    std::span<double> columns() { return {column_table.data(), column_count}; }
  };
  [[nodiscard]] Margins margins(std::size_t block) const;
  /// The terms among the low spins, which all blocks share.
  [[nodiscard]] std::span<const double> low_couplings() const {
    return {low_couplings_.data(), block_size()};
  }

  using Visitor =
      std::function<void(std::size_t chunk, std::uint64_t first_state, std::span<double>)>;
  /// Visits -E of each block. Chunks run in parallel, and their blocks in order.
  void visit(const Visitor& visitor) const { visit(visitor, 0, chunks()); }
  /// The same for `count` chunks from `first` on.
  void visit(const Visitor& visitor, std::size_t first, std::size_t count) const;

  [[nodiscard]] double ground_energy() const;

 private:
  const Model& model_;
  std::size_t low_spins_;
  Block low_couplings_;
};

/// The states' Boltzmann weights. Each is a product of three exponentials, of the shared couplings
/// and of its row and column, so that no state needs one of its own.
class StateWeights {
 public:
  /// The blocks must outlive this, and be those of a pairwise model.
  explicit StateWeights(const StateBlocks& states);

  /// Writes exp(-E - scale) of each state in the block, and returns the scale.
  double fill(std::size_t block, Block& weights) const;

 private:
  const StateBlocks& states_;
  bool factored_ = false;  ///< Only where that pays, and the factors fit the range of a double.
  double low_scale_ = 0;
  Block low_weights_;
};

/// out[r][c] = table[r][c] + columns[c] + rows[r], returning the largest. Sizes are powers of two.
double add_outer(const Block& table, std::span<const double> rows, std::span<const double> columns,
                 Block& out);

/// out[r][c] = table[r][c] * columns[c] * rows[r]
void multiply_outer(const Block& table, std::span<const double> rows,
                    std::span<const double> columns, Block& out);

/// Lower exponents are raised to this, which keeps slow subnormal numbers out.
inline constexpr double lowest_exponent = -200;

/// Turns each x into exp(x - largest), and returns the largest. The size is a power of two.
double exponentiate(std::span<double> values);

/// Turns weights w into sum_s w_s prod_{i in mask} s_i for every mask of at most `order` low spins:
/// a Walsh-Hadamard transform.
void transform_weights(Block& values, std::size_t size, std::size_t order);

}  // namespace crowdspin::maxent
