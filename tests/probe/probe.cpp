// A command that uses every feature of the runner and can be made to fail. Its results have closed
// forms, which tests/end_to_end/test_runner.py checks.
#include <chrono>
#include <fstream>
#include <thread>

#include "cli/program.hpp"
#include "studies/common/job.hpp"

namespace crowdspin::studies {
namespace {

struct Counter {
  std::size_t steps = 0;
  Random random;
  std::uint64_t mixed = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(steps, random, mixed);
  }
};

const Catalogue& probe_datasets() {
  using enum tasks::Drift;
  static const Catalogue catalogue{{{"/probe/slabs", "task half place", "1", rounding, "Counted"},
                                    {"/probe/sum", "half", "1", rounding, "Of 1 and of the index"},
                                    {"/probe/chains", "task", "1", rounding, "Random bits"},
                                    {"/probe/squares", "surrogate", "1", rounding, "Of the index"},
                                    {"/probe/count", "", "1", rounding, "Of surrogates"}}};
  return catalogue;
}

/// It is its own settings.
class Probe final : public commands::Command, public StudySettings {
 public:
  StudySettings& study_settings() override { return *this; }
  void read(const commands::Reading& /*reading*/) override {}

  void declare(settings::Set& set) override {
    set.add("input", input_, "Any file").names_files();
    set.add("tasks", tasks_, "Of the first two stages");
    set.add("width", width_, "Of a slab");
    set.add("steps", steps_, "Of a long task");
    set.add("surrogates", surrogates_, "Of the last stage").incidental();
    set.add("delay", delay_, "Of each step").incidental();
    set.add("fail-task", fail_task_, "This long task throws").incidental();
    set.add("fail-slab", fail_slab_, "This slab's task throws").incidental();
    set.add("log", log_, "Gets a line for each task or step that is run").incidental();
  }

  void step(std::string_view stage) const {
    std::this_thread::sleep_for(std::chrono::duration<double>(delay_.value));
    if (!log_.empty()) std::ofstream(log_, std::ios::app) << fmt::format("{}\n", stage);
  }

  tasks::Results run(tasks::Executor& executor) override {
    Job job(*this, executor, probe_datasets());
    const Stage slabs{
        .name = "slabs",
        .tasks = 2 * tasks_,
        .sum_size = 2,
        .slabs = {{"/probe/slabs", {tasks_, 2, width_}, tasks::element_of<std::int32_t>}}};
    const Stage chains{.name = "chains", .tasks = tasks_, .task_seconds = 60};
    const Stage nulls{.name = "nulls", .tasks = surrogates_, .sum_size = 1, .extendable = true};
    job.plan({slabs, chains, nulls}, 0, 0, "Use a smaller --width.");

    const auto fill_slab = [&](Task& task) {
      if (task.index() == fail_slab_) throw std::runtime_error("the slab failed");
      step("slabs");
      auto value = static_cast<std::int32_t>(task.index() * width_);
      for (std::int32_t& element : task.slab<std::int32_t>()) element = value++;
      task.sum()[0] += 1;
      task.sum()[1] += static_cast<std::int64_t>(task.index());
    };
    job.put("/probe/sum", job.run(slabs, fill_slab).sum);

    const auto run_chain = [&](Task& task) {
      if (task.index() == fail_task_) throw std::runtime_error("the task failed");
      Counter& counter = task.state(
          [&] { return Counter{.random = Random(job.key("chain").child(task.index()))}; });
      while (counter.steps < steps_) {
        step("chains");
        counter.mixed ^= counter.random() + counter.steps++;
        task.pause_point(static_cast<double>(counter.steps) / static_cast<double>(steps_));
      }
      return counter.mixed;
    };
    job.put("/probe/chains", job.run(chains, run_chain).rows);

    const auto outcome = job.run(nulls, [&](Task& task) {
      step("nulls");
      task.sum()[0] += 1;
      return task.index() * task.index();
    });
    job.put("/probe/squares", outcome.rows);
    job.put("/probe/count", outcome.sum[0]);
    job.say("Done.");
    return job.finish();
  }

 private:
  std::string input_;
  std::size_t tasks_ = 5;
  std::size_t width_ = 3;
  std::size_t steps_ = 4;
  std::size_t surrogates_ = 6;
  Duration delay_;
  std::optional<std::size_t> fail_task_;
  std::optional<std::size_t> fail_slab_;
  std::string log_;
};

}  // namespace
}  // namespace crowdspin::studies

int main(int count, char** words) {
  using namespace crowdspin;
  const commands::CommandEntry probe{.name = "probe",
                                     .summary = "Tests",
                                     .make = []() -> std::unique_ptr<commands::Command> {
                                       return std::make_unique<studies::Probe>();
                                     },
                                     .datasets = studies::probe_datasets,
                                     .extendable = true};
  return cli::run_program({&probe, 1}, {words + 1, words + count});
}
