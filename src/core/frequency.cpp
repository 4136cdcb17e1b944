#include "crowdspin/core/frequency.hpp"

#include <cmath>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin {

std::optional<double> parse_frequency(std::string_view text) {
  const std::string plain = lower_case(trim(text));
  if (!plain.ends_with("hz")) return std::nullopt;
  const bool is_kilo = plain.ends_with("khz");
  const std::optional<double> number =
      parse_number(trim(std::string_view(plain).substr(0, plain.size() - (is_kilo ? 3 : 2))));
  if (!number) return std::nullopt;
  const double hertz = *number * (is_kilo ? 1e3 : 1);
  if (hertz <= 0 || !std::isnormal(hertz)) {
    throw InputError("{} has no period. Give a frequency above 0 Hz.", quote(text));
  }
  return hertz;
}

std::string describe_hertz(double hertz) {
  return hertz < 999.5 ? fmt::format("{:.3g} Hz", hertz) : fmt::format("{:.4g} kHz", hertz / 1e3);
}

}  // namespace crowdspin
