#include "crowdspin/core/series.hpp"

#include "crowdspin/core/clock.hpp"
#include "crowdspin/core/error.hpp"

namespace crowdspin {

double Series::to_samples(Duration duration, std::string_view option) const {
  if (!duration.has_unit) return duration.value;
  if (!has_clock) {
    throw InputError(
        "{} is {}, but the input has no times. Give a bare number of samples, name the times "
        "with --time-column, or give --rate.",
        option, describe_seconds(duration.value));
  }
  return duration.value / step;
}

std::string Series::describe_length(double length_in_samples) const {
  const double seconds = length_in_samples * step;
  // Weekly data is spoken of in weeks.
  constexpr double week = 7 * 86'400;
  if (has_clock && step == week && length_in_samples < 10 && length_in_samples != 1) {
    return fmt::format("{:.2g} weeks", length_in_samples);
  }
  if (has_clock) return describe_seconds(seconds);
  if (length_in_samples == 1) return "1 sample";
  return fmt::format("{:.{}f} samples", length_in_samples,
                     length_in_samples < 100 && std::fmod(length_in_samples, 1) != 0 ? 1 : 0);
}

std::string Series::describe_sample(std::size_t sample) const {
  if (!has_clock) return fmt::format("sample {}", sample + 1);
  const double microseconds = std::round(1e6 * (start + step * static_cast<double>(sample)));
  return has_dates ? format_date(static_cast<std::int64_t>(microseconds))
                   : fmt::format("{} s", microseconds / 1e6);
}

}  // namespace crowdspin
