#pragma once

#include "studies/transfer/study.hpp"

namespace crowdspin::studies {

/// The work of counting the tables of one set of sources. It comes in pieces, each of one target at
/// some of the lags.
class ClassTables {
 public:
  ClassTables(const TransferStudy& study, std::size_t history);

  [[nodiscard]] const information::Embedding& embedding() const { return embedding_; }
  [[nodiscard]] double cells() const { return table_cells(classes_, embedding_); }
  [[nodiscard]] std::size_t pieces() const;
  [[nodiscard]] double piece_seconds() const;
  [[nodiscard]] double task_bytes() const;
  [[nodiscard]] Stage stage(std::string name) const;

  [[nodiscard]] information::TransferSources prepare(
      std::span<const information::Symbols> sources,
      std::span<const information::Symbols> targets) const {
    return {sources, targets, piece_lags_, embedding_};
  }
  /// [source, the piece's lags]
  [[nodiscard]] Matrix<double> measure(const information::TransferSources& sources,
                                       std::span<const information::Symbols> targets,
                                       std::size_t piece) const;
  void place(const Matrix<double>& measured, std::size_t piece, std::span<double> entropies) const;

 private:
  const TransferStudy& study_;
  information::Embedding embedding_;
  std::size_t classes_;  ///< The most that a channel can get.
  std::size_t piece_lags_;
};

}  // namespace crowdspin::studies
