#pragma once

#include <cmath>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "crowdspin/runner/checkpoint.hpp"
#include "crowdspin/tasks/executor.hpp"
#include "crowdspin/tasks/results.hpp"

namespace crowdspin::store {
class SlabWriter;
}

namespace crowdspin::runner {

class Output;
class World;

struct Settings {
  std::string output;
  Fingerprint fingerprint{};  ///< Only the root's is used.
  std::vector<std::string> processors{};
  bool overwrite = false;
  bool restart = false;  ///< Discard a checkpoint.
  bool extend = false;   ///< Start from the stages kept in the existing output.
  double started = 0;    ///< When, by `elapsed_seconds`, the two times below began.
  double time_limit = INFINITY;
  double checkpoint_every = INFINITY;
};

/// The executor of a run that ends in a file. It saves checkpoints and resumes from them, and slabs
/// go straight to the file. A stop throws Failure::stopped once the checkpoint is safe.
class Runner final : public tasks::Executor {
 public:
  /// Claims the output and loads its checkpoint, if there is one.
  Runner(World& world, tasks::Observer& observer, Settings settings);
  ~Runner() override;

  [[nodiscard]] bool keeps_results() const override { return ranks().is_root(); }
  /// Each CPU model and vector target that has worked on the run, on the root alone.
  [[nodiscard]] const std::vector<std::string>& processors() const { return state_.processors; }
  [[nodiscard]] double longest_checkpoint() const { return longest_checkpoint_; }
  /// On the root, adds the finished stages to `results`, for a later `Settings::extend`.
  void keep_for_extension(tasks::Results& results);

  /// The root calls `write` with the draft's name, then gives that file the output's name. If that
  /// fails, it saves a checkpoint with all the work.
  void publish(const std::function<void(const std::string&)>& write);

 private:
  tasks::StageRecord begin_stage(const tasks::Stage& stage) override;
  void advance_stage(tasks::StageRun& run, double deadline) override;
  void store_slabs(const tasks::Stage& stage, const tasks::SlabBatch& batch) override;
  std::vector<tasks::Array> end_stage(const tasks::Stage& stage,
                                      tasks::StageRecord&& record) override;

  void load_state();
  void take_over_slabs();
  void write_checkpoint();
  void save(tasks::StageRun& run);
  void run_round(tasks::StageRun& run, double deadline);
  void writing_slabs(const std::function<void()>& write);

  World& world_;
  Settings settings_;
  std::unique_ptr<Output> output_;  ///< On the root.
  std::string draft_;
  std::unique_ptr<store::SlabWriter> slab_writer_;
  Checkpoint state_;
  double next_checkpoint_;
  double longest_checkpoint_ = 0;
  std::set<std::string> begun_;
  bool stop_agreed_ = false;
};

}  // namespace crowdspin::runner
