#include <algorithm>

#include "crowdspin/core/p_value.hpp"
#include "crowdspin/information/significance.hpp"
#include "studies/transfer/study.hpp"

namespace crowdspin::studies {
namespace {

using information::NullSums;
using information::Symbols;

constexpr std::size_t scale_surrogates = 50;

/// Makes surrogates of the sources and measures their entropies to the true targets.
class SourceSurrogates {
 public:
  explicit SourceSurrogates(const TransferStudy& study) : study_(study) {
    if (study.surrogate.method == signal::SurrogateMethod::shift) return;
    source_.emplace(study.series.values, study.surrogate);
  }

  const std::vector<double>& entropies(Task& task, const RandomKey& key) const {
    Progress& progress = task.state([&] {
      return Progress{{}, {}, 0, std::vector<double>(study_.tests()), {}};
    });
    make_sources(task, key, progress);
    if (!progress.prepared) progress.prepared = study_.prepare(progress.sources);
    for (std::size_t& piece = progress.pieces_done; piece < study_.pieces();) {
      study_.place(study_.measure(*progress.prepared, piece), piece, progress.entropies);
      if (++piece == study_.pieces()) break;
      task.pause_point(static_cast<double>(piece) / static_cast<double>(study_.pieces()));
    }
    return progress.entropies;
  }

 private:
  struct Progress {
    std::vector<Symbols> sources;
    signal::SurrogateProgress making;
    std::size_t pieces_done;
    std::vector<double> entropies;
    std::optional<information::TransferSources> prepared;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(sources, making, pieces_done, entropies);
    }
  };

  void make_sources(Task& task, const RandomKey& key, Progress& progress) const {
    if (progress.sources.size() == study_.channels()) return;
    if (!source_) {
      progress.sources = information::shifted_sources(study_.symbols, study_.lags.back(), key,
                                                      study_.embedding.boundaries);
      return;
    }
    auto& maker = task.scratch([&] { return signal::SurrogateMaker(*source_); });
    const auto receive = [&](std::size_t channel, std::span<const double> values) {
      const std::size_t classes = study_.symbols[channel].classes;
      progress.sources.push_back(
          classes < 2 ? study_.symbols[channel]
                      : information::classify(values, classes, study_.settings.binning));
    };
    while (progress.sources.size() < study_.channels()) {
      if (maker.advance(key, progress.sources.size(), progress.making, receive)) {
        progress.making = {};
      }
      task.pause_point();
    }
  }

  const TransferStudy& study_;
  std::optional<signal::SurrogateSource> source_;
};

}  // namespace

std::vector<Stage> null_stages(const TransferStudy& study) {
  const signal::SurrogateSettings& method = study.surrogate;
  Stage pilot{.name = "pilot",
              .tasks = scale_surrogates,
              .task_seconds = study.piece_seconds() * static_cast<double>(study.pieces()),
              .task_bytes = study.task_bytes(),
              .sum_size = NullSums::per_test * study.tests()};
  if (method.method != signal::SurrogateMethod::shift) {
    const std::size_t samples = study.series.samples();
    pilot.task_seconds += signal::SurrogateMaker::seconds_needed(study.channels(), samples, method);
    pilot.task_bytes += signal::SurrogateMaker::bytes_needed(study.channels(), samples, method);
  }
  Stage null = pilot;
  null.name = "surrogates";
  null.tasks = study.settings.surrogates;
  null.row_bytes = sizeof(double);
  null.extendable = true;
  return {pilot, null};
}

TransferTest test_transfer(Job& job, const TransferStudy& study, std::span<const double> observed) {
  const std::vector<Stage> stages = null_stages(study);
  const SourceSurrogates surrogates(study);
  const auto add_surrogate = [&](Task& task, const RandomKey& key) -> std::span<const double> {
    const std::vector<double>& entropies = surrogates.entropies(task, key.child(task.index()));
    NullSums::add(task.sum(), entropies, observed);
    return entropies;
  };
  auto pilot = job.run(stages[0], [&](Task& task) { add_surrogate(task, job.key("pilot")); });
  const information::NullScale scale(NullSums(std::move(pilot.sum), scale_surrogates),
                                     study.series.samples());
  auto null = job.run(stages[1], [&](Task& task) {
    return scale.largest_score(add_surrogate(task, job.key("surrogate")));
  });

  const NullSums sums(std::move(null.sum), null.rows.size());
  MaximumNull maximum{std::move(null.rows)};
  if (study.surrogate.method == signal::SurrogateMethod::shift) {
    maximum.allow_for_undrawn(information::undrawn_share(study.series.samples(), study.lags.back(),
                                                         study.embedding.boundaries));
  }
  const double critical = maximum.critical_score(study.settings.significance);
  TransferTest test;
  for (std::size_t i = 0; i < observed.size(); ++i) {
    test.score.push_back(scale.score(i, observed[i]));
    test.p_value.push_back(observed[i] > 0 ? maximum.p_value(test.score[i]) : 1);
    test.uncorrected_p.push_back(sums.p_value(i));
    test.null_mean.push_back(sums.mean(i));
    test.critical_entropy.push_back(scale.entropy_at(i, critical));
  }
  test.largest_scores = std::move(maximum.largest_scores);
  return test;
}

}  // namespace crowdspin::studies
