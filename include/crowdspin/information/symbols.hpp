#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace crowdspin::information {

inline constexpr std::uint8_t no_symbol = 255;
inline constexpr std::size_t max_classes = 255;

/// A series of classes, numbered from 0 in the order of their values.
struct Symbols {
  std::vector<std::uint8_t> values;  ///< `no_symbol` where a sample is missing.
  std::size_t classes = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(values, classes);
  }
};

enum class Binning : std::uint8_t {
  natural_breaks,  ///< The least sum of squares within classes, exactly.
  quantile,        ///< Classes as equal in size as tied values allow.
  equal_width,
};

/// The largest value in each class. NaN is skipped, and no class is empty, so there may be fewer
/// than asked for. Data with no more distinct values than `classes` gets a class for each.
std::vector<double> class_limits(std::span<const double> values, std::size_t classes,
                                 Binning binning);

/// Values above the last limit join the last class.
Symbols apply_limits(std::span<const double> values, std::span<const double> limits);

inline Symbols classify(std::span<const double> values, std::size_t classes,
                        Binning binning = Binning::natural_breaks) {
  return apply_limits(values, class_limits(values, classes, binning));
}

}  // namespace crowdspin::information
