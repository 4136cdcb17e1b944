#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace crowdspin::tasks {

/// How two runs of one configuration and seed may differ in a dataset, if their CPUs or libraries
/// round differently. crowdspin-compare holds them to it; docs/report.md gives each allowance.
enum class Drift : std::uint8_t {
  label,      ///< An axis's coordinates, which only repeat other datasets.
  quotation,  ///< What only follows from other datasets, such as text that quotes them.
  input,
  rounding,   ///< Relative to the dataset's largest value.
  absolute,   ///< Rounding, relative to 1.
  relative,   ///< Rounding, relative to each value.
  estimate,   ///< Within its errors, if the result has them as PATH_error.
  error,      ///< Such an error.
  counted_p,  ///< A p-value that is counted from surrogates.
  reranked,   ///< Rounding swaps the ranks of a few residuals, and so their classes.
  // Rounding can turn one surrogate into another.
  redrawn,
  redrawn_share,
  redrawn_series,
  redrawn_ranks,
  // Rounding flips a few links near their threshold, and with them the spins of a band.
  links,
  link_counts,
  link_effect,
  spins,
  spin_effect,
  spin_fit,
  spin_jumps
};

std::string_view name_of(Drift drift);

/// All that is known of a dataset before any run.
struct Dataset {
  std::string path;
  std::string axes;  ///< Their names, with spaces between them; none for a scalar.
  std::string unit;  ///< "1" for a pure number and "text" for text. Empty if the input decides.
  Drift drift;
  std::string description;
  /// The surrogates' values of the same quantity, whose spread adds to the drift of `spins`.
  std::string surrogates = {};
};

/// Where an axis's coordinates come from. One that is not declared has those of the dataset of its
/// name beside it, or else counts from 0.
struct Axis {
  enum class Kind : std::uint8_t {
    values,  ///< Those of the dataset `source`.
    names,
    from_one,
    times,  ///< Of the samples of /series. If there is a `source`, it holds the stride.
    none    ///< It is too long to be worth any.
  };

  std::string name;
  Kind kind = Kind::values;
  std::string source = {};
  std::vector<std::string> names = {};
};

/// What a study can store. The file's dimension scales, the labels in Python, the comparison of
/// results and the reference page all come from it.
struct Catalogue {
  std::vector<Dataset> datasets;
  std::vector<Axis> axes = {};

  Catalogue& add(const Catalogue& more);
  /// Puts `group` before the path of each of `more`.
  Catalogue& add(const std::string& group, const std::vector<Dataset>& more);
  /// Null if there is none.
  [[nodiscard]] const Dataset* find(std::string_view path) const;
};

}  // namespace crowdspin::tasks
