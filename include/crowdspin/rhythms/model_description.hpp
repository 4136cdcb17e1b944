#pragma once

#include <vector>

#include "crowdspin/maxent/checks.hpp"
#include "crowdspin/maxent/landscape.hpp"
#include "crowdspin/rhythms/band_models.hpp"

namespace crowdspin::rhythms {

/// What describes a band's model as a whole.
struct ModelDescription {
  std::vector<maxent::Minimum> minima;  ///< Deepest first.
  maxent::Zipf model_zipf;
  maxent::Zipf data_zipf;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(minima, model_zipf, data_zipf);
  }
};

/// A fit that did not converge has no minima, and no Zipf plot but the data's.
ModelDescription describe_model(const BandModel& band, const RandomKey& key);

/// The sizes of the subsets for multi-information and for the heat capacity's growth, ascending.
std::vector<std::size_t> subset_sizes(std::size_t channels);

/// Models refitted to random subsets of one size.
struct Subsets {
  std::vector<double> multi_information_ratio;  ///< [subset]
  std::vector<double> peak_height;              ///< [subset], for each channel.
  std::vector<double> heat_capacity;            ///< [temperature]: the mean, for each channel.

  void add(const Subsets& more);

  template <class Archive>
  void serialize(Archive& archive) {
    archive(multi_information_ratio, peak_height, heat_capacity);
  }
};

Subsets fit_subsets(const BandModel& band, std::size_t size, std::size_t count,
                    const RandomKey& key);

}  // namespace crowdspin::rhythms
