#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "crowdspin/core/error.hpp"
#include "crowdspin/core/random.hpp"
#include "crowdspin/studies/study.hpp"

namespace crowdspin::studies {

using tasks::Catalogue;
using tasks::Stage;
using tasks::Task;

/// One run of a study: its executor, its random keys and its results so far. Every rank makes the
/// same calls.
class Job {
 public:
  template <class Settings>
  Job(const Settings& settings, tasks::Executor& executor, const Catalogue& catalogue)
      : given_(check(settings)), seed_(settings.seed), executor_(executor), catalogue_(catalogue) {}

  [[nodiscard]] const settings::Given& given() const { return given_; }
  [[nodiscard]] tasks::Executor& executor() const { return executor_; }
  /// The seed's key for one purpose.
  [[nodiscard]] RandomKey key(std::string_view purpose) const { return seed_.child(purpose); }

  template <class Make>
  auto once(const Make& make) {
    return executor_.ranks().once(make);
  }

  void plan(const std::vector<Stage>& stages, double held_bytes, double output_bytes,
            std::string_view remedy) {
    executor_.plan(stages, held_bytes, output_bytes, remedy);
  }

  /// Runs a stage, and stores its slabs.
  template <class Work>
  auto run(const Stage& stage, const Work& work) {
    auto outcome = executor_.run(stage, work);
    for (std::size_t d = 0; d < stage.slabs.size(); ++d) put(stage.slabs[d].path, outcome.slabs[d]);
    return outcome;
  }

  /// `put(path, values)` or `put(path, {values, {S, C, N}})`, for a dataset of the catalogue.
  /// `unit` is for one whose unit depends on the input.
  void put(const std::string& path, tasks::Array values, std::string_view unit = {});
  void annotate(const std::string& path, const std::string& name, tasks::Array value);

  /// A line of the summary.
  template <class... Args>
  void say(fmt::format_string<Args...> format, Args&&... args) {
    const std::string line = fmt::format(format, std::forward<Args>(args)...);
    results_.summary += line + '\n';
    executor_.observer().say(line);
  }
  /// A remark that is shown at once.
  template <class... Args>
  void note(fmt::format_string<Args...> format, Args&&... args) {
    executor_.observer().note(fmt::format(format, std::forward<Args>(args)...));
  }

  /// Labels the results' axes, and hands them over.
  tasks::Results finish();

 private:
  settings::Given given_;
  RandomKey seed_;
  tasks::Executor& executor_;
  const Catalogue& catalogue_;
  tasks::Results results_;
};

}  // namespace crowdspin::studies
