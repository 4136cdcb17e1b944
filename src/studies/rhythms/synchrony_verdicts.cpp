// The verdicts on cycles, bands, leads and conditions.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/core/text.hpp"
#include "crowdspin/rhythms/covariates.hpp"
#include "studies/rhythms/verdicts.hpp"

namespace crowdspin::studies {
namespace {

/// "0.78 (0.71 to 0.85)"
std::string with_interval(const rhythms::BlockEstimate& estimate, double bound) {
  const std::vector<double> ends = intervals_of({estimate}, bound);
  return fmt::format("{:.2f} ({:.2f} to {:.2f})", estimate.value, ends[0], ends[1]);
}

std::string cycle_p_value(double p_value) {
  return p_value < 1e-6 ? "p < 1e-6" : fmt::format("p = {:.2g}", p_value);
}

/// The first and the last channel, if any channel's lead differs from 0 after a correction for
/// their number. Else nothing.
std::string who_leads(const Timing& timing, const RhythmsStudy& study) {
  std::vector<std::size_t> known;
  double least = 1;
  for (std::size_t c = 0; c < timing.leads.size(); ++c) {
    if (!std::isnan(timing.leads[c].value)) known.push_back(c);
    least = std::min(least, timing.leads[c].p_value() * timing.leads.size());
  }
  if (known.empty() || !study.is_significant(least)) return "";
  const auto describe = [&](std::size_t channel, std::string_view side) {
    const rhythms::BlockEstimate& lead = timing.leads[channel];
    return fmt::format("{} is {} by {} (+/- {}{})", study.series.names[channel], side,
                       study.series.describe_length(std::abs(lead.value)),
                       study.series.describe_length(lead.margin()),
                       lead.margin() < std::abs(lead.value) ? "" : ", so not clearly");
  };
  const auto [last, first] =
      std::ranges::minmax(known, {}, [&](std::size_t c) { return timing.leads[c].value; });
  return describe(first, "ahead") + ", and " + describe(last, "behind");
}

}  // namespace

std::string Verdicts::beyond() const {
  if (study_.shifts.exchanges_trials()) return ", beyond what repeats in every segment";
  if (!study_.steady.empty()) {
    return study_.steady.size() > 1 ? ", beyond their shared cycles"
                                    : ", beyond their shared cycle";
  }
  if (!study_.cycle.exists())
    return study_.background_shifts ? ", beyond the slow swell that they share" : "";
  return ", beyond what repeats every " + study_.series.describe_length(study_.cycle.length);
}

void Verdicts::add_covariates() {
  if (study_.explained.empty()) return;
  const auto [least, most] = std::ranges::minmax(study_.explained);
  add("caution",
      fmt::format("All that follows is without the {:.0f}% of the channels' variance that is "
                  "accounted for by {}.",
                  100 * mean(study_.explained), list_names(study_.series.covariate_names)),
      {fmt::format(
          "It is {:.0f}% to {:.0f}% of single channels, at delays of up to {}.", 100 * least,
          100 * most,
          study_.series.describe_length(rhythms::longest_covariate_delay(study_.series)))});
}

void Verdicts::add_cycles() {
  if (study_.settings.cycle == "none" || !study_.series.segment_starts.empty()) return;
  if (study_.steady.empty() && study_.cycle.exists()) {
    return add(
        "absent", "No steady cycle is significant.",
        {fmt::format("The channels may still share one of {}, so the tests below allow for it.",
                     study_.describe_cycle(study_.cycle.length))});
  }
  if (study_.steady.empty()) {
    return add("absent",
               "No steady cycle: nothing that the channels share keeps time like a clock.");
  }
  std::vector<std::string> details;
  for (std::size_t k = 0; k < study_.steady.size(); ++k) {
    const rhythms::SteadyCycle& cycle = study_.steady[k];
    const auto name = rhythms::calendar_name(cycle.period, study_.series);
    details.push_back(fmt::format(
        "{}: {:.1f}% of a channel's variance, alignment {}, {}{}.",
        name ? "The " + *name : study_.describe_cycle(cycle.period), 100 * cycle.strength,
        with_interval(timings_.of_cycles[k].alignment, 1), cycle_p_value(cycle.p_value),
        study_.is_significant(cycle.p_value) ? "" : ", not significant"));
  }
  const std::size_t found = significant(each(study_.steady, &rhythms::SteadyCycle::p_value)).size();
  add(found > 0 ? "found" : "absent",
      found > 0 ? fmt::format("The channels share {}.", count_of(found, "steady cycle"))
                : "No steady cycle is significant.",
      details);
}

std::string Verdicts::remarks_on(std::size_t band) const {
  const std::vector<double>& grid = study_.grid.periods;
  const rhythms::Band& peak = bands_.peaks[band];
  std::string remarks;
  if (const auto k = study_.cycle.harmonic_at(grid[peak.period])) {
    remarks +=
        fmt::format("; harmonic {} of {}", *k, study_.series.describe_length(study_.cycle.day));
  }
  if (!study_.finds_bands()) return remarks;
  std::size_t carrier = peak.period;
  for (const std::size_t other : significant(bands_.p_value)) {
    const std::size_t at = bands_.periods[other];
    if (study_.lines.power[at] >
            std::max(2 * study_.lines.power[peak.period], study_.lines.power[carrier]) &&
        grid[at] < 4 * grid[peak.period] &&
        study_.cycle.makes_side_band(grid[at], grid[peak.period])) {
      carrier = at;
    }
  }
  if (carrier != peak.period)
    remarks += "; perhaps a side band of " + study_.describe_period(carrier);
  if (peak.first == 0 || peak.last + 1 == grid.size()) remarks += "; at an end of the range";
  return remarks;
}

std::string Verdicts::evidence_on(std::size_t band) const {
  std::string text;
  const rhythms::BlockEstimate& alignment = timings_.of_bands[band].alignment;
  if (!study_.is_lagged() && !std::isnan(alignment.value)) {
    text = fmt::format("alignment {} against {:.2f}, ", with_interval(alignment, 1),
                       bands_.null_agreement[band]);
  }
  text += std::isnan(bands_.rate[band])
              ? "no two channels are ever active together"
              : fmt::format("{:.1f}% linked against {:.1f}%", 100 * bands_.rate[band],
                            100 * bands_.null_rate[band]);
  return text + fmt::format(", p = {:.2g}, {}", bands_.p_value[band],
                            study_.is_significant(bands_.p_value[band]) ? "significant"
                                                                        : "not significant");
}

void Verdicts::add_bands() {
  std::vector<std::string> details;
  for (std::size_t band = 0; band < bands_.size(); ++band) {
    details.push_back(fmt::format("{}: {}{}.", name_of(band), evidence_on(band), remarks_on(band)));
  }
  const std::size_t found = significant(bands_.p_value).size();
  const std::string_view delayed = study_.is_lagged() ? " with a delay" : "";
  if (found == 0) {
    return add("absent",
               fmt::format("No {}band: no one rhythm stands out in which the channels lock{}{}.",
                           bands_.size() > 0 ? "significant " : "", delayed, beyond()),
               details);
  }
  add("found",
      fmt::format("The channels lock more than their surrogates{} in {} of {}{}.", delayed, found,
                  count_of(bands_.size(), "band"), beyond()),
      details);
  if (study_.cycle.exists() && bands_.usual_null_rate > 0.1) {
    add("caution",
        fmt::format("The shared schedule alone links about {:.0f}% of the pairs.",
                    100 * bands_.usual_null_rate),
        {"Days on which all channels depart from it, as for holidays or weather, add to that."});
  }
}

void Verdicts::add_spread() {
  const Spread& spread = bands_.spread;
  if (!study_.is_significant(spread.p_value)) return;
  const std::string range = spread.first == spread.last
                                ? "near " + study_.describe_period(spread.first)
                                : fmt::format("from {} to {}", study_.describe_period(spread.first),
                                              study_.describe_period(spread.last));
  if (!spread.is_broad) {
    return add(
        "caution", fmt::format("The channels also agree at periods {}, without a peak.", range),
        {fmt::format("Shared events, steps or weather can do that (p = {:.2g}).", spread.p_value)});
  }
  add("found", fmt::format("The channels depend on each other at nearly all periods{}.", beyond()),
      {fmt::format("It shows {}{} (p = {:.2g}).", range,
                   std::isnan(spread.alignment)
                       ? ""
                       : fmt::format(", and adds {:.2f} to the alignment", spread.alignment),
                   spread.p_value),
       "Shared events do that, and so do sensors that pick up the same sources."});
}

void Verdicts::add_leads() {
  std::vector<std::string> details;
  bool is_asked = false;
  const auto add_timing = [&](const std::string& name, const Timing& timing) {
    is_asked = true;
    const std::string text = who_leads(timing, study_);
    if (!text.empty()) details.push_back(fmt::format("{}: {}.", name, text));
  };
  for (const std::size_t k : significant(each(study_.steady, &rhythms::SteadyCycle::p_value))) {
    add_timing("The cycle of " + study_.describe_cycle(study_.steady[k].period),
               timings_.of_cycles[k]);
  }
  for (const std::size_t band : significant(bands_.p_value)) {
    add_timing("The band at " + name_of(band), timings_.of_bands[band]);
  }
  if (!is_asked) return;
  add(details.empty() ? "absent" : "found",
      details.empty() ? "No channel is clearly ahead of the others or behind them."
                      : "Some channels are ahead of the group's mean, or behind it.",
      details);
}

void Verdicts::add_contrast(const Contrast& contrast) {
  const std::vector<std::string>& names = study_.series.conditions.names;
  const std::string both = fmt::format("'{}' to '{}'", names[0], names[1]);
  std::vector<std::string> details;
  for (const std::size_t band : significant(bands_.p_value)) {
    const Timing& timing = timings_.of_bands[band];
    details.push_back(fmt::format(
        "{}: alignment {:.2f} and {:.2f}, a change of {}; {:.1f}% and {:.1f}% linked; p = {:.2g}.",
        name_of(band), timing.alignment_in[0].value, timing.alignment_in[1].value,
        with_interval(contrast.alignment[band], 2), 100 * timing.link_rate_in[0].value,
        100 * timing.link_rate_in[1].value, contrast.p_value[band]));
  }
  if (details.empty()) return add("absent", fmt::format("No band to compare from {}.", both));
  const std::size_t found = significant(contrast.p_value).size();
  add(found > 0 ? "found" : "absent",
      found > 0 ? fmt::format("Synchrony changes from {} in {}.", both, count_of(found, "band"))
                : fmt::format("No band changes significantly from {}.", both),
      details);
}

}  // namespace crowdspin::studies
