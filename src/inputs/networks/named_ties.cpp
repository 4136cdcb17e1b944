#include "inputs/networks/named_ties.hpp"

#include "inputs/networks/formats.hpp"

namespace crowdspin::inputs {

void NamedTies::add(std::string_view from, std::string_view to, double weight) {
  add_tie(input_.ties, {}, weight, path_);
  ends_[waiting_++] = from;
  ends_[waiting_++] = to;
  if (waiting_ == ends_.size()) look_up_ends();
}

const NameIndex& NamedTies::look_up_ends() {
  constexpr std::size_t between_checks = 1U << 18U;
  const std::size_t before = nodes_.size();
  for (std::size_t end = 0; end < waiting_; ++end) nodes_.prefetch(ends_[end]);
  const auto ties = std::span(input_.ties.ties).last(waiting_ / 2);
  for (std::size_t i = 0; i < ties.size(); ++i) {
    ties[i] = {nodes_.add(ends_[2 * i]), nodes_.add(ends_[2 * i + 1])};
  }
  waiting_ = 0;
  if (nodes_.size() / between_checks > before / between_checks) {
    require_nodes(static_cast<double>(nodes_.size()), path_);
  }
  return nodes_;
}

void NamedTies::finish() {
  if (const auto note = look_up_ends().merge_note()) input_.notes.push_back(*note);
  order_nodes(input_.ties, std::exchange(nodes_, {}).names());
}

void order_nodes(network::TieList& list, std::vector<std::string> names) {
  const std::vector<std::uint32_t> order = natural_order(names);
  std::vector<network::Node> place(order.size());
  list.nodes = order.size();
  list.names.reserve(order.size());
  for (const std::uint32_t node : order) {
    place[node] = static_cast<network::Node>(list.names.size());
    list.names.push_back(std::move(names[node]));
  }
  for (network::Tie& tie : list.ties) tie = {place[tie.from], place[tie.to]};
}

}  // namespace crowdspin::inputs
