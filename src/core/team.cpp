#include "crowdspin/core/team.hpp"

#include <utility>

#include "crowdspin/core/parallel.hpp"

namespace crowdspin {
namespace {

thread_local const Team* present_team = nullptr;

}  // namespace

Team::Team(std::size_t member, std::size_t size, Exchange exchange)
    : member_(member), size_(size), exchange_(std::move(exchange)) {
  present_team = this;
}

Team::~Team() { present_team = nullptr; }

void Team::share(std::size_t blocks, const std::function<void(std::size_t)>& work,
                 const std::function<Bytes(std::size_t)>& save,
                 const std::function<void(std::size_t, std::string_view)>& load) {
  if (present_team == nullptr || present_team->size_ == 1 || blocks < 2) {
    return parallel_for(blocks, work);
  }
  // Within a block, a member works alone. An exception ends the team's work.
  const Team& team = *std::exchange(present_team, nullptr);
  std::vector<Bytes> own((blocks + team.size_ - 1 - team.member_) / team.size_);
  parallel_for(own.size(), [&](std::size_t turn) {
    work(team.member_ + turn * team.size_);
    own[turn] = save(team.member_ + turn * team.size_);
  });
  present_team = &team;
  const std::vector<Bytes> all = team.exchange_(pack(own));
  for (std::size_t member = 0; member < team.size_; ++member) {
    if (member == team.member_) continue;
    const auto theirs = unpack<std::vector<Bytes>>(all[member]);
    for (std::size_t turn = 0; turn < theirs.size(); ++turn) {
      load(member + turn * team.size_, theirs[turn]);
    }
  }
}

}  // namespace crowdspin
