#include <cmath>

#include "crowdspin/information/transfer.hpp"
#include "information/pasts.hpp"

namespace crowdspin::information {
namespace {

double sum_of_n_log_n(const std::vector<double>& counts) {
  double sum = 0;
  for (const double count : counts) sum += count > 0 ? count * std::log(count) : 0;
  return sum;
}

}  // namespace

std::size_t markov_order(const Symbols& symbols, std::size_t longest,
                         std::span<const std::size_t> boundaries) {
  using Codes = Pasts<std::uint32_t>;
  if (symbols.classes < 2) return 1;
  // Each longer past is compared with the best so far on its own samples, and two may fail in a
  // row.
  std::size_t best = 1;
  Codes best_pasts(symbols, 1, boundaries);
  for (std::size_t order = 2; order <= std::min(longest, best + 3); ++order) {
    Codes pasts(symbols, order, boundaries);
    const auto misfit = [&](const Codes& given) {
      std::vector<double> alone(given.count);
      std::vector<double> joint(given.count * symbols.classes);
      double terms = 0;
      for_each_segment(boundaries, symbols.values.size(), [&](std::size_t first, std::size_t end) {
        for (std::size_t t = first + 1; t < end; ++t) {
          if (pasts.codes[t - 1] == Codes::absent || symbols.values[t] == no_symbol) continue;
          ++alone[given.codes[t - 1]];
          ++joint[given.codes[t - 1] * symbols.classes + symbols.values[t]];
          ++terms;
        }
      });
      const double freedom = given.count * (symbols.classes - 1.0);
      return sum_of_n_log_n(alone) - sum_of_n_log_n(joint) + freedom * std::log(terms + 2) / 2;
    };
    if (misfit(pasts) >= misfit(best_pasts)) continue;
    best = order;
    best_pasts = std::move(pasts);
  }
  return best;
}

}  // namespace crowdspin::information
