#include "flow/regression.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/collect.hpp"
#include "flow/prepare.hpp"
#include "flow/residual_ranks.hpp"
#include "flow/spread.hpp"

namespace crowdspin::flow {
namespace {

constexpr double rows_for_a_column = 10;
constexpr std::size_t constant_columns = 2;

/// Gives each stretch of the record a mean of 0. There are half as many as the root of the samples.
void centre_stretches(Signal& values, const Signal& used) {
  const auto length = static_cast<std::size_t>(2 * std::sqrt(values.size()));
  for (std::size_t begin = 0; begin < values.size(); begin += length) {
    const std::size_t end = std::min(begin + length, values.size());
    const float centre = std::reduce(values.begin() + begin, values.begin() + end) /
                         std::max(1.0F, std::reduce(used.begin() + begin, used.begin() + end));
    for (std::size_t t = begin; t < end; ++t) values[t] -= used[t] * centre;
  }
}

}  // namespace

Regression::Regression(const Record& record, std::size_t target, std::vector<Variable> conditions)
    : record_(&record),
      target_(target),
      conditions_(std::move(conditions)),
      used_(record.complete(target, conditions_)),
      rows_(inner_product(used_, used_)),
      weights_(used_),
      space_({weights_, used_}) {
  add(linear_terms());
  reweigh();
  if (record.method.is_linear()) return;
  // What the first terms explain no longer hides the smaller ones. All may take half of the room.
  const std::size_t linear = terms_.size();
  for (const double most : {32, 32, 16}) {
    const double spare = std::max(0.0, rows_ / (2 * rows_for_a_column) - terms_.size());
    const std::vector<Term> needed = needed_among(nonlinear_terms(), std::min(most, spare));
    if (needed.empty()) break;
    const bool is_first = terms_.size() == linear;
    add(needed);
    if (is_first) reweigh();
  }
}

Regression Regression::without(std::span<const Variable> dropped) const {
  const auto is_dropped = [&](Variable v) { return std::ranges::count(dropped, v) > 0; };
  Regression part = *this;
  std::erase_if(part.conditions_, is_dropped);
  part.terms_.clear();
  std::vector<std::size_t> kept(constant_columns);
  std::iota(kept.begin(), kept.end(), 0);
  for (std::size_t k = 0; k < terms_.size(); ++k) {
    const auto& [first, second] = terms_[k];
    const bool goes = is_dropped(first.variable) || (second && is_dropped(second->variable));
    if (goes && first.shape < first_recent_mean) continue;
    part.terms_.push_back(terms_[k]);
    kept.push_back(constant_columns + k);
  }
  part.space_ = space_.subset(kept);
  part.take_residual();
  return part;
}

Regression Regression::with(std::span<const Variable> added) const {
  Regression wider = *this;
  std::vector<Term> terms;
  for (const Variable variable : added) {
    wider.conditions_.push_back(variable);
    terms.push_back({{variable, value}});
    // The target need not have these curves for a source to have them.
    for (const Term& curve : curves_of(variable)) {
      if (curve.first.shape < first_curve + 5 && static_cast<int>(2 * terms.size()) < room())
        terms.push_back(curve);
    }
  }
  wider.add(terms);
  return wider;
}

Regression Regression::with_level_of(std::size_t source) const {
  Regression wider = *this;
  std::vector<Term> terms;
  for (std::size_t shape = first_recent_mean; shape < shape_count; ++shape)
    terms.push_back({{{source, 1}, shape}});
  wider.add(terms);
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

std::vector<Regression::Term> Regression::linear_terms() const {
  std::vector<Term> terms;
  std::vector<bool> seen(record_->with_covariates());
  for (const Variable variable : conditions_) {
    terms.push_back({{variable, value}});
    if (seen[variable.channel]) continue;
    seen[variable.channel] = true;
    // With its trend beside it a channel is whole again, should the target depend on that too.
    const Shape end =
        record_->is_source(variable.channel, target_) ? first_recent_mean : shape_count;
    for (std::size_t shape = trend; shape < end; ++shape) {
      if (!(*record_)[variable.channel].shapes[shape].empty()) terms.push_back({{variable, shape}});
    }
  }
  return terms;
}

std::vector<Regression::Term> Regression::curves_of(Variable variable) const {
  std::vector<Term> curves;
  for (std::size_t shape = first_curve; shape < trend; ++shape) {
    if (!(*record_)[variable.channel].shapes[shape].empty()) curves.push_back({{variable, shape}});
  }
  return curves;
}

/// Curves of all but the last of many own lags, and products among the target's first two and each
/// other channel's first. The earliest conditions are those that matter most.
std::vector<Regression::Term> Regression::nonlinear_terms() const {
  constexpr std::size_t most_hubs = 8;
  constexpr std::size_t even = first_curve;
  constexpr std::size_t odd = first_curve + 1;
  constexpr std::pair<std::size_t, std::size_t> shapes[]{{value, value}, {rank, rank}, {rank, even},
                                                         {even, rank},   {even, even}, {rank, odd},
                                                         {odd, rank}};
  const auto has = [&](Factor f) {
    return !(*record_)[f.variable.channel].shapes[f.shape].empty();
  };
  std::vector<Term> terms;
  std::vector<Variable> hubs;
  std::vector<std::size_t> lags_before(record_->with_covariates());
  for (const Variable variable : conditions_) {
    const std::size_t earlier = lags_before[variable.channel]++;
    const bool is_own = variable.channel == target_;
    if (!is_own || earlier < 12) append(terms, curves_of(variable));
    if (hubs.size() == most_hubs || earlier > (is_own ? 1 : 0)) continue;
    for (const Variable hub : hubs) {
      for (const auto& [a, b] : shapes) {
        if (has({hub, a}) && has({variable, b})) terms.push_back({{hub, a}, Factor{variable, b}});
      }
    }
    hubs.push_back(variable);
  }
  std::erase_if(terms, [&](const Term& term) { return std::ranges::count(terms_, term) > 0; });
  return terms;
}

/// Those with which a response has a score above 3.5, the highest first.
std::vector<Regression::Term> Regression::needed_among(std::vector<Term> offered,
                                                       std::size_t most) const {
  const Columns all = columns_of(responses());
  std::vector<double> variances;
  for (const Signal& response : responses_)
    variances.push_back(inner_product(response, response) / rows_);
  std::vector<std::pair<double, Term>> scored;
  constexpr std::size_t at_once = 3;
  for (std::size_t first = 0; first < offered.size() && most > 0; first += at_once) {
    const std::span terms =
        std::span(offered).subspan(first, std::min(at_once, offered.size() - first));
    std::vector<Signal> columns;
    for (const Term& term : terms) columns.push_back(weighted(term));
    const Matrix<double> sums = inner_products(all, columns_of(columns), used_.size());
    for (std::size_t k = 0; k < terms.size(); ++k) {
      const double energy = inner_product(columns[k], columns[k]);
      double best = 0;
      for (std::size_t r = 0; r < all.size(); ++r) {
        best = std::max(best, sums(r, k) * sums(r, k) / (variances[r] * energy + 1e-30));
      }
      if (best > 3.5 * 3.5) scored.emplace_back(best, terms[k]);
    }
  }
  std::ranges::stable_sort(scored, std::greater(), [](const auto& pair) { return pair.first; });
  offered = each(scored, [](const auto& pair) { return pair.second; });
  offered.resize(std::min(most, offered.size()));
  return offered;
}

void Regression::add(const std::vector<Term>& terms) {
  space_.extend(each(terms, [this](const Term& term) { return weighted(term); }));
  append(terms_, terms);
  take_residual();
}

void Regression::take_residual() {
  responses_ = {space_.residual(weighted({{{target_, 0}, value}}))};
}

void Regression::reweigh() {
  if (!record_->method.prepares) return;
  Signal plain = scaled_residual();
  for (std::size_t t = 0; t < plain.size(); ++t) plain[t] /= weights_[t] + (1 - used_[t]);
  Signal weights = residual_weights(plain, used_, (*record_)[target_].quantum, record_->schedule);
  if (weights == weights_) return;
  weights_ = std::move(weights);
  space_ = LeastSquares({weights_, used_});
  add(std::exchange(terms_, {}));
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

const std::vector<Signal>& Regression::responses() const {
  if (record_->method.is_linear() || responses_.size() > 1) return responses_;
  const Signal ranks = residual_ranks();
  responses_.resize(skew + 1, record_->zeros());
  for (std::size_t t = 0; t < ranks.size(); ++t) {
    responses_[place][t] = used_[t] * rank_polynomial(place, ranks[t]);
    responses_[size][t] = used_[t] * rank_polynomial(size, ranks[t]);
    responses_[skew][t] = used_[t] * rank_polynomial(skew, ranks[t]);
  }
  // The weights follow a change of spread only with a delay, and would leave it to be shared.
  for (const Response response : {size, skew}) centre_stretches(responses_[response], used_);
  space_.project_out(std::span(responses_).subspan(place));
  return responses_;
}

Residual residual_of(const Record& record, std::size_t target, std::vector<Variable> conditions) {
  const Regression regression(record, target, std::move(conditions));
  Residual residual{regression.scaled_residual(), regression.residual_ranks()};
  for (std::size_t t = 0; t < residual.ranks.size(); ++t) {
    if (regression.used()[t] == 0) residual.ranks[t] = NAN;
  }
  return residual;
}

}  // namespace crowdspin::flow
