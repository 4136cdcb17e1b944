#include "crowdspin/information/transfer.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "crowdspin/core/parallel.hpp"
#include "information/joint_table.hpp"

namespace crowdspin::information {
namespace {

/// n log2 n, from a table for all but the largest counts.
class CountLogs {
 public:
  CountLogs() : table_(1 << 15) {
    for (std::size_t n = 1; n < table_.size(); ++n) table_[n] = direct(static_cast<double>(n));
  }
  double operator()(std::uint32_t n) const { return n < table_.size() ? table_[n] : direct(n); }

 private:
  static double direct(double n) { return n * std::log2(n); }

  std::vector<double> table_;
};

/// I(future; source | past) = sum over pasts of the mutual information of each one's own table.
double conditional_information(const JointTable& table, std::vector<std::uint32_t>& by_source) {
  static const CountLogs n_log_n;
  const std::size_t columns = table.source_pasts;
  by_source.assign(columns, 0);
  double sum = 0;
  double times = 0;
  for (const std::uint32_t* row = table.counts.data(); row < std::to_address(table.counts.end());) {
    std::uint32_t total = 0;
    double within = 0;
    for (std::size_t future = 0; future < table.futures; ++future, row += columns) {
      std::uint32_t by_future = 0;
      double cells = 0;
      for (std::size_t source = 0; source < columns; ++source) {
        by_future += row[source];
        by_source[source] += row[source];
        cells += n_log_n(row[source]);
      }
      within += cells - n_log_n(by_future);
      total += by_future;
    }
    double between = 0;
    for (std::uint32_t& count : by_source) between += n_log_n(std::exchange(count, 0));
    sum += within - (between - n_log_n(total));
    times += total;
  }
  // What rounding leaves of an exact zero must tie with the other zeros in a surrogate test.
  return sum > 1e-13 * times ? sum / times : 0;
}

template <class Counter>
std::vector<double> count_pairs(std::span<const Symbols> sources, std::span<const Symbols> targets,
                                std::span<const std::size_t> lags, const Embedding& embedding,
                                bool with_diagonal) {
  std::vector<typename Counter::Source> prepared;
  prepared.reserve(sources.size());
  for (const Symbols& source : sources) prepared.emplace_back(source, embedding);
  std::vector<double> entropies(sources.size() * targets.size() * lags.size());
  parallel_for(targets.size(), [&](std::size_t target) {
    if (targets[target].classes < 2) return;
    Counter counter(targets[target], embedding);
    std::vector<std::uint32_t> scratch;
    for (std::size_t lag = 0; lag < lags.size(); ++lag) {
      counter.set_lag(lags[lag]);
      for (std::size_t source = 0; source < sources.size(); ++source) {
        if ((source == target && !with_diagonal) || sources[source].classes < 2) continue;
        entropies[(source * targets.size() + target) * lags.size() + lag] =
            conditional_information(counter.count(prepared[source]), scratch);
      }
    }
  });
  return entropies;
}

double most_classes(std::span<const Symbols> channels) {
  std::size_t most = 1;
  for (const Symbols& channel : channels) most = std::max(most, channel.classes);
  return static_cast<double>(most);
}

std::vector<double> all_pairs(std::span<const Symbols> sources, std::span<const Symbols> targets,
                              std::span<const std::size_t> lags, const Embedding& embedding,
                              bool with_diagonal) {
  const double source_pasts = std::pow(most_classes(sources), embedding.source_history);
  const double target_pasts = std::pow(most_classes(targets), embedding.history);
  const double cells = most_classes(targets) * target_pasts * source_pasts;
  if (cells > max_table_cells) throw std::invalid_argument("the joint table is too large");
  const bool small = std::max(source_pasts, target_pasts) < no_symbol &&
                     cells <= static_cast<double>(most_cells_for_planes());
  return small ? count_pairs<PlaneCounter>(sources, targets, lags, embedding, with_diagonal)
               : count_pairs<HistogramCounter>(sources, targets, lags, embedding, with_diagonal);
}

}  // namespace

std::vector<std::size_t> default_lags(std::size_t longest) {
  std::vector<std::size_t> lags;
  for (int quarters = 0;; ++quarters) {
    const auto lag = static_cast<std::size_t>(std::lround(std::exp2(quarters / 4.0)));
    if (lag > longest) return lags;
    if (lags.empty() || lag > lags.back()) lags.push_back(lag);
  }
}

std::vector<double> transfer_entropies(std::span<const Symbols> sources,
                                       std::span<const Symbols> targets,
                                       std::span<const std::size_t> lags,
                                       const Embedding& embedding) {
  return all_pairs(sources, targets, lags, embedding, false);
}

std::vector<double> transfer_entropy(const Symbols& source, const Symbols& target,
                                     std::span<const std::size_t> lags,
                                     const Embedding& embedding) {
  return all_pairs({&source, 1}, {&target, 1}, lags, embedding, true);
}

std::vector<Symbols> shifted_sources(std::span<const Symbols> sources, std::size_t longest_lag,
                                     const RandomKey& key,
                                     std::span<const std::size_t> boundaries) {
  std::vector<Symbols> shifted(sources.begin(), sources.end());
  for (std::size_t channel = 0; channel < sources.size(); ++channel) {
    Random random(key.child(channel));
    const auto from = sources[channel].values.begin();
    for_each_segment(boundaries, sources[channel].values.size(), [&](auto first, auto end) {
      const std::size_t length = end - first;
      const std::size_t guard = std::min(2 * longest_lag + 1, length / 40);
      const std::size_t shift =
          guard == 0 ? random.below(length) : guard + random.below(length - 2 * guard + 1);
      std::rotate_copy(from + first, from + first + shift, from + end,
                       shifted[channel].values.begin() + first);
    });
  }
  return shifted;
}

}  // namespace crowdspin::information
