#pragma once

#include <array>

#include "studies/transfer/class_tables.hpp"
#include "studies/transfer/pairs.hpp"

namespace crowdspin::studies {

/// The channels as they are cut into classes.
struct CutChannels {
  Matrix<double> values;
  std::vector<information::Symbols> symbols;
  std::vector<bool> is_residual;
};

/// The pilot and the surrogates.
std::array<Stage, 2> class_null_stages(const TransferStudy& study, const ClassTables& tables);
PairNull draw_class_null(Job& job, const TransferStudy& study, const ClassTables& tables,
                         const CutChannels& classes, std::span<const double> observed);

}  // namespace crowdspin::studies
