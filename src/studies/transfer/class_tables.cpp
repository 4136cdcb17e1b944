#include "studies/transfer/class_tables.hpp"

#include "crowdspin/core/text.hpp"

namespace crowdspin::studies {

ClassTables::ClassTables(const TransferStudy& study, std::size_t history)
    : study_(study),
      embedding_{history, study.settings.source_history, study.settings.recent_past,
                 study.series.segment_starts},
      classes_(
          std::clamp<std::size_t>(std::ranges::max(study.distinct), 2, study.settings.classes)) {
  if (cells() > information::max_table_cells) {
    throw InputError(
        "{} classes with these histories make a table of {:.3g} cells, and the limit is "
        "{}. Use fewer --classes or a shorter --history.",
        classes_, cells(), with_commas(information::max_table_cells));
  }
  // Lags are counted 32 at a time, unless the table is huge. A piece should take under a second.
  const std::size_t in_lanes = study.channels() * study.samples() < 10'000'000 ? 128 : 32;
  piece_lags_ =
      std::min(study.lags.size(), cells() > information::most_cells_in_lanes ? 1 : in_lanes);
}

std::size_t ClassTables::pieces() const {
  return study_.channels() * ((study_.lags.size() + piece_lags_ - 1) / piece_lags_);
}

double ClassTables::piece_seconds() const {
  const information::TransferSize size{classes_, piece_lags_, study_.channels()};
  return static_cast<double>(study_.channels() * piece_lags_) *
         information::transfer_seconds(study_.samples(), size, embedding_);
}

double ClassTables::task_bytes() const {
  const double per_sample = std::min(5 + cells() / 8, 35.0) * study_.channels() + 80;
  return per_sample * study_.samples() + std::min(4e6 + 512 * cells(), 5e7) + 16.0 * study_.tests();
}

Stage ClassTables::stage(std::string name) const {
  return {.name = std::move(name),
          .tasks = pieces(),
          .task_seconds = piece_seconds(),
          .task_bytes = task_bytes(),
          .row_bytes = 8.0 * study_.channels() * piece_lags_};
}

Matrix<double> ClassTables::measure(const information::TransferSources& sources,
                                    std::span<const information::Symbols> targets,
                                    std::size_t piece) const {
  const std::size_t target = piece % study_.channels();
  const std::span later = std::span(study_.lags).subspan(piece / study_.channels() * piece_lags_);
  return sources.entropies(targets[target], later.first(std::min(piece_lags_, later.size())),
                           target);
}

void ClassTables::place(const Matrix<double>& measured, std::size_t piece,
                        std::span<double> entropies) const {
  const std::size_t first_lag = piece / study_.channels() * piece_lags_;
  for (std::size_t source = 0; source < study_.channels(); ++source) {
    std::ranges::copy(measured.row(source),
                      &entropies[study_.first_test(source, piece % study_.channels()) + first_lag]);
  }
}

}  // namespace crowdspin::studies
