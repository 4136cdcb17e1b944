#pragma once

#include <algorithm>

#include "crowdspin/flow/fit.hpp"
#include "crowdspin/flow/information.hpp"

namespace crowdspin::flow {

std::unique_ptr<Information> gaussian_information(const Record& record, std::size_t target,
                                                  std::vector<Variable> conditions);
std::unique_ptr<Information> neighbour_information(const Record& record, std::size_t target,
                                                   const std::vector<Variable>& conditions);
std::unique_ptr<Information> table_information(const Record& record, std::size_t target,
                                               std::vector<Variable> conditions);

/// Judges each estimate by those of the same source when it is rotated.
std::unique_ptr<Fit> information_fit(const Record& record, std::size_t target,
                                     std::vector<Variable> conditions);

/// The source at each sample of the target, or `fill` where it has none.
template <class Value>
std::vector<Value> read_source(const Record& record, const std::vector<Value>& values,
                               Reading reading, Value fill) {
  std::vector<Value> read(record.circle, fill);
  if (reading.is_rotated) {
    std::copy_n(values.begin(), record.samples(), read.begin());
    // The rest of the circle takes samples again, from the same place in the cycle.
    const std::size_t whole = record.samples() / record.schedule.step * record.schedule.step;
    for (std::size_t t = record.samples(); t < record.circle; ++t) read[t] = read[t - whole];
    std::rotate(read.begin(), read.end() - reading.offset % record.circle, read.end());
  } else {
    record.schedule.delay(values, reading.offset, read);
  }
  return read;
}

/// The readings of a source's last `history` samples.
inline std::vector<Reading> with_history(Reading last, std::size_t history) {
  std::vector<Reading> readings(history, last);
  for (std::size_t k = 0; k < history; ++k) readings[k].offset += k;
  return readings;
}

inline std::vector<Reading> readings_of(std::span<const Variable> variables) {
  std::vector<Reading> readings;
  for (const auto [channel, lag] : variables) readings.push_back({channel, lag});
  return readings;
}

}  // namespace crowdspin::flow
