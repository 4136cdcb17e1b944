#include "cli/program.hpp"

#include <csignal>
#include <iostream>

#include "cli/console.hpp"
#include "cli/help.hpp"
#include "cli/launcher.hpp"
#include "crowdspin/commands/invocation.hpp"
#include "crowdspin/core/error.hpp"
#include "crowdspin/core/memory.hpp"
#include "crowdspin/options/ini.hpp"
#include "crowdspin/options/parse.hpp"

namespace crowdspin::cli {
namespace {

void run_command(commands::Commands commands, const std::vector<std::string>& arguments,
                 runner::World& world, Console& console) {
  refuse_lone_copies(world);
  const auto& entry = commands::find_command(arguments.empty() ? "" : arguments[0], commands);
  commands::Invocation invocation(entry, default_output(entry));
  options::read_arguments(invocation.settings(), entry.name,
                          {arguments.begin() + 1, arguments.end()});
  invocation.complete_settings();
  const commands::RunOptions& options = invocation.options();
  if (options.quiet || !world.is_root()) console.silence();
  try {
    invocation.run(world, console, "crowdspin " + options::join_words(arguments), 0);
  } catch (const InputError&) {
    // How the input was understood often shows the cause.
    if (!console.is_silent()) std::cerr << console.summary();
    throw;
  }
  if (!world.is_root()) return;
  std::cout << console.summary() << (options.dry_run ? "" : "Wrote " + options.output + '\n')
            << std::flush;
}

}  // namespace

std::string default_output(const commands::CommandEntry& entry) {
  return entry.name + (entry.write_table == nullptr ? ".h5" : ".csv");
}

int run_program(commands::Commands commands, const std::vector<std::string>& arguments) {
  if (const std::optional<std::string> text = requested_text(commands, arguments)) {
    if (is_first_process()) std::cout << *text;
    return 0;
  }
  keep_freed_memory();
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then a write error like a full disk.
  std::signal(SIGPIPE, SIG_IGN);  // The work goes on when nobody reads the progress any more.
  Console console;
  const MpiSession session;
  runner::World world(session.communicator());
  try {
    run_command(commands, arguments, world, console);
    return 0;
  } catch (...) {
    const runner::Failure failure = world.fail();
    console.clear_bar();
    if (world.is_root() && !failure.message.empty()) {
      std::cerr << "crowdspin: " + failure.message + '\n';
    }
    return failure.status;
  }
}

}  // namespace crowdspin::cli
