#include "crowdspin/network/generator.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::network {
namespace {

struct Form {
  std::string_view text;
  std::size_t fewest_parameters;
  std::size_t most_parameters;
};

// In the order of Generator::Family.
constexpr std::array<Form, 8> generator_forms{{{"clique:N[:REMOVED]", 1, 2},
                                               {"er:N:DEGREE", 2, 2},
                                               {"ba:N:DEGREE", 2, 2},
                                               {"ws:N:DEGREE:REWIRING", 3, 3},
                                               {"regular:N:DEGREE", 2, 2},
                                               {"lattice:SIDE[:SIDE[:SIDE]]", 1, 3},
                                               {"blocks:COUNT:SIZE:INSIDE:OUTSIDE", 4, 4},
                                               {"karate", 0, 0}}};

void require_that(bool holds, std::string_view rule) {
  if (!holds) throw InputError("{}", rule);
}

bool is_multiple(double value, double of) { return std::fmod(value, of) == 0; }

double require_size(double value, std::string_view name) {
  if (value < 1 || !is_multiple(value, 1)) {
    throw InputError("{} must be a whole number, 1 or more", name);
  }
  return value;
}

}  // namespace

std::vector<std::string> Generator::forms() {
  std::vector<std::string> texts;
  texts.reserve(generator_forms.size());
  for (const Form& form : generator_forms) texts.emplace_back(form.text);
  return texts;
}

std::optional<Generator> Generator::parse(std::string_view text, bool directed) {
  const auto parts = split(text, ':');
  const auto* const form = std::ranges::find(generator_forms, lower_case(parts.front()),
                                             [](const Form& f) { return split(f.text, ':')[0]; });
  if (form == generator_forms.end()) return std::nullopt;

  Generator generator;
  generator.family_ = static_cast<Family>(form - generator_forms.begin());
  generator.directed_ = directed;
  try {
    const std::size_t count = parts.size() - 1;
    require_that(count >= form->fewest_parameters && count <= form->most_parameters,
                 "the number of parameters is wrong");
    for (const std::string_view part : std::span(parts).subspan(1)) {
      const double number = parse_number(part).value_or(-1);
      if (number < 0) throw InputError("{} is not a number of 0 or more", quote(part));
      generator.parameters_.push_back(number);
    }
    generator.measure();
  } catch (const InputError& error) {
    throw InputError("--network {}: {}. The form is {}.", quote(text), error.what(), form->text);
  }
  if (directed && generator.family_ != Family::er && generator.family_ != Family::blocks) {
    throw InputError("--directed applies to files, er and blocks, but not to {}. Leave it out.",
                     quote(text));
  }
  return generator;
}

void Generator::measure() {
  const auto& given = parameters_;
  double degree = 0;
  switch (family_) {
    case Family::clique:
      nodes_ = require_size(given[0], "N");
      random_ = given.size() == 2 && given[1] > 0;
      degree = random_ ? nodes_ - 1 : 0;
      require_that(!random_ || (is_multiple(given[1], 1) && given[1] <= nodes_ * degree / 2),
                   "REMOVED must be a whole number, at most N(N - 1)/2");
      break;
    case Family::ws:
      require_that(given[2] <= 1, "REWIRING is a probability, from 0 to 1");
      [[fallthrough]];
    case Family::ba:
      require_that(given[1] >= 2 && is_multiple(given[1], 2), "DEGREE must be even, 2 or more");
      [[fallthrough]];
    case Family::regular:
      require_that(is_multiple(given[1], 1) && is_multiple(given[0] * given[1], 2),
                   "DEGREE must be a whole number, and N times DEGREE even");
      [[fallthrough]];
    case Family::er:
      nodes_ = require_size(given[0], "N");
      degree = given[1];
      require_that(degree <= nodes_ - 1, "DEGREE can be at most N - 1");
      break;
    case Family::lattice:
      random_ = false;
      nodes_ = 1;
      for (const double side : given) nodes_ *= require_size(side, "SIDE");
      degree = 2 * static_cast<double>(given.size());
      break;
    case Family::blocks:
      nodes_ = require_size(given[0], "COUNT") * require_size(given[1], "SIZE");
      degree = given[2] + given[3];
      require_that(given[0] <= 5000, "COUNT can be at most 5,000");
      require_that(given[2] <= given[1] - 1 && given[3] <= nodes_ - given[1],
                   "the mean degrees INSIDE and OUTSIDE a block exceed the nodes that are there");
      break;
    case Family::karate:
      random_ = false;
      break;
  }
  stored_ties_ = nodes_ * degree / (directed_ ? 1 : 2);
  if (nodes_ > max_nodes || nodes_ * degree > max_arcs) {
    throw InputError("the limits are {} nodes and {} arcs", with_commas(max_nodes),
                     with_commas(max_arcs));
  }
}

double Generator::bytes() const {
  // Blocks are drawn from a table with a chance for each pair of them.
  const double chances = family_ == Family::blocks ? parameters_[0] * parameters_[0] : 0;
  return 32 * nodes_ + 72 * stored_ties_ + 8 * chances;
}

std::vector<std::uint32_t> Generator::blocks() const {
  if (family_ != Family::blocks) return {};
  std::vector<std::uint32_t> block(static_cast<std::size_t>(nodes_));
  const auto size = static_cast<Node>(parameters_[1]);
  for (Node node = 0; node < block.size(); ++node) block[node] = node / size;
  return block;
}

}  // namespace crowdspin::network
