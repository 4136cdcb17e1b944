#pragma once

#include <span>

#include "crowdspin/inputs/names.hpp"
#include "inputs/series/columns.hpp"

namespace crowdspin::inputs {

inline constexpr std::int8_t no_condition = -1;

/// Numbers the two values of --condition-column in the order in which they first appear.
class ConditionColumn {
 public:
  ConditionColumn(const table::Reader& reader, const Roles& roles)
      : reader_(reader), column_(roles.condition) {}

  /// Adds the row's condition to a block.
  void append_to(Block& block);
  /// Names the conditions, and refuses a column without exactly two.
  void finish(Records& records) const;

 private:
  [[noreturn]] void refuse_values() const;

  const table::Reader& reader_;
  std::optional<std::size_t> column_;
  NameIndex labels_;
};

/// The part of the grid that one segment covers, for `find_conditions`.
struct SegmentSpan {
  Microseconds start = 0;
  std::size_t samples = 0;
};

/// The conditions of --condition-column or --split, or none. There is a span for each segment, and
/// the blocks are sorted and keep to the step.
Conditions find_conditions(const Records& records, std::span<const SegmentSpan> spans, double step,
                           const SeriesRequest& request);

}  // namespace crowdspin::inputs
