#include "studies/trace/first_movers.hpp"

#include "crowdspin/cooperation/join_order.hpp"
#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/series.hpp"
#include "crowdspin/core/text.hpp"
#include "studies/common/estimates.hpp"

namespace crowdspin::studies {
namespace {

/// "2 (ann, bob, cy)".
std::string with_members(const Parts& parts, std::size_t part,
                         const std::vector<std::string>& node_names) {
  std::vector<std::string> members;
  for (std::size_t node = 0; node < node_names.size(); ++node) {
    if (parts.of_node[node] == part) members.push_back(node_names[node]);
  }
  return fmt::format("{} ({})", parts.names[part], list_names(members, 6));
}

}  // namespace

void put_join_order(Job& job, const Parts& parts, const std::vector<std::string>& node_names,
                    const cooperation::Batches& batches,
                    std::span<const cooperation::TraceTally> tallies) {
  const auto order = find_join_order(batches, tallies, parts.of_node, parts.names.size());
  const std::vector<std::size_t>& first = order.first_movers;
  std::vector<std::uint8_t> is_first(parts.names.size());
  for (const std::size_t part : first) is_first[part] = 1;
  put_estimates(job, parts.path + "/join_rank", order.rank, {parts.names.size()});
  job.put(parts.path + "/first_mover", is_first);

  const bool single = parts.path == "/node";
  const std::string_view kind = single ? "member" : "community";
  if (is_missing(order.average)) {
    if (single) job.say("No run burst, so there is no order of joining.");
  } else if (first.empty()) {
    job.say("No {} stands out as a first mover in these runs.", kind);
  } else {
    const auto names = each(first, [&](std::size_t part) {
      return single ? parts.names[part] : with_members(parts, part, node_names);
    });
    job.say(
        "{} to join a burst: {}{}. The earliest comes in place {:.1f} ± {:.2g}; the average is "
        "{:.1f}.",
        single ? "First" : "First community", list_names(names),
        first.size() > 1 ? ", which these runs do not tell apart" : "", order.rank.value[first[0]],
        order.rank.error[first[0]], order.average);
  }
}

}  // namespace crowdspin::studies
