#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace crowdspin {

/// The hertz in `10Hz` or `1kHz`; nothing for other text. Refuses a frequency without a period.
std::optional<double> parse_frequency(std::string_view text);

/// "10.2 Hz", "1.5 kHz".
std::string describe_hertz(double hertz);

}  // namespace crowdspin
