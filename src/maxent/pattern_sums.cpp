#include "maxent/pattern_sums.hpp"

#include <algorithm>
#include <array>

#include "crowdspin/core/team.hpp"
#include "maxent/method.hpp"

namespace crowdspin::maxent {
namespace {

constexpr auto signs_of_byte = [] {
  std::array<std::array<double, 8>, 256> table{};
  for (std::size_t byte = 0; byte < 256; ++byte) {
    for (std::size_t bit = 0; bit < 8; ++bit) table[byte][bit] = ((byte >> bit) & 1U) != 0 ? 1 : -1;
  }
  return table;
}();

/// What a pattern with `up` spins up adds to the derivatives by the potential.
void add_to_potential(std::span<double> sums, std::size_t up, double of_up_spins,
                      double of_down_spins, double pull) {
  if (up > 0) sums[up - 1] -= of_up_spins / 2;
  sums[up] += (of_up_spins - of_down_spins) / 2 + pull;
  if (up + 1 < sums.size()) sums[up + 1] += of_down_spins / 2;
}

/// Chunks take blocks of 64 patterns in turn, so that dense and sparse ones are shared evenly.
PatternSums sum_chunk(const Patterns& patterns, std::size_t chunk, std::size_t chunks,
                      double pair_factor, const PatternTerm& term, bool for_potential) {
  const std::size_t spins = patterns.spins();
  PatternSums result{{},
                     std::vector<double>(parameter_count(spins) + (for_potential ? spins + 1 : 0))};
  const std::span by_up_count = std::span(result.sums).subspan(parameter_count(spins));
  Rows sums(spins + 1, spins);  // Row j sums the patterns in which spin j is up; the last sums all.
  Rows rows(64, spins);
  Rows signs(1, spins);
  std::vector<double> pull_if_up(spins);
  std::vector<std::uint64_t> members(spins + 1);
  const std::size_t end = patterns.size();
  for (std::size_t first = 64 * chunk; first < end; first += 64 * chunks) {
    std::ranges::fill(members, 0);
    for (std::size_t p = 0; p < std::min<std::size_t>(64, end - first); ++p) {
      const State state = patterns.state(first + p);
      double* row = rows.row(p);
      expand_signs(state, spins, signs.row(0));
      const auto [value, pull] = term(first + p, signs.row(0), row);
      result.total.value += value;
      result.total.pull += pull;
      double of_up_spins = 0;
      for_each_up(state, [&, pull = pull](std::size_t spin) {
        members[spin] |= std::uint64_t{1} << p;
        pull_if_up[spin] += pull;
        of_up_spins += row[spin];
      });
      members[spins] |= std::uint64_t{1} << p;
      if (pull == 0 && !for_potential) continue;
      // A pair gets half of the pull from each of its spins.
      const double balance = shift_by_sign(signs.row(0), pull / 2, -pull / 2, row, rows.width());
      if (!for_potential) continue;
      add_to_potential(by_up_count, count_up(state), of_up_spins, of_up_spins - balance, pull);
    }
    for (std::size_t j = 0; j <= spins; ++j) {
      if (members[j] != 0) sum_rows(sums.row(j), rows, State(&members[j], 1), sums.row(j));
    }
  }

  const double* all = sums.row(spins);
  for (std::size_t i = 0, pair = spins; i < spins; ++i) {
    result.sums[i] = all[i] + pull_if_up[i] - result.total.pull / 2;
    for (std::size_t j = 0; j < i; ++j, ++pair) {
      result.sums[pair] = pair_factor * (2 * (sums.row(i)[j] + sums.row(j)[i]) - all[i] - all[j]);
    }
  }
  return result;
}

}  // namespace

void expand_signs(State state, std::size_t spins, double* signs) {
  for (std::size_t i = 0; i < spins; i += 8) {
    std::ranges::copy(signs_of_byte[(state[i / 64] >> (i % 64)) & 255U], signs + i);
  }
  std::fill(signs + spins, signs + padded_row(spins), 0);
}

LocalFields::LocalFields(const Model& model)
    : doubled_(model.spins, model.spins),
      all_down_(doubled_.width()),
      own_(doubled_.width()),
      potential_(model.potential().begin(), model.potential().end()) {
  for (std::size_t i = 0; i < model.spins; ++i) {
    all_down_[i] = own_[i] = model.parameters[i];
    for (std::size_t j = 0; j < i; ++j) {
      const double coupling = model.coupling(i, j);
      doubled_.row(i)[j] = doubled_.row(j)[i] = 2 * coupling;
      all_down_[i] -= coupling;
      all_down_[j] -= coupling;
    }
  }
}

std::array<double, 2> LocalFields::potential_rises(State state) const {
  if (potential_.empty()) return {};
  const std::size_t up = count_up(state);
  return {up + 1 < potential_.size() ? potential_[up] - potential_[up + 1] : 0,
          up > 0 ? potential_[up] - potential_[up - 1] : 0};
}

void LocalFields::add_potential(State state, const double* signs, double* fields) const {
  if (potential_.empty()) return;
  const auto [of_down, of_up] = potential_rises(state);
  shift_by_sign(signs, of_up / 2, -of_down / 2, fields, width());
}

// The logistic loss has the derivatives tanh f_i - s_i.
void LocalFields::conditional_means(State state, const double* signs, double* means) const {
  compute(state, means);
  add_potential(state, signs, means);
  logistic_loss(signs, means, width(), 1);
  for (std::size_t i = 0; i < width(); ++i) means[i] += signs[i];
}

void LocalFields::flipped(std::size_t spin, double sign, double* fields) const {
  const double* change = doubled_.row(spin);
  for (std::size_t i = 0; i < width(); ++i) fields[i] += sign * change[i];
}

PatternSums sum_over_patterns(const Patterns& patterns, double pair_factor, const PatternTerm& term,
                              bool for_potential) {
  const std::size_t chunks = std::bit_floor(
      std::clamp<std::size_t>(patterns.size() / (512 + 16 * patterns.spins()), 1, 32));
  std::vector<PatternSums> parts = share_out(chunks, [&](std::size_t chunk) {
    return sum_chunk(patterns, chunk, chunks, pair_factor, term, for_potential);
  });
  PatternSums result = std::move(parts[0]);
  for (const PatternSums& part : std::span(parts).subspan(1)) {
    result.total.value += part.total.value;
    result.total.pull += part.total.pull;
    add_scaled(result.sums, 1, part.sums);
  }
  return result;
}

}  // namespace crowdspin::maxent
