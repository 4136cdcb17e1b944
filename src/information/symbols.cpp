#include "crowdspin/information/symbols.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>

#include "crowdspin/core/series.hpp"

namespace crowdspin::information {
namespace {

/// The distinct values in order, and how many values lie before each, and before the end.
struct Tally {
  std::vector<double> value;
  std::vector<double> before{0};
};

Tally tally_of(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::erase_if(sorted, [](double value) { return is_missing(value); });
  hwy::Sorter()(sorted.data(), sorted.size(), hwy::SortAscending());
  Tally tally;
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    if (i + 1 < sorted.size() && sorted[i + 1] == sorted[i]) continue;
    tally.value.push_back(sorted[i]);
    tally.before.push_back(static_cast<double>(i + 1));
  }
  return tally;
}

/// Fisher's (1958) dynamic programme. The least sum of squares within classes is the largest sum
/// of (class sum)^2 / (class size). The best start of the last class never falls as its end rises,
/// so each further class costs n log n.
class NaturalBreaks {
 public:
  explicit NaturalBreaks(const Tally& tally) : before_(tally.before), sums_(before_.size()) {
    const std::size_t size = tally.value.size();
    const double centre = tally.value[size / 2];
    const double range = tally.value.back() - tally.value.front();
    for (std::size_t i = 0; i < size; ++i) {
      sums_[i + 1] = sums_[i] + (before_[i + 1] - before_[i]) * ((tally.value[i] - centre) / range);
    }
  }

  /// One past the last distinct value of each class.
  std::vector<std::size_t> ends(std::size_t classes) {
    const std::size_t size = sums_.size() - 1;
    best_.assign(size + 1, 0);
    for (std::size_t end = 1; end <= size; ++end) best_[end] = score(0, end);
    for (std::size_t used = 2; used <= classes; ++used) {
      previous_ = best_;
      starts_.emplace_back(size + 1);
      solve(used == classes ? size : used, size, used - 1, size - 1);
    }
    std::vector<std::size_t> result(classes, size);
    for (std::size_t k = classes - 1; k > 0; --k) result[k - 1] = starts_[k - 1][result[k]];
    return result;
  }

 private:
  [[nodiscard]] double score(std::size_t start, std::size_t end) const {
    const double sum = sums_[end] - sums_[start];
    return sum * sum / (before_[end] - before_[start]);
  }

  void solve(std::size_t first_end, std::size_t last_end, std::size_t first_start,
             std::size_t last_start) {
    if (first_end > last_end) return;
    const std::size_t end = (first_end + last_end) / 2;
    std::size_t best_start = first_start;
    double best = -1;
    for (std::size_t start = first_start; start <= std::min(last_start, end - 1); ++start) {
      const double total = previous_[start] + score(start, end);
      best_start = total > best ? start : best_start;
      best = std::max(best, total);
    }
    best_[end] = best;
    starts_.back()[end] = best_start;
    solve(first_end, end - 1, first_start, best_start);
    solve(end + 1, last_end, best_start, last_start);
  }

  std::span<const double> before_;
  std::vector<double> sums_;
  std::vector<double> best_;
  std::vector<double> previous_;
  std::vector<std::vector<std::uint32_t>> starts_;
};

/// Each class takes as nearly as it can an equal share of what is left, so that one frequent
/// value does not use up several classes.
std::vector<std::size_t> quantile_ends(const Tally& tally, std::size_t classes) {
  const std::vector<double>& before = tally.before;
  std::vector<std::size_t> ends;
  for (std::size_t start = 0, left = classes; left > 0; start = ends.back(), --left) {
    const double wanted =
        before[start] + (before.back() - before[start]) / static_cast<double>(left);
    std::size_t end = std::ranges::lower_bound(before, wanted) - before.begin();
    if (wanted - before[end - 1] < before[end] - wanted) --end;
    ends.push_back(std::clamp(end, start + 1, before.size() - left));
  }
  return ends;
}

std::vector<std::size_t> equal_width_ends(const Tally& tally, std::size_t classes) {
  const double range = tally.value.back() - tally.value.front();
  std::vector<std::size_t> ends;
  for (std::size_t k = 1; k < classes; ++k) {
    const double edge =
        tally.value.front() + range * static_cast<double>(k) / static_cast<double>(classes);
    const std::size_t end = std::ranges::lower_bound(tally.value, edge) - tally.value.begin();
    if (end > (ends.empty() ? 0 : ends.back()) && end < tally.value.size()) ends.push_back(end);
  }
  ends.push_back(tally.value.size());
  return ends;
}

}  // namespace

std::vector<double> class_limits(std::span<const double> values, std::size_t classes,
                                 Binning binning) {
  const Tally tally = tally_of(values);
  if (tally.value.size() <= classes) return tally.value;
  const std::vector<std::size_t> ends =
      binning == Binning::natural_breaks ? NaturalBreaks(tally).ends(classes)
      : binning == Binning::quantile     ? quantile_ends(tally, classes)
                                         : equal_width_ends(tally, classes);
  std::vector<double> limits(ends.size());
  std::ranges::transform(ends, limits.begin(), [&](auto end) { return tally.value[end - 1]; });
  return limits;
}

Symbols apply_limits(std::span<const double> values, std::span<const double> limits) {
  Symbols symbols{std::vector<std::uint8_t>(values.size()), limits.size()};
  const std::span inner = limits.first(std::max<std::size_t>(limits.size(), 1) - 1);
  std::ranges::transform(values, symbols.values.begin(), [inner](double value) {
    unsigned symbol = 0;
    for (const double limit : inner) symbol += static_cast<unsigned>(value > limit);
    return is_missing(value) ? no_symbol : symbol;
  });
  return symbols;
}

}  // namespace crowdspin::information
