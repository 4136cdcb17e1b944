#include "python/call.hpp"

#include <shared_mutex>
#include <utility>

#include "crowdspin/core/clock.hpp"
#include "crowdspin/core/error.hpp"

namespace crowdspin::python {
namespace {

/// A duplicate of the caller's communicator, so that no message of ours meets one of theirs.
class OwnCommunicator {
 public:
  explicit OwnCommunicator(std::optional<int> handle) {
    if (!handle) return;
    int started = 0;
    MPI_Initialized(&started);
    if (started == 0) {
      throw InputError("comm: mpi4py uses another MPI library than crowdspin's, {}.",
                       runner::mpi_version());
    }
    MPI_Comm_dup(MPI_Comm_f2c(*handle), &ranks_);
    MPI_Comm_set_errhandler(ranks_, MPI_ERRORS_ARE_FATAL);
  }
  ~OwnCommunicator() {
    if (ranks_ != MPI_COMM_NULL) MPI_Comm_free(&ranks_);
  }
  OwnCommunicator(const OwnCommunicator&) = delete;
  OwnCommunicator& operator=(const OwnCommunicator&) = delete;

  operator MPI_Comm() const { return ranks_; }

 private:
  MPI_Comm ranks_ = MPI_COMM_NULL;
};

}  // namespace

void Call::assign(const std::string& name, settings::Words words) {
  settings::Setting* const setting = invocation_.settings().find(name);
  if (setting == nullptr) throw py::key_error(name);
  setting->assign(std::move(words));
}

void Call::lend_frame(const std::string& name, std::vector<std::string> names,
                      const std::vector<py::tuple>& columns, bool synthetic) {
  table::Frame frame{.names = std::move(names), .columns = {}, .synthetic = synthetic};
  const auto lent = [this]<class T>(const py::handle& values, T /*element*/) {
    const auto array = values.cast<Contiguous<T>>();
    lent_arrays_.push_back(array);
    return values_of(array);
  };
  for (const py::tuple& column : columns) {
    if (column.size() == 1) {
      frame.add(lent(column[0], double{}));
    } else if (py::isinstance<py::bool_>(column[1])) {
      frame.add(table::Frame::Dates{lent(column[0], std::int64_t{}), column[1].cast<bool>()});
    } else {
      frame.add(table::Frame::Texts{lent(column[0], std::int64_t{}),
                                    column[1].cast<std::vector<std::string>>()});
    }
  }
  invocation_.lent().frames[name] = std::move(frame);
}

void Call::lend_graph(const std::string& name, std::size_t nodes, std::vector<std::string> names,
                      const Contiguous<network::Node>& ends, const Contiguous<double>& weights,
                      bool directed, bool is_matrix) {
  const std::span<const double> each_weight = values_of(weights);
  network::TieList list{
      nodes, std::move(names), {}, {each_weight.begin(), each_weight.end()}, directed};
  const std::span<const network::Node> each_end = values_of(ends);
  for (std::size_t end = 0; end + 1 < each_end.size(); end += 2) {
    list.ties.push_back({each_end[end], each_end[end + 1]});
  }
  invocation_.lent().graphs[name] = {std::move(list), is_matrix};
}

const commands::RunOptions& Call::complete() {
  invocation_.complete_settings();
  return invocation_.options();
}

std::vector<std::uint64_t> Call::lent_checksums() {
  std::vector<std::uint64_t> checksums;
  for (const auto& frame : invocation_.lent().frames) checksums.push_back(frame.second.checksum());
  for (const auto& graph : invocation_.lent().graphs) checksums.push_back(graph.second.checksum());
  return checksums;
}

tasks::Results Call::run(std::optional<int> communicator, const std::string& caller) {
  const py::gil_scoped_release released;
  // The vector target is the whole process's, so a call that may change it runs alone.
  static std::shared_mutex target_mutex;
  std::unique_lock alone(target_mutex, std::defer_lock);
  std::shared_lock beside_others(target_mutex, std::defer_lock);
  if (communicator || !invocation_.options().vector_target.empty()) {
    alone.lock();
  } else {
    beside_others.lock();
  }
  const OwnCommunicator ranks(communicator);
  runner::World world(ranks);
  try {
    return invocation_.run(world, *this, caller, elapsed_seconds());
  } catch (...) {
    throw world.fail();
  }
}

py::tuple Call::execute(std::optional<int> communicator, const std::string& caller) {
  return to_python(run(communicator, caller));
}

void Call::noted(const std::string& line) {
  const std::scoped_lock lock(news_mutex_);
  new_notes_.push_back(line);
}

void Call::advanced(const tasks::Progress& progress) {
  const std::scoped_lock lock(news_mutex_);
  bar_ = progress.bar();
}

py::tuple Call::news() {
  const std::scoped_lock lock(news_mutex_);
  py::list notes;
  for (const std::string& note : std::exchange(new_notes_, {})) notes.append(py::bytes(note));
  return py::make_tuple(bar_, notes);
}

}  // namespace crowdspin::python
