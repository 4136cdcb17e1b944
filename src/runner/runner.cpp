#include "crowdspin/runner/runner.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "crowdspin/core/clock.hpp"
#include "crowdspin/core/error.hpp"
#include "crowdspin/runner/output.hpp"
#include "crowdspin/runner/world.hpp"
#include "crowdspin/store/reader.hpp"
#include "crowdspin/store/slabs.hpp"

namespace crowdspin::runner {
namespace {

using tasks::Stage;
using tasks::StageRecord;

constexpr const char* extension_dataset = "/provenance/stages";

/// Leaves time for the running tasks to end and for the checkpoint to be written.
double time_to_stop(double time_limit) { return time_limit - std::min(0.2 * time_limit, 60.0); }

}  // namespace

Runner::Runner(World& world, tasks::Observer& observer, Settings settings)
    : Executor(world, observer),
      world_(world),
      settings_(std::move(settings)),
      next_checkpoint_(settings_.started + settings_.checkpoint_every) {
  if (world_.is_root()) {
    output_ = std::make_unique<Output>(settings_.output, settings_.overwrite || settings_.extend);
    load_state();
  }
  world_.agree();
}

Runner::~Runner() = default;

void Runner::load_state() {
  const std::string& output = settings_.output;
  if (settings_.restart) std::filesystem::remove(checkpoint_path(output));
  if (const std::optional<Bytes> bytes = output_->read_checkpoint()) {
    state_ = Checkpoint::decode(*bytes, settings_.fingerprint, checkpoint_path(output),
                                "Undo the change to resume, or add --restart to start afresh.");
    checkpoint_has_slabs_ = state_.has_slabs();
  } else if (settings_.extend) {
    const store::Reader earlier(output);
    if (!earlier.has(extension_dataset)) {
      throw InputError("--extend: {} is not a result that can be extended.", output);
    }
    state_ = Checkpoint::decode(earlier.bytes(extension_dataset), settings_.fingerprint, output,
                                "--extend needs the same command, with only --surrogates raised.");
  }
  state_.fingerprint = settings_.fingerprint;
  for (const std::string& processor : settings_.processors) {
    if (std::ranges::count(state_.processors, processor) == 0)
      state_.processors.push_back(processor);
  }

  if (!std::filesystem::exists(partial_path(output))) state_.forget_slabs();
  output_->keep_partial(state_.has_slabs());
  if (!state_.has_slabs()) std::filesystem::remove(partial_path(output));
}

/// A kill while HDF5 adds datasets can ruin the temporary, so no checkpoint may rely on it then.
void Runner::before_restructuring() {
  if (!std::exchange(checkpoint_has_slabs_, false)) return;
  Checkpoint saved = Checkpoint::decode(output_->read_checkpoint().value_or(""), state_.fingerprint,
                                        checkpoint_path(settings_.output), "Add --restart.");
  saved.forget_slabs();
  output_->write_checkpoint(saved.encode(), false);
}

StageRecord Runner::begin_stage(const Stage& stage) {
  if (!begun_.insert(stage.name).second) throw std::logic_error(stage.name + " is run twice");
  StageRecord record;
  if (world_.is_root()) {
    auto stored = state_.stages.extract(stage.name);
    if (stored && stored.mapped().signature == stage.signature()) {
      record = std::move(stored.mapped());
    } else if (!stage.slabs.empty()) {
      before_restructuring();
      writing(settings_.output,
              [&] { store::create_slab_datasets(partial_path(settings_.output), stage.slabs); });
    }
    if (record.rows.size() > stage.tasks) {
      throw InputError("{} was begun with more surrogates. Ask for at least as many{}.",
                       settings_.output, settings_.extend ? "" : ", or add --restart");
    }
  }
  if (world_.size() > 1) record = unpack<StageRecord>(world_.broadcast(pack(record)));
  record.signature = stage.signature();
  record.has_slabs = !stage.slabs.empty();
  return record;
}

void Runner::save(tasks::StageRun& run) {
  const Stage& stage = run.stage();
  const double start = elapsed_seconds();
  StageRecord& record = run.record();
  if (world_.is_root()) {
    std::swap(state_.stages[stage.name], record);
    checkpoint_has_slabs_ = state_.has_slabs();
    output_->write_checkpoint(state_.encode(), checkpoint_has_slabs_);
    std::swap(state_.stages[stage.name], record);
  }
  world_.agree();
  longest_checkpoint_ = std::max(longest_checkpoint_, elapsed_seconds() - start);
  next_checkpoint_ = elapsed_seconds() + settings_.checkpoint_every;
}

void Runner::advance_stage(tasks::StageRun& run, double deadline) {
  if (stop_agreed_) {
    save(run);
    throw Failure{Failure::stopped,
                  fmt::format("stopped in the stage '{}' and saved {}. Run the same command "
                              "again to resume.",
                              run.stage().name, checkpoint_path(settings_.output))};
  }
  const double stop_time = settings_.started + time_to_stop(settings_.time_limit);
  const auto own_wishes = [&] {
    const double now = elapsed_seconds();
    return tasks::Wishes{observer().stop_requested || now >= stop_time, now >= next_checkpoint_};
  };
  const auto wishes = run.round(std::min({deadline, stop_time, next_checkpoint_}), own_wishes);
  stop_agreed_ = wishes.stop;
  if (wishes.checkpoint && !wishes.stop) save(run);
}

void Runner::store_slabs(const Stage& stage, const tasks::SlabBatch& batch) {
  world_.agree();
  const std::string file = partial_path(settings_.output);
  writing(file, [&] {
    store::write_slabs(file, world_.communicator(), stage.slabs, stage.tasks, batch);
  });
}

std::vector<tasks::Array> Runner::end_stage(const Stage& stage, StageRecord&& record) {
  if (world_.is_root()) state_.stages[stage.name] = std::move(record);
  std::vector<tasks::Array> slabs;
  slabs.reserve(stage.slabs.size());
  for (const auto& dataset : stage.slabs) slabs.emplace_back(dataset.element, dataset.shape);
  return slabs;
}

void Runner::keep_for_extension(tasks::Results& results) {
  state_.forget_slabs();
  Bytes bytes = state_.encode();
  const tasks::Shape shape{bytes.size()};
  state_.stages.clear();
  results.put({extension_dataset, "byte", "bytes", tasks::Drift::quotation, ""},
              {tasks::element_of<std::uint8_t>, shape, std::move(bytes)});
  results.add_coordinates({{"byte", tasks::Axis::Kind::none}});
}

void Runner::publish(const std::function<void(const std::string&)>& write) {
  world_.agree();
  if (world_.is_root()) {
    before_restructuring();
    writing(settings_.output, [&] { write(partial_path(settings_.output)); });
    output_->publish();
  }
  world_.agree();
}

}  // namespace crowdspin::runner
