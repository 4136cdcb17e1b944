#include "studies/rhythms/synchrony.hpp"

#include <algorithm>
#include <set>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/rhythms/robust.hpp"

namespace crowdspin::studies {
namespace {

struct SynchronyRow {
  std::vector<float> rate;
  std::vector<float> agreement;
  std::vector<float> pairs;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(rate, agreement, pairs);
  }
};

/// A workspace for all of a probe's periods.
class ProbeWorkspace {
 public:
  ProbeWorkspace(const RhythmsStudy& study, const Probe& probe)
      : study_(study),
        probe_(probe),
        periods_(periods_of(probe)),
        locking_(study.locking_at(periods_)) {}

  void load(const rhythms::ChannelShifts& shifts, const RandomKey& key) {
    seams_ = shifts.load(key, locking_);
  }

  float rate(std::size_t period, double threshold) {
    return link_rate(locking_, place_of(period), threshold);
  }

  /// Adds the probe's next period to `row`.
  void add_agreement(SynchronyRow& row) {
    constexpr double points_a_cycle = 1.5;
    const bool is_band = row.agreement.size() < probe_.bands;
    const std::size_t period = probe_.periods[row.agreement.size()];
    const signal::PhaseSamples phasors = locking_.phasors(place_of(period), points_a_cycle);
    std::vector<float> pairs;
    if (is_band || study_.is_lagged()) {
      pairs = rhythms::steady_locking(phasors, study_.shifts.stretches(), seams_,
                                      study_.wavelet_reach(period), study_.locking.measure);
    }
    row.agreement.push_back(static_cast<float>(
        study_.is_lagged() ? rhythms::observed_mean(std::vector<double>(pairs.begin(), pairs.end()))
                           : rhythms::alignment_course(phasors).mean()));
    if (is_band) append(row.pairs, pairs);
  }

 private:
  static std::vector<std::size_t> periods_of(const Probe& probe) {
    std::set<std::size_t> all(probe.rate_periods.begin(), probe.rate_periods.end());
    all.insert(probe.periods.begin(), probe.periods.end());
    return {all.begin(), all.end()};
  }
  [[nodiscard]] std::size_t place_of(std::size_t period) const {
    return std::ranges::lower_bound(periods_, period) - periods_.begin();
  }

  const RhythmsStudy& study_;
  const Probe& probe_;
  std::vector<std::size_t> periods_;
  signal::Locking locking_;
  rhythms::Seams seams_;
};

Matrix<float> rows_of(const std::vector<SynchronyRow>& rows,
                      std::vector<float> SynchronyRow::*member) {
  return Matrix<float>::of_rows(rows.size(), joined(rows, member));
}

}  // namespace

Stage ShiftNull::stage(const RhythmsStudy& study, const Probe& probe) const {
  const std::size_t values = probe.rate_periods.size() + probe.periods.size();
  return {.name = name,
          .tasks = surrogates * parts,
          .task_seconds = study.locking_seconds(values) / parts,
          .task_bytes = study.locking_bytes() + 8.0 * study.series.values.flat().size(),
          .row_bytes = 4.0 * (values + 3 * probe.bands * study.pairs()) / parts,
          .extendable = true};
}

Synchrony ShiftNull::measure(Job& job, const RhythmsStudy& study, const Links& links,
                             const Probe& probe) const {
  const std::vector<std::size_t>& periods = probe.rate_periods;
  const auto outcome = job.run(stage(study, probe), [&](Task& task) {
    const std::size_t surrogate = task.index() / parts;
    auto& workspace = task.scratch([&] { return ProbeWorkspace(study, probe); });
    task.prepare(surrogate, [&] { workspace.load(shifts, job.key(name).child(surrogate)); });
    auto& row = task.state([] { return SynchronyRow(); });
    const auto next = [&] { return task.index() % parts + row.rate.size() * parts; };
    while (next() < periods.size()) {
      row.rate.push_back(workspace.rate(periods[next()], links.threshold[periods[next()]]));
      if (next() < periods.size()) task.pause_point(1.0 * next() / periods.size());
    }
    while (row.agreement.size() < probe.periods.size()) {
      workspace.add_agreement(row);
      if (row.agreement.size() < probe.periods.size()) task.pause_point(1);
    }
    return row;
  });
  Synchrony null{{surrogates, periods.size()},
                 rows_of(outcome.rows, &SynchronyRow::agreement),
                 rows_of(outcome.rows, &SynchronyRow::pairs)};
  for (std::size_t task = 0; task < outcome.rows.size(); ++task) {
    const std::vector<float>& rates = outcome.rows[task].rate;
    for (std::size_t k = 0; k < rates.size(); ++k)
      null.rate(task / parts, task % parts + k * parts) = rates[k];
  }
  return null;
}

Stage data_synchrony_stage(const RhythmsStudy& study, const Probe& probe) {
  Stage stage =
      ShiftNull{"agreement", study.shifts, 1}.stage(study, {{}, probe.periods, probe.bands});
  stage.extendable = false;
  return stage;
}

Synchrony measure_data(Job& job, const RhythmsStudy& study, const Probe& probe) {
  const auto outcome = job.run(data_synchrony_stage(study, probe), [&](Task& task) {
    auto& workspace = task.scratch([&] { return ProbeWorkspace(study, probe); });
    auto& row = task.state([] { return SynchronyRow(); });
    while (row.agreement.size() < probe.periods.size()) {
      workspace.add_agreement(row);
      if (row.agreement.size() < probe.periods.size()) task.pause_point();
    }
    return row;
  });
  return {{},
          rows_of(outcome.rows, &SynchronyRow::agreement),
          rows_of(outcome.rows, &SynchronyRow::pairs)};
}

}  // namespace crowdspin::studies
