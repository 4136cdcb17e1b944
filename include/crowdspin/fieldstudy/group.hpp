#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "crowdspin/core/series.hpp"

namespace crowdspin::fieldstudy {

/// One side of one filmed confrontation. What was not coded is `missing`.
struct Group {
  std::string name;
  std::string clip;
  int size = 0;                   ///< n
  double collective = missing;    ///< 1 if two members were ever violent at once, else 0.
  double max_fighters = missing;  ///< N_C
  double lag = missing;           ///< Seconds from the first violent act until N_C is reached.
  bool burst = false;
  double turmoil = missing;    ///< Opponent-seconds.
  double synchrony = missing;  ///< Seconds, weighted by the share of pairs.
  int defectors = 0;           ///< N_D

  /// p
  [[nodiscard]] double defector_share() const { return static_cast<double>(defectors) / size; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, clip, size, collective, max_fighters, lag, burst, turmoil, synchrony, defectors);
  }
};

struct GroupTable {
  std::vector<Group> groups;
  std::vector<std::string> notes;
  bool synthetic = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(groups, notes, synthetic);
  }
};

/// The table of Bruggeman, Weenink and Mak, input/groups.csv.
std::vector<Group> paper_groups();

inline constexpr double paper_burst_lag = 2.1;

/// Times from video are good to a millisecond at best. Limits are judged in whole ones, so that
/// rounding cannot put a lag of 2.10 s beyond 2.1 s.
long long whole_milliseconds(double seconds);

/// N_C >= max(2, n / 2), reached within `burst_lag` seconds.
bool is_burst(int size, double max_fighters, double lag, double burst_lag);

struct Contradiction {
  std::size_t group;
  std::string reason;
};

/// Rows whose columns cannot all hold under the paper's definitions.
std::vector<Contradiction> find_contradictions(std::span<const Group> groups, double burst_lag);

/// The indices of the groups of each clip, in order of first appearance.
std::vector<std::vector<std::size_t>> groups_by_clip(std::span<const Group> groups);

}  // namespace crowdspin::fieldstudy
