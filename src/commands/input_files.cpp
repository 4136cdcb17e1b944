// The parts of Invocation that tell one run's input from another's.

#include <filesystem>

#include "crowdspin/commands/invocation.hpp"
#include "crowdspin/commands/version.hpp"
#include "crowdspin/core/checksum.hpp"
#include "crowdspin/core/error.hpp"
#include "crowdspin/options/parse.hpp"
#include "crowdspin/runner/output.hpp"
#include "crowdspin/store/reader.hpp"

namespace crowdspin::commands {

std::vector<Invocation::InputFile> Invocation::checksum_inputs() const {
  namespace fs = std::filesystem;
  std::vector<InputFile> inputs;
  std::error_code ignored;
  for (const settings::Setting& setting : settings_.all()) {
    if (!setting.is_file() && setting.name() != "config") continue;
    for (const std::string& word : setting.words()) {
      const auto add = [&](std::uint64_t checksum) {
        inputs.push_back({setting.name(), word, fmt::format("{:016x}", checksum)});
      };
      const std::string file = store::locate(word).file;
      if (lent_.frames.contains(word)) {
        add(lent_.frames.at(word).checksum());
      } else if (lent_.graphs.contains(word)) {
        add(lent_.graphs.at(word).checksum());
      } else if (runner::is_output_or_side_file(file, options_.output)) {
        throw InputError(
            "{} is both --{} and the output, or one of its side files. Choose another --output.",
            file, setting.name());
      } else if (fs::is_other(file, ignored)) {
        throw InputError(
            "--{}: {} is a pipe or a device, which cannot be checksummed or read again for a "
            "resume. Save it as a file first.",
            setting.name(), file);
      } else if (setting.is_file() && fs::is_regular_file(file, ignored)) {
        add(file_checksum(file));
      }
    }
  }
  return inputs;
}

runner::Fingerprint Invocation::fingerprint() const {
  runner::Fingerprint result{{"the command", entry_.name},
                             {"the build", fmt::format("{} {}", build.version, build.commit)}};
  for (const settings::Setting& setting : settings_.all()) {
    if (!setting.is_incidental()) result["--" + setting.name()] = options::value_text(setting);
  }
  // A file counts by its name and contents, wherever its folder has moved.
  std::map<std::string, std::size_t> counts;
  for (const InputFile& input : inputs_) {
    const store::Location location = store::locate(input.path);
    result.erase("--" + input.option);
    result[fmt::format("--{} file {}", input.option, ++counts[input.option])] =
        fmt::format("{} {}{}", input.checksum,
                    std::filesystem::path(location.file).filename().string(), location.dataset);
  }
  return result;
}

}  // namespace crowdspin::commands
