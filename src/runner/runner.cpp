#include "crowdspin/runner/runner.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "crowdspin/core/clock.hpp"
#include "crowdspin/core/error.hpp"
#include "crowdspin/core/text.hpp"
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
  draft_ = world_.once([this] { return output_->draft(); });
}

Runner::~Runner() = default;

void Runner::load_state() {
  const std::string& output = settings_.output;
  if (settings_.restart) std::filesystem::remove(output_->checkpoint());
  if (const std::optional<Bytes> bytes = output_->read_checkpoint()) {
    state_ = Checkpoint::decode(*bytes, settings_.fingerprint, output_->checkpoint(),
                                "Undo the change to resume, or add --restart to start afresh.");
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
  take_over_slabs();
}

void Runner::take_over_slabs() {
  output_->begin_draft(std::exchange(state_.draft_tag, output_->tag()));
  if (!state_.slabs.empty()) {
    std::size_t lost = 0;
    output_->writing_draft(
        [&] { lost = state_.carry_slabs_over(output_->partial(), output_->draft()); });
    if (lost > 0) {
      observer().note(
          fmt::format("{} is missing, damaged or another run's. The work of {} is redone.",
                      output_->partial(), count_of(lost, "task")));
    }
    write_checkpoint();
  }
  std::filesystem::remove(output_->partial());
}

void Runner::write_checkpoint() {
  output_->write_checkpoint(state_.encode(), !state_.slabs.empty());
}

StageRecord Runner::begin_stage(const Stage& stage) {
  if (!begun_.insert(stage.name).second) throw std::logic_error(stage.name + " is run twice");
  StageRecord record;
  if (world_.is_root()) {
    auto stored = state_.stages.extract(stage.name);
    if (stored && stored.mapped().signature == stage.signature()) {
      record = std::move(stored.mapped());
    } else if (!stage.slabs.empty()) {
      output_->writing_draft([&] { state_.slabs[stage.name] = StoredSlabs(stage, draft_); });
    }
    if (!stage.slabs.empty()) output_->reserve_draft();
    if (record.rows.size() > stage.tasks) {
      throw InputError("{} was begun with more surrogates. Ask for at least as many{}.",
                       settings_.output, settings_.extend ? "" : ", or add --restart");
    }
  }
  if (world_.size() > 1) record = unpack<StageRecord>(world_.broadcast(pack(record)));
  record.signature = stage.signature();
  return record;
}

void Runner::save(tasks::StageRun& run) {
  const Stage& stage = run.stage();
  const double start = elapsed_seconds();
  StageRecord& record = run.record();
  if (slab_writer_) writing_slabs([this] { slab_writer_->flush(); });
  if (world_.is_root()) {
    std::swap(state_.stages[stage.name], record);
    write_checkpoint();
    std::swap(state_.stages[stage.name], record);
  }
  world_.agree();
  longest_checkpoint_ = std::max(longest_checkpoint_, elapsed_seconds() - start);
  next_checkpoint_ = elapsed_seconds() + settings_.checkpoint_every;
}

void Runner::advance_stage(tasks::StageRun& run, double deadline) {
  try {
    run_round(run, deadline);
  } catch (...) {
    if (!slab_writer_ || world_.size() == 1) throw;
    // Closing is collective, so all ranks must know of the failure first.
    const Failure failure = world_.fail();
    try {
      std::exchange(slab_writer_, nullptr)->close();
    } catch (const std::runtime_error&) {
      // The first failure is the one to report.
    }
    throw Failure(failure);
  }
  if (run.finished() && slab_writer_) {
    writing_slabs([this] { std::exchange(slab_writer_, nullptr)->close(); });
  }
}

void Runner::run_round(tasks::StageRun& run, double deadline) {
  if (stop_agreed_) {
    save(run);
    throw Failure{
        Failure::stopped,
        fmt::format("stopped in the stage '{}' and saved {}. Run the same command "
                    "again to resume.",
                    run.stage().name, world_.once([this] { return output_->checkpoint(); }))};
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

/// For a collective call, which no rank may enter or pass while another has failed.
void Runner::writing_slabs(const std::function<void()>& write) {
  if (world_.is_root()) output_->writing_draft([] {});
  world_.agree();
  writing(settings_.output, write);
  world_.agree();
}

void Runner::store_slabs(const Stage& stage, const tasks::SlabBatch& batch) {
  writing_slabs([&] {
    if (!slab_writer_) {
      slab_writer_ = std::make_unique<store::SlabWriter>(draft_, world_.communicator(), stage);
    }
    slab_writer_->write(batch);
  });
  for (const Bytes& bytes : world_.gather(pack(StoredSlabs::checksums_of(stage, batch)))) {
    if (world_.is_root()) state_.slabs.at(stage.name).add(unpack<StoredSlabs::Checksums>(bytes));
  }
}

std::vector<tasks::Array> Runner::end_stage(const Stage& stage, StageRecord&& record) {
  if (world_.is_root()) state_.stages[stage.name] = std::move(record);
  return tasks::without_values(stage.slabs);
}

void Runner::keep_for_extension(tasks::Results& results) {
  // Stages with slabs are redone by an extension, so they are left out.
  Checkpoint kept{state_.fingerprint, state_.processors, {}, {}, {}};
  kept.stages.swap(state_.stages);
  for (const auto& entry : state_.slabs) state_.stages.insert(kept.stages.extract(entry.first));
  Bytes bytes = kept.encode();
  state_.stages.merge(kept.stages);
  const tasks::Shape shape{bytes.size()};
  results.put({extension_dataset, "byte", "bytes", tasks::Drift::quotation, ""},
              {tasks::element_of<std::uint8_t>, shape, std::move(bytes)});
  results.add_coordinates({{"byte", tasks::Axis::Kind::none}});
}

void Runner::publish(const std::function<void(const std::string&)>& write) {
  world_.agree();
  if (world_.is_root()) {
    std::error_code ignored;
    const std::uintmax_t slabs_end = std::filesystem::file_size(draft_, ignored);
    try {
      output_->writing_draft([&] { write(draft_); });
      output_->publish();
    } catch (const std::exception&) {
      // What has been written of the result gives its room to the checkpoint.
      std::filesystem::resize_file(draft_, slabs_end, ignored);
      write_checkpoint();
      throw;
    }
  }
  world_.agree();
}

}  // namespace crowdspin::runner
