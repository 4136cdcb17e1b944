#include "crowdspin/cooperation/turmoil.hpp"

#include "crowdspin/core/statistics.hpp"

namespace crowdspin::cooperation {

double ObservedTurmoil::end() const {
  std::vector<double> gaps;
  for (std::size_t row = 1; row < times.size(); ++row) gaps.push_back(times[row] - times[row - 1]);
  return times.back() + quantile(gaps, 0.5);
}

}  // namespace crowdspin::cooperation
