#include <cmath>

#include "crowdspin/inputs/network_file.hpp"
#include "fuzz.hpp"

void crowdspin::fuzz::read(Case& input) {
  using inputs::NetworkForm;
  const inputs::NetworkRequest request{
      input.format(), input.pick({false, true}),
      input.pick<std::vector<std::string>>({{}, {"2", "3"}, {"a", "b", "3"}}),
      input.pick<std::string>({"", "none", "w"}),
      input.pick({NetworkForm::detect, NetworkForm::edges, NetworkForm::matrix})};
  network::TieList list = inputs::read_network(input.files()[0], request).ties;
  expect(list.names.empty() || list.names.size() == list.nodes);
  expect(list.weights.empty() || list.weights.size() == list.ties.size());
  for (const network::Tie tie : list.ties) expect(tie.from < list.nodes && tie.to < list.nodes);
  for (const double weight : list.weights) expect(std::isfinite(weight) && weight >= 0);
  expect(network::Network(std::move(list)).nodes() > 0);
}
