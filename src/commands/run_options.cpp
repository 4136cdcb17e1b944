#include "crowdspin/commands/run_options.hpp"

namespace crowdspin::commands {

void RunOptions::declare(settings::Set& set, const CommandEntry& command, std::size_t& seed) {
  set.section("Result");
  set.add("output", output, "The result's file").shown_as("FILE").incidental();
  if (command.extendable) {
    set.add("extend", extend,
            "Take the finished result at --output to more --surrogates, redoing none")
        .incidental();
  }

  set.section("Every command");
  set.add("config", config, "An INI file of 'option = value' lines; the command line overrides it")
      .shown_as("FILE")
      .incidental();
  set.add("seed", seed, "Of all random numbers");
  set.add("overwrite", overwrite, "Replace an existing result").incidental();
  set.add("quiet", quiet, "Show no progress and no notes").incidental();
  set.add(
         "dry-run", dry_run,
         "Time the first seconds of the work, show tasks, memory, size and time, and write nothing")
      .incidental();
  set.add("threads", threads, "On each rank; by default OMP_NUM_THREADS, or its share of the cores")
      .within(1, 4096)
      .incidental();
  set.add("time-limit", time_limit,
          "Save a checkpoint and stop, with status 75, before this much time has passed; by "
          "default, "
          "before the SLURM allocation ends")
      .above(0)
      .incidental();
  set.add("checkpoint-every", checkpoint_every, "The time between checkpoints").incidental();
  set.add("restart", restart, "Discard the output's checkpoint and start afresh").incidental();
  set.add("vector-target", vector_target,
          "The instruction set, such as AVX2; by default the best that all ranks have")
      .shown_as("NAME")
      .incidental();
}

}  // namespace crowdspin::commands
