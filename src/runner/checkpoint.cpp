#include "crowdspin/runner/checkpoint.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "crowdspin/core/checksum.hpp"
#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"

namespace crowdspin::runner {
namespace {

std::vector<std::string> differences(Fingerprint before, Fingerprint now) {
  for (const auto& entry : before) now.try_emplace(entry.first);
  const auto shown = [](const std::string& value) {
    return value.empty() ? "unset" : quote(value);
  };
  std::vector<std::string> changes;
  for (const auto& [name, value] : now) {
    if (before[name] == value) continue;
    changes.push_back(fmt::format("{} was {} and is {}", name, shown(before[name]), shown(value)));
  }
  return changes;
}

}  // namespace

std::size_t Checkpoint::carry_slabs_over(const std::string& from, const std::string& to) {
  std::size_t lost_in_all = 0;
  for (auto& [name, stored] : slabs) {
    const std::vector<std::size_t> lost = stored.carry_over(from, to);
    lost_in_all += lost.size();
    tasks::StageRecord& record = stages.at(name);
    for (const std::size_t task : lost) record.rows.at(task).reset();
    // One task's part cannot be taken out of a sum.
    if (!lost.empty() && !record.sum.empty()) stages.erase(name);
  }
  std::erase_if(slabs, [this](const auto& entry) { return !stages.contains(entry.first); });
  return lost_in_all;
}

Bytes Checkpoint::encode() const {
  Bytes bytes = pack(fingerprint, processors, stages, slabs, draft_tag, std::uint64_t{0});
  const std::size_t end = bytes.size() - sizeof(std::uint64_t);
  bytes.replace(end, sizeof(std::uint64_t), pack(checksum({bytes.data(), end})));
  return bytes;
}

Checkpoint Checkpoint::decode(std::string_view bytes, const Fingerprint& expected,
                              std::string_view source, std::string_view remedy) {
  const std::size_t end = bytes.size() - std::min(bytes.size(), sizeof(std::uint64_t));
  if (bytes.substr(end) != pack(checksum(bytes.substr(0, end)))) {
    throw InputError("{} is damaged. {}", source, remedy);
  }
  // The fingerprint comes first and names the build, so only our own layout is read further.
  std::vector<std::string> changes = differences(unpack<Fingerprint>(bytes), expected);
  if (!changes.empty()) {
    changes.resize(std::min<std::size_t>(changes.size(), 5));
    throw InputError("{} belongs to another run: {}. {}", source, fmt::join(changes, "; "), remedy);
  }
  Checkpoint checkpoint;
  unpack_into(bytes, checkpoint.fingerprint, checkpoint.processors, checkpoint.stages,
              checkpoint.slabs, checkpoint.draft_tag);
  return checkpoint;
}

}  // namespace crowdspin::runner
