#pragma once

#include <string>
#include <vector>

#include "studies/rhythms/contrast.hpp"
#include "studies/rhythms/heat_and_flows.hpp"

namespace crowdspin::studies {

/// The findings in plain words, for the summary and for the report.
class Verdicts {
 public:
  Verdicts(const RhythmsStudy& study, const Bands& bands, const Timings& timings);

  void add_contrast(const Contrast& contrast);
  void add_heat(const HeatAndFlows& tests, const std::vector<Controls>& controls);
  void add_flows(const HeatAndFlows& tests);
  /// Says them, and stores /verdicts.
  void publish(Job& job) const;

 private:
  void add(std::string_view tone, std::string text, const std::vector<std::string>& details = {});
  void add_limits();
  void add_covariates();
  void add_cycles();
  void add_bands();
  void add_spread();
  void add_leads();
  /// ", beyond their shared cycles", or whatever else the nulls keep.
  [[nodiscard]] std::string beyond() const;
  [[nodiscard]] std::string evidence_on(std::size_t band) const;
  [[nodiscard]] std::string name_of(std::size_t band) const;
  /// What else could explain a band, each after a semicolon.
  [[nodiscard]] std::string remarks_on(std::size_t band) const;
  /// The places of the significant p-values.
  [[nodiscard]] std::vector<std::size_t> significant(std::span<const double> p_value) const;
  /// The significant bands that have a model.
  [[nodiscard]] std::vector<std::size_t> tested_bands(const HeatAndFlows& tests) const;

  const RhythmsStudy& study_;
  const Bands& bands_;
  const Timings& timings_;
  std::vector<std::string> tones_;
  std::vector<std::string> texts_;
  std::vector<std::string> details_;
};

}  // namespace crowdspin::studies
