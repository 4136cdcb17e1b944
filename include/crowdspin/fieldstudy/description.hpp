#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crowdspin/fieldstudy/group.hpp"

namespace crowdspin::fieldstudy {

/// A row of the paper's Table 2. The mean of a yes-or-no indicator is its share of yes.
struct Indicator {
  std::string name;
  bool yes_or_no;
  std::size_t groups;  ///< Those that it applies to and was coded for.
  double mean;
  double deviation;
  double minimum;
  double maximum;
};

/// The rows of Table 2, then those on synchrony of its note and of section 4.1. Rows that apply
/// to no group are left out.
std::vector<Indicator> describe_groups(std::span<const Group> groups);

struct BurstRate {
  int size;
  int groups;
  int bursts;
  double low;  ///< Wilson's 95% interval.
  double high;
};

std::vector<BurstRate> burst_rates_by_size(std::span<const Group> groups);

struct Correlation {
  std::size_t groups;
  double r;
  double p_two_sided;
};

/// Size against turmoil among bursts. None without three bursts that differ in both.
std::optional<Correlation> size_turmoil_correlation(std::span<const Group> groups);

}  // namespace crowdspin::fieldstudy
