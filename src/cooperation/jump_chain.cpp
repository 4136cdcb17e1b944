#include "crowdspin/cooperation/jump_chain.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

namespace crowdspin::cooperation {
namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr double cut_off_rate = 1e-10 / longest_wait;

Eigen::Map<Eigen::RowVectorXd> as_row(std::span<double> values) {
  return {values.data(), static_cast<Eigen::Index>(values.size())};
}

void complete_diagonal(RowMajor& step) {
  step.diagonal().setZero();
  step.diagonal() = (1 - step.rowwise().sum().array()).max(0).matrix().eval();
}

}  // namespace

// Afterwards moves(i, k), for i < k, is the mean number of visits to k for each one to i.
void JumpChain::eliminate(std::size_t kept) {
  for (std::size_t state = size(); state-- > kept;) {
    const auto row = moves.row(state).first(state);
    // Beyond the kept states, a large chain's moves lie in a narrow band.
    std::size_t first = kept;
    std::size_t end = state;
    while (first < end && row[first] == 0) ++first;
    while (first < end && row[end - 1] == 0) --end;
    const double leaves = as_row(row).sum() + ends[state] + cut_off_rate * time[state];
    for (std::size_t from = 0; from < state; ++from) {
      if (moves(from, state) == 0) continue;
      const double entries = moves(from, state) /= leaves;
      as_row(moves.row(from).first(kept)) += entries * as_row(row.first(kept));
      as_row(moves.row(from).subspan(first, end - first)) +=
          entries * as_row(row.subspan(first, end - first));
      ends[from] += entries * ends[state];
      time[from] += entries * time[state];
    }
  }
}

JumpChain JumpChain::censored(std::size_t kept) && {
  eliminate(kept);
  JumpChain seen(kept);
  for (std::size_t state = 0; state < kept; ++state) {
    std::ranges::copy(moves.row(state).first(kept), seen.moves.row(state).begin());
    seen.ends[state] = ends[state];
    seen.time[state] = time[state];
  }
  return seen;
}

std::vector<double> JumpChain::visits(std::span<const double> start) const {
  JumpChain entered(size() + 1);  // From a new first state, which is visited once.
  std::ranges::copy(start, entered.moves.row(0).begin() + 1);
  for (std::size_t state = 0; state < size(); ++state) {
    std::ranges::copy(moves.row(state), entered.moves.row(state + 1).begin() + 1);
    entered.ends[state + 1] = ends[state];
    entered.time[state + 1] = time[state];
  }
  entered.eliminate(1);
  std::vector<double> counts(entered.size());
  counts[0] = 1;
  for (std::size_t from = 0; from < counts.size(); ++from) {
    for (std::size_t to = from + 1; to < counts.size(); ++to) {
      counts[to] += counts[from] * entered.moves(from, to);
    }
  }
  return {counts.begin() + 1, counts.end()};
}

double JumpChain::duration(std::span<const double> visits) const {
  return std::inner_product(visits.begin(), visits.end(), time.begin(), 0.0);
}

Matrix<double> JumpChain::evolve(std::span<const double> start,
                                 std::span<const double> horizons) const {
  const auto end = static_cast<Eigen::Index>(size());
  RowMajor step = RowMajor::Zero(end + 1, end + 1);
  for (Eigen::Index from = 0; from < end; ++from) {
    for (Eigen::Index to = 0; to < end; ++to) step(from, to) = moves(from, to) / time[from];
    step(from, end) = ends[from] / time[from];
  }
  Matrix<double> chances(horizons.size(), size() + 1);
  std::vector<std::uint64_t> left;
  for (std::size_t h = 0; h < horizons.size(); ++h) {
    std::ranges::copy(start, chances.row(h).begin());
    left.push_back(static_cast<std::uint64_t>(std::clamp(horizons[h] + 0.5, 0.0, 0x1p63)));
  }
  // Squaring doubles the steps, and each horizon takes the powers of its binary digits.
  for (; std::ranges::max(left) > 0; step = step * step) {
    constexpr double negligible = 1e-100;  // Products of smaller chances are slow.
    step = (step.array() < negligible).select(0, step);
    complete_diagonal(step);
    for (std::size_t h = 0; h < left.size(); left[h++] /= 2) {
      if (left[h] % 2 == 1) as_row(chances.row(h)) *= step;
    }
  }
  return chances;
}

std::vector<double> JumpChain::end_chances(std::span<const double> start, double mean,
                                           std::vector<double> horizons) const {
  const double pace = duration(visits(start)) / mean;
  for (double& horizon : horizons) horizon *= pace;
  std::vector<double> chances = evolve(start, horizons).column(size());
  for (double& chance : chances) chance = std::min(chance, 1.0);
  return chances;
}

}  // namespace crowdspin::cooperation
