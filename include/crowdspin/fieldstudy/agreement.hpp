#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "crowdspin/core/matrix.hpp"
#include "crowdspin/core/random.hpp"

namespace crowdspin::fieldstudy {

enum class Scale : std::uint8_t { nominal, ordinal, interval, ratio };
inline constexpr std::array<std::string_view, 4> scale_names{"nominal", "ordinal", "interval",
                                                             "ratio"};

/// The ratio scale has no closed form, so its cost grows with the square of this.
inline constexpr std::size_t max_ratio_values = 20'000;

/// Disagreements are mean squared distances between two codes: of one unit, and of any units.
struct Alpha {
  double observed_disagreement;
  double expected_disagreement;

  /// NaN if all codes are equal.
  [[nodiscard]] double value() const;
};

/// Krippendorff's alpha. Units with fewer than two codes take no part.
class Agreement {
 public:
  /// `codes` is [unit, coder], with NaN where a code is missing.
  Agreement(const Matrix<double>& codes, Scale scale);

  [[nodiscard]] std::size_t units() const { return unit_starts_.size() - 1; }
  [[nodiscard]] std::size_t codes() const { return codes_.size(); }
  [[nodiscard]] std::size_t distinct_values() const { return values_.size(); }
  /// Roughly the arithmetic steps of one alpha.
  [[nodiscard]] double cost() const;

  [[nodiscard]] Alpha alpha() const;
  /// Alpha of as many units as there are, drawn with replacement.
  Alpha alpha_resampled(Random& random) const;

 private:
  [[nodiscard]] std::span<const std::uint32_t> unit(std::size_t index) const;
  [[nodiscard]] Alpha weighted_alpha(std::span<const double> unit_weights) const;
  [[nodiscard]] double within_unit(std::size_t index, std::span<const double> positions) const;

  Scale scale_;
  std::vector<double> values_;        ///< Distinct and rising.
  std::vector<std::uint32_t> codes_;  ///< Indices of values, unit after unit, rising in each.
  std::vector<std::size_t> unit_starts_{0};
  std::vector<double> disagreements_;  ///< Of each unit; ordinal ones change with the sample.
};

struct CodeTable {
  std::vector<std::string> coders;
  Matrix<double> codes;                      ///< [unit, coder]; NaN where there is none.
  std::vector<std::string> categories;       ///< If there are any, a code is a place in this list.
  std::vector<std::string> ignored_columns;  ///< Those taken for names or remarks.
  bool synthetic = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(coders, codes, categories, ignored_columns, synthetic);
  }
};

}  // namespace crowdspin::fieldstudy
