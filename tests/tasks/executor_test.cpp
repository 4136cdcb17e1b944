#include <array>
#include <numeric>

#include "crowdspin/core/interruption.hpp"
#include "crowdspin/core/parallel.hpp"
#include "crowdspin/tasks/memory_executor.hpp"
#include "support/checks.hpp"

namespace crowdspin::tasks {
namespace {

TEST(MemoryExecutor, GivesRowsSumsAndSlabsInTaskOrder) {
  constexpr std::size_t tasks = 2500;  // More than one round's slabs.
  const Stage stage{.name = "all",
                    .tasks = tasks,
                    .sum_size = 1,
                    .slabs = {{"/slabs", {tasks / 2, 2, 3}, element_of<std::int32_t>}}};
  const auto outcome = MemoryExecutor().run(stage, [](Task& task) {
    const std::span slab = task.slab<std::int32_t>();
    std::iota(slab.begin(), slab.end(), 3 * task.index());
    task.sum()[0] += static_cast<std::int64_t>(task.index());
    return task.index() * task.index();
  });
  std::vector<double> counted(3 * tasks);
  std::iota(counted.begin(), counted.end(), 0);
  EXPECT_EQ(outcome.slabs[0].numbers(), counted);
  EXPECT_EQ(outcome.sum[0], tasks * (tasks - 1) / 2);
  EXPECT_EQ(outcome.rows[1234], 1234U * 1234U);
}

TEST(MemoryExecutor, RefusesWhatCannotFit) {
  MemoryExecutor executor;
  EXPECT_REFUSED(executor.plan({{.name = "huge", .task_bytes = 1e18}}, 0, 0, "Less."), "Less.");
  const Stage slabs{.name = "huge", .slabs = {{"/x", {1, 1UL << 60}, element_of<double>}}};
  EXPECT_REFUSED(executor.run(slabs, [](Task&) {}), "--output");
}

// Neither task would ever end.
TEST(MemoryExecutor, StopsAtAPausePointOrBetweenBlocks) {
  const std::array<std::function<void(Task&)>, 2> ways{
      [](Task& task) { task.pause_point(); }, [](Task&) { parallel_for(4, [](std::size_t) {}); }};
  for (const auto& look : ways) {
    Ranks alone;
    Observer observer;
    const auto endless = [&](Task& task) {
      task.state([] { return 0; });
      observer.stop_requested = true;
      for (;;) look(task);
    };
    EXPECT_THROW(MemoryExecutor(alone, observer).run({.name = "endless", .tasks = 4}, endless),
                 Interrupted);
  }
}

}  // namespace
}  // namespace crowdspin::tasks
