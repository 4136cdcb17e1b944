#include "crowdspin/studies/meanfield.hpp"

#include <algorithm>

#include "crowdspin/cooperation/mean_field.hpp"
#include "crowdspin/core/series.hpp"
#include "studies/common/columns.hpp"

namespace crowdspin::studies {
namespace {

constexpr std::size_t curve_points = 51;

void put_branches(Job& job, const MeanfieldSettings& settings, const Stage& stage) {
  const auto solve = [&](Task& task) {
    const double share = settings.defector_share[task.index()];
    return each(settings.temperatures,
                [&](double t) { return mean_field_branches(settings.values, share, t); });
  };
  const auto branches = joined(job.run(stage, solve).rows, std::identity());
  job.put("/meanfield/temperature", settings.temperatures);
  for (const auto& [name, branch] : {std::pair{"defecting", &cooperation::Branches::defecting},
                                     {"unstable", &cooperation::Branches::unstable},
                                     {"cooperating", &cooperation::Branches::cooperating}}) {
    job.put(
        fmt::format("/meanfield/branch/{}", name),
        {each(branches, branch), {settings.defector_share.size(), settings.temperatures.size()}});
  }
}

void put_critical_points(Job& job, const MeanfieldSettings& settings) {
  job.say("S0 = {:g} and Delta = {:g}, so p_c = S0/Delta = {:.6g}.{}", settings.values.bias(),
          settings.values.offset(), settings.values.critical_share(),
          settings.values.bias() < 0 ? " No group bursts, since C is less than D." : "");
  const std::size_t listed_every = (settings.defector_share.size() + 9) / 10;
  std::vector<double> critical(settings.defector_share.size());
  for (std::size_t p = 0; p < settings.defector_share.size(); ++p) {
    critical[p] = mean_field_critical_temperature(settings.values, settings.defector_share[p]);
    if (p % listed_every != 0) continue;
    job.say("p = {:g}: {}", settings.defector_share[p],
            is_missing(critical[p]) ? "no burst" : fmt::format("T_c = {:.6f}", critical[p]));
  }
  job.put("/meanfield/defector_share", settings.defector_share);
  job.put("/meanfield/critical_temperature", critical);
  job.put("/meanfield/critical_share", settings.values.critical_share());
  job.put("/meanfield/bias", settings.values.bias());
  job.put("/meanfield/offset", settings.values.offset());
}

/// Each curve runs to its own p_c, with more points there, where it turns steeply upward.
void put_offset_curves(Job& job, const MeanfieldSettings& settings) {
  Matrix<double> shares(settings.offsets.size(), curve_points);
  Matrix<double> critical(settings.offsets.size(), curve_points);
  for (std::size_t row = 0; row < settings.offsets.size(); ++row) {
    const cooperation::Values values{settings.offsets[row] + settings.values.bias(),
                                     settings.offsets[row] - settings.values.bias()};
    for (std::size_t point = 0; point < curve_points; ++point) {
      const double left = 1 - static_cast<double>(point) / (curve_points - 1);
      shares(row, point) = values.critical_share() * (1 - left * left);
      critical(row, point) = mean_field_critical_temperature(values, shares(row, point));
    }
  }
  job.put("/meanfield/by_offset/offset", settings.offsets);
  job.put("/meanfield/by_offset/defector_share", shares);
  job.put("/meanfield/by_offset/critical_temperature", critical);
}

void put_cliques(Job& job, const MeanfieldSettings& settings) {
  struct State {
    std::size_t size, cooperators;
    double energy, cooperating, defecting;
  };
  std::vector<State> states;
  for (const std::size_t size : settings.sizes) {
    for (std::size_t k = 0; k <= size; ++k) {
      states.push_back(
          {size, k, cooperation::Clique{size, 0, {settings.values}}.energy(k),
           k < size ? cooperation::cooperator_payoff(size, k, settings.synergy) : missing,
           k < size ? defector_payoff(settings.values, size, k, settings.synergy) : missing});
    }
  }
  Columns(job, "/meanfield/clique", states)
      .numbers("size", &State::size)
      .numbers("cooperators", &State::cooperators)
      .numbers("energy", &State::energy)
      .numbers("cooperator_payoff", &State::cooperating)
      .numbers("defector_payoff", &State::defecting);
}

}  // namespace

void MeanfieldSettings::declare(settings::Set& set) {
  set.add("defector-share", defector_share, "Shares p of unconditional defectors").within(0, 1);
  declare_values(set, values);
  set.add("temperatures", temperatures, "Levels of turmoil T for the branches").above(0);
  set.add("offsets", offsets, "Other values of Delta for which to give T_c(p), at the same S0")
      .above(0);
  set.add("sizes", sizes, "Cliques for the hill and the payoffs").within(2, 1e5);
  set.add("synergy", synergy, "Theta, which multiplies contributions in the payoffs").at_least(1);
}

tasks::Results run(const MeanfieldSettings& settings, tasks::Executor& executor) {
  Job job(settings, executor, meanfield_datasets());
  const double bias = settings.values.bias();
  if (!settings.offsets.empty() && (bias < 0 || std::ranges::min(settings.offsets) <= bias)) {
    throw InputError(
        "--offsets needs S0 = (C - D)/2, here {:g}, to be at least 0 and below every offset.",
        bias);
  }
  const auto points = static_cast<double>(settings.temperatures.size());
  const Stage stage{.name = "branches",
                    .tasks = settings.defector_share.size(),
                    .task_seconds = 2e-6 * points,
                    .row_bytes = points * sizeof(cooperation::Branches)};
  const double bytes =
      stage.row_bytes * static_cast<double>(settings.defector_share.size()) +
      40.0 * static_cast<double>(settings.sizes.size() * std::ranges::max(settings.sizes)) +
      16.0 * static_cast<double>(settings.offsets.size() * curve_points);
  job.plan({stage}, 2 * bytes, bytes, "Use smaller grids.");
  put_branches(job, settings, stage);
  put_critical_points(job, settings);
  if (!settings.offsets.empty()) put_offset_curves(job, settings);
  put_cliques(job, settings);
  return job.finish();
}

}  // namespace crowdspin::studies
