#include "commands/synth_table.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "crowdspin/core/clock.hpp"

namespace crowdspin::commands {

void write_synth_table(const tasks::Results& results, std::ostream& stream) {
  const std::vector<std::string> names = results.texts("/series/channel");
  const std::vector<double> seconds = results.numbers("/series/time");
  const auto* const counts =
      reinterpret_cast<const double*>(results.at("/series/values").bytes().data());
  stream << fmt::format("# {}\ntime,{}\n", results.attributes().at("/series").at("origin").bytes(),
                        fmt::join(names, ","));
  std::string line;
  for (std::size_t t = 0; t < seconds.size(); ++t) {
    line = format_date(std::llround(seconds[t]) * 1'000'000);
    std::ranges::replace(line, ' ', 'T');
    for (std::size_t channel = 0; channel < names.size(); ++channel) {
      const fmt::format_int count(static_cast<std::int64_t>(counts[channel * seconds.size() + t]));
      (line += ',').append(count.data(), count.size());
    }
    stream << (line += '\n');
  }
}

}  // namespace crowdspin::commands
