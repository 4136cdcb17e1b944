#include "studies/rhythms/verdicts.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::studies {
namespace {

std::string evidence(double effect, double p_value) {
  return (std::isnan(effect) ? "" : fmt::format("{:+.1f} s.d., ", effect)) +
         fmt::format("p = {:.2g}", p_value);
}

/// What the controls make of the peaks that exceed the surrogates'.
std::string_view reading_of(const std::vector<maxent::DriveShare>& shares) {
  if (std::ranges::all_of(shares, [](const auto& share) { return share.low > 0.5; })) {
    return "A common drive explains most or all of it, so it is no evidence of criticality.";
  }
  return std::ranges::any_of(shares, [](const auto& share) { return share.high < 0.5; })
             ? "Not all of it comes from a common drive: it also matters which channels lock."
             : "A common drive may explain it, so it is no evidence of criticality.";
}

}  // namespace

Verdicts::Verdicts(const RhythmsStudy& study, const Bands& bands, const Timings& timings)
    : study_(study), bands_(bands), timings_(timings) {
  add_covariates();
  add_cycles();
  if (bands.spread.is_broad) add_spread();
  add_bands();
  if (!bands.spread.is_broad) add_spread();
  add_leads();
  add_limits();
}

void Verdicts::add(std::string_view tone, std::string text,
                   const std::vector<std::string>& details) {
  tones_.emplace_back(tone);
  texts_.push_back(std::move(text));
  details_.push_back(fmt::format("{}", fmt::join(details, "\n")));
}

std::string Verdicts::name_of(std::size_t band) const {
  return study_.describe_period(bands_.periods[band]);
}

std::vector<std::size_t> Verdicts::significant(std::span<const double> p_value) const {
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < p_value.size(); ++i) {
    if (study_.is_significant(p_value[i])) places.push_back(i);
  }
  return places;
}

std::vector<std::size_t> Verdicts::tested_bands(const HeatAndFlows& tests) const {
  std::vector<std::size_t> bands = significant(bands_.p_value);
  for (const std::size_t band : tests.unconverged) std::erase(bands, band);
  return bands;
}

void Verdicts::add_limits() {
  const RhythmsSettings& settings = study_.settings;
  const std::size_t needed = surrogates_needed(settings.significance);
  if (settings.surrogates < needed) {
    add("caution",
        fmt::format("Too few surrogates: with {}, no p-value can reach {:g}.", settings.surrogates,
                    settings.significance),
        {fmt::format("Give --surrogates {} or more, with --extend.", needed)});
  }
  if (study_.shifts.arrangements() * settings.significance < 2) {
    add("caution", "Too few cycles to shift by: p-values are coarse, and may miss a strong band.",
        {fmt::format("The record allows {:g} arrangements of the channels. Use a longer one, or "
                     "--cycle none if they share no schedule.",
                     study_.shifts.arrangements())});
  }
  const std::optional<double> day = rhythms::samples_a_day(study_.series);
  const double days = study_.series.samples() / day.value_or(INFINITY);
  if (settings.cycle == "auto" && days > 0.5 && days < 2) {
    add("caution", "Too few days to shift by: a shared daily schedule can pass for a band.",
        {"The nulls keep it only in a record of two days or more."});
  }
}

void Verdicts::add_heat(const HeatAndFlows& tests, const std::vector<Controls>& controls) {
  if (bands_.size() == 0) return;
  if (!tests.unconverged.empty()) {
    add("caution", "Some fits did not converge, so their heat capacity and flows are not tested.",
        each(tests.unconverged, [&](std::size_t band) { return name_of(band); }));
  }
  std::vector<std::string> details;
  for (const std::size_t band : tested_bands(tests)) {
    details.push_back(fmt::format("{}: a peak of {:.2f} a channel against {:.2f} ({}).",
                                  name_of(band), tests.peak_height[band],
                                  tests.null_peak_height[band],
                                  evidence(tests.heat.effect[band], tests.heat.p_value[band])));
    if (is_missing(controls[band].share.value)) continue;
    details.back() +=
        fmt::format(" The drive's share is {}.", describe_share(controls[band].share));
  }
  const auto shares =
      each(significant(tests.heat.p_value), [&](std::size_t band) { return controls[band].share; });
  const std::size_t found = shares.size();
  if (significant(bands_.p_value).empty()) {
    return add("absent", "No heat-capacity excess: it needs a significant band.");
  }
  if (details.empty()) return;
  add(found > 0 ? "found" : "absent",
      found > 0 ? fmt::format("Heat capacity exceeds the surrogates' in {}. {}",
                              count_of(found, "band"), reading_of(shares))
                : "No heat-capacity excess: no peak is significantly above the surrogates'.",
      details);
}

void Verdicts::add_flows(const HeatAndFlows& tests) {
  const std::size_t count = bands_.size();
  if (count == 0) return;
  if (significant(bands_.p_value).size() < 2) {
    return add("absent", "No flow between bands: it needs two significant bands.");
  }
  if (tested_bands(tests).size() < 2) return;
  std::vector<std::string> details;
  for (const std::size_t pair : significant(tests.flows.p_value)) {
    const std::size_t source = pair / count;
    const std::size_t target = pair % count;
    details.push_back(fmt::format("{} to {} ({}): {:.2g} bits, and {:.2g} back ({}).",
                                  name_of(source), name_of(target),
                                  source < target ? "upward" : "downward", tests.flow[pair],
                                  tests.flow[target * count + source],
                                  evidence(tests.flows.effect[pair], tests.flows.p_value[pair])));
  }
  add(details.empty() ? "absent" : "found",
      details.empty() ? "No flow between bands exceeds the surrogates'."
                      : fmt::format("Transfer entropy exceeds the surrogates' in {} between bands.",
                                    count_of(details.size(), "flow")),
      details);
  if (tests.exchanges * study_.settings.significance < 2) {
    add("caution", "Too few cycles to exchange: even a strong flow may not be significant.",
        {fmt::format("The record allows {:g} orders of them.", tests.exchanges)});
  }
}

void Verdicts::publish(Job& job) const {
  const std::string shifts = study_.shifts.exchanges_trials()
                                 ? "whole segments"
                                 : rhythms::describe_shifts(study_.cycle, study_.series);
  job.say("Tests at the {:g} level against {}, with channels shifted by {}{}.",
          study_.settings.significance, count_of(study_.settings.surrogates, "surrogate"), shifts,
          study_.background_shifts ? ", also about their shared " + study_.background : "");
  for (std::size_t i = 0; i < texts_.size(); ++i) {
    job.say("\n{}", texts_[i]);
    if (details_[i].empty()) continue;
    for (const std::string_view line : split(details_[i], '\n')) job.say("  {}", line);
  }
  job.say("");
  job.put("/verdicts/tone", tones_);
  job.put("/verdicts/text", texts_);
  job.put("/verdicts/detail", details_);
  job.put("/null/cycle", study_.cycle.length);
  job.put("/null/shifts", shifts);
  job.put("/null/background", study_.background);
  job.put("/null/significance", study_.settings.significance);
}

}  // namespace crowdspin::studies
