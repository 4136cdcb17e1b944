#include "crowdspin/inputs/codes.hpp"
#include "crowdspin/inputs/groups.hpp"
#include "fuzz.hpp"

// Tables of groups, and of coders' codes.
void crowdspin::fuzz::read(Case& input) {
  using fieldstudy::Scale;
  using Texts = std::vector<std::string>;
  const Texts files = input.files();
  if (input.text().find("size") != std::string::npos) {
    inputs::read_groups(files, input.format());
    return;
  }
  const inputs::CodeRequest request{
      input.pick({Scale::nominal, Scale::ordinal, Scale::interval, Scale::ratio}),
      input.pick<Texts>({{}, {"a", "3"}}), input.pick<Texts>({{}, {"low", "high"}})};
  const inputs::CodeTable table = inputs::read_codes(files[0], request, input.format());
  expect(table.codes.columns() == table.coders.size());
}
