#include "studies/transfer/rotated.hpp"

#include <algorithm>

#include "crowdspin/core/collect.hpp"

namespace crowdspin::studies {

RotatedSources::RotatedSources(const TransferStudy& study, std::vector<std::size_t> lags)
    : study_(study),
      lags_(std::move(lags)),
      rotations_(study.rotations(signal::circle_for(study.samples(), study.schedule.step))),
      batch_(study.settings.method.is_regression() ? 5000 : 200),
      group_(study.settings.method.is_regression() ? 32 : 1),
      offsets_at_once_(study.settings.method.is_regression() ? rotations_.circle : 256) {}

Stage RotatedSources::stage(std::string name, std::size_t kept) const {
  const std::size_t surrogates = study_.settings.surrogates;
  const double batch = std::min(batch_, surrogates);
  const double sources = std::min(group_, study_.channels() - 1);
  const double reachable =
      std::min<double>(rotations_.circle, 1.0 * rotations_.circle / rotations_.step * lags_.size());
  const double offsets = reachable * -std::expm1(-batch * lags_.size() / reachable);
  const double scans =
      study_.settings.method.is_regression() ? (1 + 0.15 * sources) * study_.fit_seconds() : 0;
  return {.name = std::move(name),
          .tasks = (surrogates + batch_ - 1) / batch_ * study_.channels() * groups(),
          .task_seconds = scans + sources * offsets * study_.estimate_seconds(),
          .task_bytes = study_.fit_bytes() + 4 * sources * offsets,
          .row_bytes = sizeof(float) * batch * std::min<double>(kept, sources),
          .extendable = true,
          // A batch that was not full cannot be added to.
          .depends_on = pack(surrogates % batch_ == 0 ? 0 : surrogates)};
}

RotatedSources::Block RotatedSources::block(std::size_t task) const {
  const std::size_t first = task / groups() / study_.channels() * batch_;
  Block block{task / groups() % study_.channels(),
              {},
              first,
              std::min(batch_, study_.settings.surrogates - first)};
  for (std::size_t k = task % groups() * group_;
       k + 1 < study_.channels() && block.sources.size() < group_; ++k) {
    block.sources.push_back(k < block.target ? k : k + 1);
  }
  return block;
}

std::vector<std::size_t> RotatedSources::delays(const Block& block,
                                                const RandomKey& source_key) const {
  std::vector<std::size_t> drawn(block.surrogates);
  for (std::size_t s = 0; s < drawn.size(); ++s) {
    drawn[s] = rotations_.draw(source_key.child(block.first_surrogate + s));
  }
  return drawn;
}

std::vector<std::size_t> RotatedSources::offsets(const std::vector<std::size_t>& delays) const {
  std::vector<char> is_needed(2 * rotations_.circle);
  for (const std::size_t delay : delays) {
    for (const std::size_t lag : lags_) is_needed[delay + lag] = 1;
  }
  std::vector<std::size_t> needed;
  for (std::size_t offset = 0; offset < rotations_.circle; ++offset) {
    if ((is_needed[offset] | is_needed[offset + rotations_.circle]) != 0) needed.push_back(offset);
  }
  return needed;
}

void RotatedSources::run(Task& task, const RandomKey& key, const Estimate& estimate,
                         const Visit& visit) const {
  const Block work = block(task.index());
  auto& estimates =
      task.state([&] { return std::vector<std::vector<float>>(work.sources.size()); });
  std::vector<std::vector<std::size_t>> drawn;
  std::vector<std::vector<std::size_t>> needed;
  for (std::size_t k = 0; k < work.sources.size(); ++k) {
    const std::span all =
        needed.emplace_back(offsets(drawn.emplace_back(delays(work, key.child(work.sources[k])))));
    for (std::vector<float>& done = estimates[k]; done.size() < all.size();) {
      const std::span rest = all.subspan(done.size());
      append(done, estimate(work.sources[k], rest.first(std::min(rest.size(), offsets_at_once_))));
      task.pause_point((k + 1.0 * done.size() / all.size()) / work.sources.size());
    }
  }
  std::vector<float> by_offset(2 * rotations_.circle);
  std::vector<double> by_lag(lags_.size());
  for (std::size_t k = 0; k < work.sources.size(); ++k) {
    for (std::size_t j = 0; j < needed[k].size(); ++j) {
      by_offset[needed[k][j]] = by_offset[needed[k][j] + rotations_.circle] = estimates[k][j];
    }
    for (std::size_t s = 0; s < work.surrogates; ++s) {
      std::ranges::transform(lags_, by_lag.begin(),
                             [&](std::size_t lag) { return by_offset[drawn[k][s] + lag]; });
      visit(work.sources[k], s, by_lag);
    }
  }
}

std::vector<MaximumNull> RotatedSources::largest(const std::vector<Matrix<float>>& rows,
                                                 std::size_t kept) const {
  Matrix<float> all(study_.settings.surrogates, kept, -INFINITY);
  for (std::size_t task = 0; task < rows.size(); ++task) {
    const std::size_t first = block(task).first_surrogate;
    for (std::size_t s = 0; s < rows[task].rows(); ++s) {
      for (const float value : rows[task].row(s)) keep_if_large(all.row(first + s), value);
    }
  }
  std::vector<MaximumNull> nulls(kept);
  for (std::size_t k = 0; k < kept; ++k) {
    std::ranges::copy(all.column(k), std::back_inserter(nulls[k].largest_scores));
    nulls[k].allow_for_undrawn(rotations_.undrawn_share());
  }
  return nulls;
}

void keep_if_large(std::span<float> largest, float value) {
  for (float& kept : largest) {
    if (value > kept) std::swap(value, kept);
  }
}

}  // namespace crowdspin::studies
