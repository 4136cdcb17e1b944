#include "studies/transfer/class_null.hpp"

namespace crowdspin::studies {
namespace {

using information::NullSums;
using information::Symbols;

constexpr std::size_t scale_surrogates = 50;

/// Makes surrogates of the sources and measures their entropies to the true targets.
class SourceSurrogates {
 public:
  SourceSurrogates(const TransferStudy& study, const ClassTables& tables,
                   const CutChannels& classes)
      : study_(study), tables_(tables), symbols_(classes.symbols) {
    if (study.surrogate.method == signal::SurrogateMethod::shift) return;
    source_.emplace(classes.values, study.surrogate);
  }

  const std::vector<double>& entropies(Task& task, const RandomKey& key, std::size_t step) const {
    Progress& progress = task.state([&] {
      return Progress{{}, {}, 0, std::vector<double>(study_.tests()), {}};
    });
    make_sources(task, key, step, progress);
    if (!progress.prepared) progress.prepared = tables_.prepare(progress.sources, symbols_);
    for (std::size_t& piece = progress.pieces_done; piece < tables_.pieces();) {
      tables_.place(tables_.measure(*progress.prepared, symbols_, piece), piece,
                    progress.entropies);
      if (++piece == tables_.pieces()) break;
      task.pause_point(static_cast<double>(piece) / static_cast<double>(tables_.pieces()));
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

  void make_sources(Task& task, const RandomKey& key, std::size_t step, Progress& progress) const {
    if (progress.sources.size() == study_.channels()) return;
    if (!source_) {
      // Trials are too short to be rotated each by itself.
      std::span<const std::size_t> boundaries = study_.series.segment_starts;
      if (study_.schedule.has_trials()) boundaries = {};
      progress.sources = information::shifted_sources(symbols_, study_.reach.sources.values.back(),
                                                      key, boundaries, step);
      return;
    }
    auto& maker = task.scratch([&] { return signal::SurrogateMaker(*source_); });
    const auto receive = [&](std::size_t channel, std::span<const double> values) {
      const std::size_t classes = symbols_[channel].classes;
      progress.sources.push_back(
          classes < 2 ? symbols_[channel]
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
  const ClassTables& tables_;
  const std::vector<Symbols>& symbols_;
  std::optional<signal::SurrogateSource> source_;
};

}  // namespace

std::array<Stage, 2> class_null_stages(const TransferStudy& study, const ClassTables& tables) {
  const signal::SurrogateSettings& method = study.surrogate;
  Stage pilot{.name = "pilot",
              .tasks = scale_surrogates,
              .task_seconds = tables.piece_seconds() * static_cast<double>(tables.pieces()),
              .task_bytes = tables.task_bytes(),
              .sum_size = NullSums::per_test * study.tests()};
  if (method.method != signal::SurrogateMethod::shift) {
    pilot.task_seconds +=
        signal::SurrogateMaker::seconds_needed(study.channels(), study.samples(), method);
    pilot.task_bytes +=
        signal::SurrogateMaker::bytes_needed(study.channels(), study.samples(), method);
  }
  Stage null = pilot;
  null.name = "surrogates";
  null.tasks = study.settings.surrogates;
  null.row_bytes = sizeof(double);
  null.extendable = true;
  return {pilot, null};
}

PairNull draw_class_null(Job& job, const TransferStudy& study, const ClassTables& tables,
                         const CutChannels& classes, std::span<const double> observed) {
  const std::array stages = class_null_stages(study, tables);
  const SourceSurrogates surrogates(study, tables, classes);
  const auto add_surrogate = [&](Task& task, const RandomKey& key,
                                 std::size_t step) -> std::span<const double> {
    const std::vector<double>& entropies =
        surrogates.entropies(task, key.child(task.index()), step);
    NullSums::add(task.sum(), entropies, observed);
    return entropies;
  };
  // Pilots rotate by any number of samples: if whole cycles are few, they would be the surrogates
  // again.
  auto pilot = job.run(stages[0], [&](Task& task) { add_surrogate(task, job.key("pilot"), 1); });
  information::NullScale scale(NullSums(std::move(pilot.sum), scale_surrogates), study.samples());
  auto null = job.run(stages[1], [&](Task& task) {
    return scale.largest_score(add_surrogate(task, job.key("surrogate"), study.schedule.step));
  });
  MaximumNull maximum{std::move(null.rows)};
  if (study.surrogate.method == signal::SurrogateMethod::shift) {
    maximum.allow_for_undrawn(study.rotations(study.samples()).undrawn_share());
  }
  return {std::move(scale), NullSums(std::move(null.sum), study.settings.surrogates),
          std::move(maximum)};
}

}  // namespace crowdspin::studies
