#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <array>

#include "crowdspin/commands/invocation.hpp"
#include "crowdspin/commands/version.hpp"
#include "crowdspin/core/clock.hpp"
#include "crowdspin/core/collect.hpp"
#include "crowdspin/core/vector_target.hpp"
#include "crowdspin/options/parse.hpp"
#include "crowdspin/store/reader.hpp"

namespace crowdspin::commands {

void Invocation::put_provenance(tasks::Results& results, const runner::World& world,
                                const tasks::Executor& executor,
                                const runner::Runner* runner) const {
  results.annotate("/", "format_version", format_version);
  results.annotate("/", "command", entry_.name);
  results.summary = executor.observer().summary();

  const auto put = [&](const std::string& name, tasks::Array value, const char* unit = "text",
                       const char* axes = "") {
    results.put({"/provenance/" + name, axes, unit, tasks::Drift::quotation, ""}, std::move(value));
  };
  put("command", caller_);
  put("configuration", options::configuration(settings_, entry_.name));
  for (const settings::Setting& setting : settings_.all()) {
    if (!setting.words().empty()) put("options/" + setting.name(), options::value_text(setting));
  }
  put("summary", results.summary);
  put("notes", executor.observer().notes());
  put("inputs", each(inputs_, &InputFile::path), "text", "inputs");
  put("checksums", each(inputs_, &InputFile::checksum), "text", "inputs");

  put("date", fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))));
  put("version", build.version);
  put("commit", build.commit);
  put("libraries", fmt::format("{}, HDF5 {}, {}", build.libraries, store::hdf5_version(),
                               runner::mpi_version()));
  const std::vector<std::string>& processors = runner ? runner->processors() : processors_;
  put("cpu_target", vector_target_name(current_vector_target()));
  put("cpu_model", fmt::format("{}", fmt::join(processors, "; ")));
  put("mixed", processors.size() > 1, "1");
  put("ranks", world.size(), "1");
  put("threads", machines_.threads, "1");
  put("time_limit", time_limit_, "s");
  put("longest_checkpoint", runner ? runner->longest_checkpoint() : 0, "s");
  put("bytes_sent", world.bytes_sent(), "bytes");

  for (const auto& [stage, times] : executor.times()) {
    put("tasks/" + stage, times.tasks, "1");
    put("seconds/" + stage, times.seconds, "s");
    put("task_seconds/" + stage, std::array{times.inside.total, times.inside.longest}, "s", "over");
  }
  put("seconds/read", read_seconds_, "s");
  put("seconds/total", elapsed_seconds() - started_, "s");
  results.add_coordinates({{"over", tasks::Axis::Kind::names, "", {"all", "longest"}}});
}

}  // namespace crowdspin::commands
