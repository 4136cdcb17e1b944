#include "crowdspin/flow/record.hpp"

#include <algorithm>

#include "crowdspin/core/parallel.hpp"
#include "flow/prepare.hpp"
#include "flow/products.hpp"

namespace crowdspin::flow {

Record::Record(const Series& series, Schedule clock, const Method& chosen, const RandomKey& key)
    : schedule(std::move(clock)),
      method(chosen),
      circle(signal::circle_for(series.samples(), schedule.step)),
      pilot_key(key),
      channels_(series.channels()),
      samples_(series.samples()),
      all_(channels_ + series.covariates.rows()) {
  parallel_for(all_.size(), [&](std::size_t c) {
    const auto input = c < channels_ ? series.values.row(c) : series.covariates.row(c - channels_);
    // Ties are parted alike for every seed, so that only the surrogates depend on it.
    all_[c] = prepare_channel(input, *this, RandomKey().child("ties").child(c));
  });
}

double Record::bytes_needed(std::size_t channels, std::size_t samples) {
  constexpr double signals = 4 + shape_count + 2.5 * scanned_shapes;
  return signals * sizeof(float) * static_cast<double>(channels) * static_cast<double>(samples);
}

Signal Record::delayed(const Signal& values, std::size_t lag) const {
  Signal result = zeros();
  schedule.delay(values, lag, result);
  return result;
}

Signal Record::complete(std::size_t target, std::span<const Variable> variables) const {
  Signal used = all_[target].present;
  for (const Variable variable : variables) {
    multiply(used, delayed(all_[variable.channel].present, variable.lag));
  }
  return used;
}

}  // namespace crowdspin::flow
