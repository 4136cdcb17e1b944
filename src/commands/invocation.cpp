#include "crowdspin/commands/invocation.hpp"

#include <fmt/format.h>

#include "commands/dry_run.hpp"
#include "commands/table_options.hpp"
#include "crowdspin/core/clock.hpp"
#include "crowdspin/core/interruption.hpp"
#include "crowdspin/core/vector_target.hpp"
#include "crowdspin/options/parse.hpp"
#include "crowdspin/tasks/memory_executor.hpp"

namespace crowdspin::commands {

Invocation::Invocation(const CommandEntry& entry, std::string default_output)
    : entry_(entry), command_(entry.make()) {
  options_.output = std::move(default_output);
  command_->declare(settings_);
  options_.declare(settings_, entry, command_->study_settings().seed);
}

void Invocation::complete_settings() {
  if (!options_.config.empty()) {
    options::read_configuration(settings_, entry_.name, options_.config);
  }
  const settings::Given& given = command_->study_settings().named = settings_.check();
  if (options_.output.empty()) {
    given.refuse({"extend", "overwrite", "restart", "time-limit", "checkpoint-every"},
                 "without an --output");
  }
}

tasks::Results Invocation::run(runner::World& world, tasks::Observer& observer,
                               const std::string& caller, double started) {
  caller_ = caller;
  started_ = started;
  machines_ = runner::settle_machines(world, options_.vector_target, options_.threads);
  if (!machines_.warning.empty()) observer.note(machines_.warning);
  for (const std::string& model : machines_.cpu_models) {
    processors_.push_back(
        fmt::format("{} ({})", model, vector_target_name(current_vector_target())));
  }
  const double before = elapsed_seconds();
  inputs_ = world.once([this] { return checksum_inputs(); });
  read_seconds_ = elapsed_seconds() - before;
  if (!inputs_.empty() && inputs_.size() == lent_.frames.size() + lent_.graphs.size()) {
    refuse_table_options(command_->study_settings().named, "to input that is in memory");
  }
  if (!options_.output.empty() && !options_.dry_run) return run_to_file(world, observer);

  const Interruptible interruptible(&observer.stop_requested);
  tasks::Results results;
  if (options_.dry_run) {
    DryRun executor(world, observer);
    executor.estimate([&] { run_study(executor); });
    put_provenance(results, world, executor, nullptr);
  } else {
    tasks::MemoryExecutor executor(world, observer);
    results = run_study(executor);
    put_provenance(results, world, executor, nullptr);
  }
  world.agree();
  return results;
}

tasks::Results Invocation::run_study(tasks::Executor& executor) {
  const double before = elapsed_seconds();
  command_->read({executor.ranks(), executor.observer(), command_->study_settings().named, lent_});
  read_seconds_ += elapsed_seconds() - before;
  return command_->run(executor);
}

tasks::Results Invocation::run_to_file(runner::World& world, tasks::Observer& observer) {
  time_limit_ = options_.time_limit ? options_.time_limit->value : world.once([this] {
    return runner::allocation_seconds_left().value_or(INFINITY) + elapsed_seconds() - started_;
  });
  runner::Runner runner(world, observer,
                        {.output = options_.output,
                         .fingerprint = fingerprint(),
                         .processors = processors_,
                         .overwrite = options_.overwrite,
                         .restart = options_.restart,
                         .extend = options_.extend,
                         .started = started_,
                         .time_limit = time_limit_,
                         .checkpoint_every = options_.checkpoint_every.value});
  tasks::Results results = run_study(runner);
  runner.publish([&](const std::string& file) {
    put_provenance(results, world, runner, &runner);
    if (entry_.extendable) runner.keep_for_extension(results);
    entry_.write(results, file);
  });
  return results;
}

}  // namespace crowdspin::commands
