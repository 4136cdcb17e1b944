#include "maxent/pattern_sums.hpp"

#include <algorithm>
#include <array>

#include "crowdspin/core/parallel.hpp"

namespace crowdspin::maxent {
namespace {

constexpr auto signs_of_byte = [] {
  std::array<std::array<double, 8>, 256> table{};
  for (std::size_t byte = 0; byte < 256; ++byte) {
    for (std::size_t bit = 0; bit < 8; ++bit) table[byte][bit] = ((byte >> bit) & 1U) != 0 ? 1 : -1;
  }
  return table;
}();

void expand_signs(State state, std::size_t spins, std::span<double> signs) {
  for (std::size_t i = 0; i < signs.size(); i += 8) {
    std::ranges::copy(signs_of_byte[(state[i / 64] >> (i % 64)) & 255U], &signs[i]);
  }
  std::ranges::fill(signs.subspan(spins), 0);
}

struct RowSums {
  double value = 0;
  Matrix<double> rows;  ///< Row j sums the patterns in which spin j is up; the last sums all.
};

RowSums sum_range(const Patterns& patterns, std::size_t first, std::size_t end,
                  const PatternTerm& term) {
  const std::size_t spins = patterns.spins();
  const std::size_t width = padded_row(spins);
  RowSums sums{.rows = Matrix<double>(spins + 1, width)};
  Matrix<double> rows(64, width);
  std::vector<double> signs(width);
  std::vector<std::uint64_t> members(spins + 1);
  for (; first < end; first += 64) {
    std::ranges::fill(members, 0);
    for (std::size_t p = 0; p < std::min<std::size_t>(64, end - first); ++p) {
      const State state = patterns.state(first + p);
      expand_signs(state, spins, signs);
      sums.value += term(first + p, signs.data(), &rows(p, 0));
      for_each_up(state, [&](std::size_t spin) { members[spin] |= std::uint64_t{1} << p; });
      members[spins] |= std::uint64_t{1} << p;
    }
    for (std::size_t j = 0; j <= spins; ++j) {
      if (members[j] == 0) continue;
      sum_rows(&sums.rows(j, 0), &rows(0, 0), width, State(&members[j], 1), &sums.rows(j, 0));
    }
  }
  return sums;
}

}  // namespace

LocalFields::LocalFields(const Model& model)
    : doubled_(model.spins, padded_row(model.spins)), all_down_(padded_row(model.spins)) {
  for (std::size_t i = 0; i < model.spins; ++i) {
    all_down_[i] += model.parameters[i];
    all_down_energy_ += model.parameters[i];
    for (std::size_t j = 0; j < i; ++j) {
      const double coupling = model.coupling(i, j);
      doubled_(i, j) = doubled_(j, i) = 2 * coupling;
      all_down_[i] -= coupling;
      all_down_[j] -= coupling;
      all_down_energy_ -= coupling;
    }
  }
}

void LocalFields::flipped(std::size_t spin, double sign, double* fields) const {
  const std::span<const double> change = doubled_.row(spin);
  for (std::size_t i = 0; i < change.size(); ++i) fields[i] += sign * change[i];
}

double LocalFields::energy(State state, const double* fields) const {
  double energy = all_down_energy_;
  for_each_up(state, [&](std::size_t spin) { energy -= all_down_[spin] + fields[spin]; });
  return energy;
}

PatternSums sum_over_patterns(const Patterns& patterns, double pair_factor,
                              const PatternTerm& term) {
  const std::size_t chunks = std::clamp<std::size_t>(patterns.size() / 2048, 1, 32);
  std::vector<RowSums> parts(chunks);
  parallel_for(chunks, [&](std::size_t chunk) {
    parts[chunk] = sum_range(patterns, patterns.size() * chunk / chunks,
                             patterns.size() * (chunk + 1) / chunks, term);
  });
  Matrix<double>& rows = parts[0].rows;
  for (std::size_t chunk = 1; chunk < chunks; ++chunk) {
    parts[0].value += parts[chunk].value;
    std::ranges::transform(rows.flat(), parts[chunk].rows.flat(), rows.flat().begin(), std::plus());
  }

  const std::size_t spins = patterns.spins();
  PatternSums result{parts[0].value, std::vector<double>(parameter_count(spins))};
  for (std::size_t i = 0; i < spins; ++i) {
    result.sums[i] = rows(spins, i);
    for (std::size_t j = 0; j < i; ++j) {
      result.sums[pair_index(spins, i, j)] =
          pair_factor * (2 * (rows(i, j) + rows(j, i)) - rows(spins, i) - rows(spins, j));
    }
  }
  return result;
}

}  // namespace crowdspin::maxent
