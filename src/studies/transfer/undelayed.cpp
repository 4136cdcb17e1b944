#include "studies/transfer/undelayed.hpp"

#include "crowdspin/core/p_value.hpp"
#include "crowdspin/core/parallel.hpp"

namespace crowdspin::studies {
namespace {

/// One channel with each that comes before it.
struct UndelayedRow {
  std::vector<double> evidence;
  std::vector<double> correlation;
  std::vector<float> largest;  ///< For each surrogate.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(evidence, correlation, largest);
  }
};

}  // namespace

bool Undelayed::could_explain(std::size_t source, std::size_t target, double flow_evidence) const {
  // A score of about 3, and a third of the flow's.
  return evidence(source, target) > std::max(3.0, flow_evidence / 9);
}

Stage undelayed_stage(const TransferStudy& study) {
  const double surrogates = study.settings.surrogates;
  return {.name = "undelayed",
          .tasks = study.channels(),
          .task_seconds = study.channels() * (8e-9 * study.samples() + 3e-8 * surrogates),
          .task_bytes = 40.0 * study.samples(),
          .row_bytes = sizeof(float) * surrogates + 16.0 * study.channels(),
          .depends_on = pack(study.settings.surrogates)};
}

Undelayed test_undelayed(Job& job, const TransferStudy& study,
                         const std::vector<flow::Residual>& residuals) {
  const flow::Record& record = *study.record;
  const std::size_t count = study.channels();
  std::vector<flow::ResidualSpectra> spectra(count);
  parallel_for(count, [&](std::size_t c) { spectra[c] = {residuals[c], record.circle}; });
  const information::Rotations rotations = study.rotations(record.circle);
  const auto rows =
      job.run(undelayed_stage(study),
              [&](Task& task) {
                const std::size_t later = task.index();
                auto& correlator = task.scratch([&] { return signal::Correlator(record.circle); });
                UndelayedRow row{std::vector<double>(later, -INFINITY), std::vector<double>(later),
                                 std::vector<float>(study.settings.surrogates, -INFINITY)};
                for (std::size_t c = 0; c < later; ++c) {
                  if (!record[c].varies() || !record[later].varies()) continue;
                  const std::vector<float> by_offset =
                      flow::joint_evidence(spectra[later], spectra[c], correlator);
                  row.evidence[c] = by_offset.front();
                  row.correlation[c] = flow::rank_correlation(residuals[later], residuals[c]);
                  const RandomKey key = job.key("undelayed").child(later).child(c);
                  for (std::size_t s = 0; s < row.largest.size(); ++s) {
                    row.largest[s] =
                        std::max(row.largest[s], by_offset[rotations.draw(key.child(s))]);
                  }
                }
                return row;
              })
          .rows;

  MaximumNull null{std::vector<double>(study.settings.surrogates, -INFINITY)};
  for (const UndelayedRow& row : rows) {
    std::ranges::transform(row.largest, null.largest_scores, null.largest_scores.begin(),
                           [](double a, double b) { return std::max(a, b); });
  }
  null.allow_for_undrawn(rotations.undrawn_share());
  Undelayed undelayed{{count, count, 0}, {count, count, 1}, {count, count, 1}};
  for (std::size_t a = 0; a < count; ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      undelayed.evidence(a, b) = undelayed.evidence(b, a) = rows[a].evidence[b];
      undelayed.correlation(a, b) = undelayed.correlation(b, a) = rows[a].correlation[b];
      if (std::isinf(rows[a].evidence[b])) continue;
      undelayed.p_value(a, b) = undelayed.p_value(b, a) = null.p_value(rows[a].evidence[b]);
    }
  }
  return undelayed;
}

std::vector<flow::Direction> test_directions(const TransferStudy& study,
                                             const std::vector<Claim>& claims) {
  const double in_doubt = std::ranges::count_if(claims, &Claim::is_in_doubt);
  std::vector<flow::Direction> directions(claims.size(), {0, 0});
  parallel_for(claims.size(), [&](std::size_t k) {
    if (!claims[k].is_in_doubt) return;
    const auto [at_lag, of_level] =
        flow::test_direction(*study.record, claims[k].source, claims[k].target);
    directions[k] = {std::min(1.0, in_doubt * at_lag), std::min(1.0, in_doubt * of_level)};
  });
  return directions;
}

}  // namespace crowdspin::studies
