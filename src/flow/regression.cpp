#include "flow/regression.hpp"

#include <algorithm>
#include <cmath>

#include "flow/prepare.hpp"
#include "flow/residual_ranks.hpp"
#include "flow/spread.hpp"

namespace crowdspin::flow {
namespace {

constexpr double rows_for_a_column = 10;

}  // namespace

Regression::Regression(const Record& record, std::size_t target, std::vector<Variable> conditions)
    : record_(&record),
      target_(target),
      conditions_(std::move(conditions)),
      used_(record.complete(target, conditions_)),
      rows_(inner_product(used_, used_)),
      weights_(used_) {
  const auto solve_with_weights = [&] {
    solve();
    if (record.method.prepares && reweigh()) solve();
    take_rank_responses();
  };
  add_linear_terms();
  solve_with_weights();
  // What the first curves explain, no longer hides the smaller ones.
  for (int pass = 0; pass < 2 && add_nonlinear_terms(); ++pass) solve_with_weights();
}

Regression Regression::without(std::span<const Variable> dropped) const {
  const auto is_dropped = [&](Variable v) { return std::ranges::count(dropped, v) > 0; };
  Regression part = *this;
  std::erase_if(part.conditions_, is_dropped);
  part.terms_.clear();
  std::vector<std::size_t> kept;
  for (std::size_t k = 0; k < space_.size(); ++k) {
    if (k < terms_.size()) {
      const auto& [first, second] = terms_[k];
      const bool goes = is_dropped(first.variable) || (second && is_dropped(second->variable));
      if (goes && first.shape < first_recent_mean) continue;
      part.terms_.push_back(terms_[k]);
    }
    kept.push_back(k);
  }
  part.space_ = space_.subset(kept);
  part.take_residual();
  part.take_rank_responses();
  return part;
}

Regression Regression::with_level_of(std::size_t source) const {
  Regression wider = *this;
  for (std::size_t shape = first_recent_mean; shape < shape_count; ++shape) {
    wider.terms_.push_back({{{source, 1}, shape}});
  }
  wider.solve();
  wider.take_rank_responses();
  return wider;
}

int Regression::room() const {
  return static_cast<int>(std::floor(rows_ / rows_for_a_column - terms_.size() - 1));
}

Signal Regression::shaped(Variable variable, std::size_t shape) const {
  const Signal& values = (*record_)[variable.channel].shapes[shape];
  return values.empty() ? record_->zeros() : record_->delayed(values, variable.lag);
}

Signal Regression::weighted(const Term& term) const {
  Signal column = shaped(term.first.variable, term.first.shape);
  multiply(column, weights_);
  if (term.second) multiply(column, shaped(term.second->variable, term.second->shape));
  return column;
}

void Regression::add_linear_terms() {
  std::vector<bool> seen(record_->with_covariates());
  for (const Variable variable : conditions_) {
    terms_.push_back({{variable, value}});
    if (seen[variable.channel]) continue;
    seen[variable.channel] = true;
    // With its trend beside it a channel is whole again, should the target depend on that too.
    const bool is_source = record_->is_source(variable.channel, target_);
    for (std::size_t shape = trend; shape < (is_source ? first_recent_mean : shape_count);
         ++shape) {
      if (!(*record_)[variable.channel].shapes[shape].empty())
        terms_.push_back({{variable, shape}});
    }
  }
}

std::vector<Regression::Block> Regression::nonlinear_blocks() const {
  constexpr std::size_t most_hubs = 9;
  const auto has = [&](Factor f) {
    return !(*record_)[f.variable.channel].shapes[f.shape].empty();
  };
  std::vector<Block> blocks;
  // Products are tried among the target's first two lags and each other channel's first.
  std::vector<Variable> hubs;
  for (const Variable variable : conditions_) {
    Block& curve = blocks.emplace_back();
    for (std::size_t shape = first_curve; shape < trend; ++shape) {
      if (has({variable, shape})) curve.push_back({{variable, shape}});
    }
    const auto earlier = std::ranges::count(hubs, variable.channel, &Variable::channel);
    if (hubs.size() == most_hubs || earlier > (variable.channel == target_ ? 1 : 0)) continue;
    constexpr std::size_t even = first_curve;
    constexpr std::size_t odd = first_curve + 1;
    constexpr std::pair<std::size_t, std::size_t> shapes[]{
        {value, value}, {rank, rank}, {rank, even}, {even, rank},
        {even, even},   {rank, odd},  {odd, rank}};
    for (const Variable hub : hubs) {
      Block& products = blocks.emplace_back();
      for (const auto& [a, b] : shapes) {
        if (has({hub, a}) && has({variable, b}))
          products.push_back({{hub, a}, Factor{variable, b}});
      }
    }
    hubs.push_back(variable);
  }
  std::erase_if(blocks, [&](const Block& block) {
    return block.empty() || std::ranges::count(terms_, block.front()) > 0;
  });
  return blocks;
}

bool Regression::add_nonlinear_terms() {
  if (record_->method.is_linear()) return false;
  std::vector<double> variances;
  for (const Signal& response : responses_) {
    variances.push_back(inner_product(response, response) / rows_);
  }
  std::vector<std::pair<double, Block>> wanted;
  for (Block& block : nonlinear_blocks()) {
    std::vector<double> chi_squared(responses_.size());
    for (const Term& term : block) {
      const Signal column = weighted(term);
      Columns others = columns_of(responses_);
      others.push_back(column.data());
      const Matrix<double> sums = inner_products(others, {column.data()}, column.size());
      for (std::size_t r = 0; r < responses_.size(); ++r) {
        chi_squared[r] += sums(r, 0) * sums(r, 0) / (variances[r] * sums.flat().back() + 1e-30);
      }
    }
    const double excess =
        (std::ranges::max(chi_squared) - block.size()) / std::sqrt(2 * block.size());
    if (excess > 4) wanted.emplace_back(excess, std::move(block));
  }
  std::ranges::stable_sort(wanted, std::greater(), [](const auto& each) { return each.first; });
  // They may take half of the room, and leave the rest for more conditions.
  const std::size_t before = terms_.size();
  for (const auto& [excess, block] : wanted) {
    if (2 * rows_for_a_column * (terms_.size() + block.size()) > rows_) break;
    terms_.insert(terms_.end(), block.begin(), block.end());
  }
  return terms_.size() > before;
}

void Regression::solve() {
  std::vector<Signal> columns;
  columns.reserve(terms_.size() + 2);
  for (const Term& term : terms_) columns.push_back(weighted(term));
  columns.push_back(weights_);
  if (weights_ != used_) columns.push_back(used_);
  space_ = LeastSquares(std::move(columns));
  take_residual();
}

void Regression::take_residual() {
  responses_ = {space_.residual(weighted({{{target_, 0}, value}}))};
}

bool Regression::reweigh() {
  Signal plain = responses_[residual];
  for (std::size_t t = 0; t < plain.size(); ++t) plain[t] /= weights_[t] + (1 - used_[t]);
  Signal weights = residual_weights(plain, used_, (*record_)[target_].quantum, record_->schedule);
  return std::exchange(weights_, std::move(weights)) != weights_;
}

Signal Regression::residual_ranks() const {
  const Channel& channel = (*record_)[target_];
  Signal dithered = responses_[residual];
  Signal predicted = record_->zeros();
  for (std::size_t t = 0; t < dithered.size() && channel.varies(); ++t) {
    predicted[t] = channel.whole[t] - dithered[t] / (weights_[t] + (1 - used_[t]));
    dithered[t] += weights_[t] * channel.dither[t];
  }
  return ranks_among_like(dithered, predicted, used_);
}

void Regression::take_rank_responses() {
  if (record_->method.is_linear()) return;
  const Signal ranks = residual_ranks();
  responses_.resize(skew + 1, record_->zeros());
  for (std::size_t t = 0; t < ranks.size(); ++t) {
    for (const int degree : {place, size, skew}) {
      responses_[degree][t] = used_[t] * rank_polynomial(degree, ranks[t]);
    }
  }
  space_.project_out(std::span(responses_).subspan(place));
}

Residual residual_of(const Record& record, std::size_t target, std::vector<Variable> conditions) {
  const Regression regression(record, target, std::move(conditions));
  Residual residual{regression.responses().front(), regression.residual_ranks()};
  for (std::size_t t = 0; t < residual.ranks.size(); ++t) {
    if (regression.used()[t] == 0) residual.ranks[t] = NAN;
  }
  return residual;
}

}  // namespace crowdspin::flow
