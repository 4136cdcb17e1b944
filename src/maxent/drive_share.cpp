#include "crowdspin/core/series.hpp"
#include "crowdspin/core/statistics.hpp"
#include "crowdspin/maxent/controls.hpp"

namespace crowdspin::maxent {
namespace {

DriveShare share_of_height(double Heights::*height, const Comparison& heights,
                           std::span<const Comparison> replicates) {
  const auto excess_of = [=](const Comparison& c) { return c.data.*height - c.shifted.*height; };
  const auto drive_of = [=](const Comparison& c) { return c.traded.*height - c.shifted.*height; };
  const double excess = excess_of(heights);
  const double share = drive_of(heights) / excess;
  std::vector<double> excesses;
  std::vector<double> misses;  // The ratio is linearized, as a replicate's own can be of any size.
  for (const Comparison& replicate : replicates) {
    if (is_missing(excess_of(replicate) + drive_of(replicate))) continue;
    excesses.push_back(excess_of(replicate));
    misses.push_back(drive_of(replicate) - share * excess_of(replicate));
  }
  if (misses.size() < 2) return {missing, missing, missing};
  const double t = student_quantile(0.975, static_cast<double>(misses.size() - 1));
  if (!(excess > t * standard_deviation(excesses))) return {missing, missing, missing};
  const double reach = t * standard_deviation(misses) / excess;
  return {share, share - reach, share + reach, height == &Heights::at_fit};
}

}  // namespace

Heights Heights::of(const HeatCapacity& heat, double peak) {
  constexpr double near = 1.25;
  return {heat.height_near(peak, near), peak * near < 1 ? heat.height_near(1, 1) : missing};
}

DriveShare drive_share(const Comparison& heights, std::span<const Comparison> replicates) {
  const DriveShare near_peak = share_of_height(&Heights::near_peak, heights, replicates);
  const DriveShare at_fit = share_of_height(&Heights::at_fit, heights, replicates);
  return at_fit.value < near_peak.value ? at_fit : near_peak;
}

}  // namespace crowdspin::maxent
