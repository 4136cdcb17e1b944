#include "crowdspin/cooperation/waits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "crowdspin/core/collect.hpp"

namespace crowdspin::cooperation {
namespace {

/// So that an estimate is within a tenth of the wait by four standard errors.
constexpr double wanted_relative_error = 0.025;
/// About a minute of one core, after which a temperature gets no more estimates.
constexpr double most_cost = 4e8;

/// How many estimates a wait should have next. Their number at most quadruples in a round.
std::size_t estimates_wanted(const Wait& wait, std::size_t most) {
  const double excess = wait.mean.standard_error[0] / wait.mean.value[0] / wanted_relative_error;
  if (!(excess > 1)) return wait.estimates;
  const double growth = std::clamp(excess * excess, 1.5, 4.0);
  return std::min(static_cast<std::size_t>(std::min(growth * static_cast<double>(wait.estimates),
                                                    most_cost / wait.cost)),
                  most);
}

}  // namespace

tasks::Stage Waits::sampling(std::size_t estimates) const {
  const auto nodes = static_cast<double>(ensemble.network().nodes());
  const double plain = ensemble.batch_seconds(default_steps(ensemble.network().nodes()));
  return {.name = "splitting",
          .tasks = temperatures.size() * estimates,
          .task_seconds = SplittingRun::seconds(nodes, plain),
          .task_bytes = ensemble.batch_bytes() + 1e7 + 2e4 * nodes,
          .row_bytes = 24 * static_cast<double>(horizons.size())};
}

std::vector<Wait> Waits::sample(tasks::Executor& executor, std::size_t fewest,
                                std::size_t most) const {
  std::vector<std::vector<WaitTally>> tallies(temperatures.size());
  std::vector<Wait> waits(temperatures.size());
  for (std::size_t round = 0;; ++round) {
    std::vector<std::pair<std::size_t, std::size_t>> wanted;  // A temperature and a batch.
    for (std::size_t t = 0; t < temperatures.size(); ++t) {
      const std::size_t end = round == 0 ? fewest : estimates_wanted(waits[t], most);
      for (std::size_t batch = tallies[t].size(); batch < end; ++batch)
        wanted.emplace_back(t, batch);
    }
    if (wanted.empty()) return waits;
    tasks::Stage stage = sampling(1);
    stage.tasks = wanted.size();
    if (round > 0) stage.name += fmt::format("-{}", round + 1);
    const auto estimate = [&](tasks::Task& task) {
      const std::size_t batch = wanted[task.index()].second;
      const WaitPlan plan{temperatures[wanted[task.index()].first], goal_share, horizons};
      auto& state = task.state([&] {
        const auto group = ensemble.group(batch);
        return BatchRun<SplittingRun>{group, SplittingRun(*group, plan, ensemble.run_key(batch))};
      });
      return finish_run(task, state.run, 2 * default_steps(state.group->nodes));
    };
    std::vector<WaitTally> rows = executor.run(stage, estimate).rows;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      tallies[wanted[k].first].push_back(std::move(rows[k]));
    }
    waits = each(tallies,
                 [&](const auto& own) { return summarize_wait(own, horizons, ensemble.varies()); });
  }
}

std::optional<tasks::Stage> Waits::solving() const {
  const network::Network& network = ensemble.network();
  const std::size_t fixed = ensemble.placement().count + ensemble.traits().committed.size();
  const std::size_t members = network.nodes() - fixed;
  const bool clique = ensemble.as_clique().has_value();
  if (ensemble.varies() || members > (clique ? most_solved_clique : most_solved_members)) {
    return std::nullopt;
  }
  const double states = clique ? static_cast<double>(members) : std::exp2(members);
  return tasks::Stage{.name = "exact",
                      .tasks = temperatures.size(),
                      .task_seconds = 1e-3 + (clique ? 1e-6 : 1e-7) * states * states,
                      .task_bytes = 10 * states * states,
                      .row_bytes = 8 * static_cast<double>(horizons.size())};
}

std::vector<Wait> Waits::solve(tasks::Executor& executor) const {
  const auto solve_one = [&](tasks::Task& task) {
    const WaitPlan plan{temperatures[task.index()], goal_share, horizons};
    const auto clique = ensemble.as_clique();
    return clique ? solve_wait(*clique, plan) : solve_wait(*ensemble.group(0), plan);
  };
  return each(executor.run(solving().value(), solve_one).rows, [&](const ExactWait& exact) {
    Wait wait{Estimates::exact({exact.mean}), exact.mean, exact.mean,
              Estimates::exact(exact.chances)};
    wait.median = median_wait(wait, horizons);
    return wait;
  });
}

}  // namespace crowdspin::cooperation
