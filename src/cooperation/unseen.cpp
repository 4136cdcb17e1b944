#include "cooperation/unseen.hpp"

#include <algorithm>
#include <cmath>

namespace crowdspin::cooperation {

Estimates estimate_halves(const Batches& batches, const Halves<Matrix<double>>& means,
                          const std::vector<double>& least_change, std::span<const Rarity> rarities,
                          const Statistics& statistics) {
  const auto beyond = means.measured.flat().subspan(batches.count() * means.measured.columns());
  Matrix<double> unseen(3 + means.measured.rows() - batches.count(), means.measured.columns());
  std::ranges::copy_backward(beyond, unseen.flat().end());
  std::ranges::copy(least_change, unseen.row(0).begin());
  const double weight = 1 / static_cast<double>(batches.count());
  for (std::size_t batch = 0; batch < batches.count(); ++batch) {
    for (std::size_t q = 0; q < unseen.columns(); ++q) {
      const Rarity rarity = rarities.empty() ? Rarity() : rarities[q % rarities.size()];
      const double measured = means.measured(batch, q);
      unseen(0, q) += weight * measured;
      unseen(1, q) +=
          weight * (measured + rarity.collapse * (means.collapsed(batch, q) - measured));
      unseen(2, q) += weight * (measured + rarity.burst * (means.burst(batch, q) - measured));
    }
  }
  return jackknife(batches, means.measured, unseen, statistics);
}

}  // namespace crowdspin::cooperation
