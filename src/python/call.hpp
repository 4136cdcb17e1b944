#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "crowdspin/commands/invocation.hpp"
#include "python/arrays.hpp"

namespace crowdspin::python {

/// One call of a command from Python. One thread executes it without the GIL, while another reads
/// its progress and may stop it.
class Call final : private tasks::Observer {
 public:
  explicit Call(const commands::CommandEntry& entry) : invocation_(entry, "") {}

  void assign(const std::string& name, settings::Words words);
  /// A column is (numbers,), (microseconds, are UTC) or (codes, labels). They are not copied.
  void lend_frame(const std::string& name, std::vector<std::string> names,
                  const std::vector<py::tuple>& columns, bool synthetic);
  void lend_graph(const std::string& name, std::size_t nodes, std::vector<std::string> names,
                  const Contiguous<network::Node>& ends, const Contiguous<double>& weights,
                  bool directed, bool is_matrix);
  /// Call it after all of those.
  const commands::RunOptions& complete();
  /// Equal on ranks that were lent the same input.
  std::vector<std::uint64_t> lent_checksums();

  /// `communicator` is a Fortran handle. Returns the results as `to_python` gives them, or throws
  /// runner::Failure.
  py::tuple execute(std::optional<int> communicator, const std::string& caller);

  void stop() { stop_requested = true; }
  /// The present stage's bar, and the notes since the last call.
  py::tuple news();

 private:
  void noted(const std::string& line) override;
  void began(const tasks::Progress& progress) override { advanced(progress); }
  void advanced(const tasks::Progress& progress) override;
  [[nodiscard]] bool is_watched() const override { return !invocation_.options().quiet; }
  tasks::Results run(std::optional<int> communicator, const std::string& caller);

  commands::Invocation invocation_;
  std::vector<py::array> lent_arrays_;
  std::mutex news_mutex_;
  std::string bar_;
  std::vector<std::string> new_notes_;
};

}  // namespace crowdspin::python
