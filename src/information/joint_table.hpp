#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "crowdspin/information/transfer.hpp"
#include "information/planes.hpp"

// Two ways to count the table [target's past, target's future, source's past]. Both give the same
// counts, in the same order but for empty cells.

namespace crowdspin::information {

/// A channel's last few symbols at each time, as one number.
template <class Code>
struct Pasts {
  static constexpr Code absent = static_cast<Code>(~Code{0});

  /// `absent` where a symbol is missing, or lies before the start of the segment.
  Pasts(const Symbols& symbols, std::size_t history, std::span<const std::size_t> boundaries);

  std::vector<Code> codes;
  std::size_t count = 1;
};

struct JointTable {
  std::span<const std::uint32_t> counts;
  std::size_t futures;
  std::size_t source_pasts;
};

/// For small tables: a bit plane for each row and column, and a population count for each cell.
class PlaneCounter {
 public:
  struct Source {
    Source(const Symbols& symbols, const Embedding& embedding);

    Planes planes;
    bool complete;  ///< No time that a target can use is missing.
  };

  PlaneCounter(const Symbols& target, const Embedding& embedding);
  void set_lag(std::size_t lag);
  JointTable count(const Source& source);

 private:
  const Embedding& embedding_;
  std::size_t times_;
  Planes values_;
  Planes pasts_;
  Planes recent_pasts_;
  Planes usable_;  ///< The times whose terms all lie within one segment.
  Planes rows_;
  std::vector<std::uint32_t> row_totals_;
  std::vector<std::uint32_t> counts_;
};

/// For large tables: a histogram over the pasts that occur.
class HistogramCounter {
 public:
  struct Source {
    Source(const Symbols& symbols, const Embedding& embedding);

    Pasts<std::uint32_t> pasts;
  };

  HistogramCounter(const Symbols& target, const Embedding& embedding);
  void set_lag(std::size_t lag);
  JointTable count(const Source& source);

 private:
  const Embedding& embedding_;
  const Symbols& target_;
  Pasts<std::uint32_t> pasts_;
  std::vector<std::uint32_t> rows_;  ///< For each time; one past the table where it is unusable.
  std::vector<std::uint32_t> counts_;
};

/// Calls `visit(first, end)` for each segment.
template <class Visit>
void for_each_segment(std::span<const std::size_t> boundaries, std::size_t times,
                      const Visit& visit) {
  for (std::size_t k = 0; k <= boundaries.size(); ++k) {
    visit(k == 0 ? 0 : boundaries[k - 1], k == boundaries.size() ? times : boundaries[k]);
  }
}

}  // namespace crowdspin::information
