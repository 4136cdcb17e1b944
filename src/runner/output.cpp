#include "crowdspin/runner/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <vector>

#include "crowdspin/core/error.hpp"

namespace crowdspin::runner {
namespace {

namespace fs = std::filesystem;

constexpr const char* lock_ending = ".lock";
constexpr const char* partial_ending = ".partial";
constexpr const char* checkpoint_ending = ".checkpoint";

std::string new_tag() {
  std::random_device entropy;
  return fmt::format("-{:08x}{:08x}", entropy(), entropy());
}

bool is_tag(std::string_view text) {
  return text.size() == 17 && text[0] == '-' &&
         text.find_first_not_of("0123456789abcdef", 1) == text.npos;
}

/// Unlike `fs::canonical`, it also follows a link to a file that is yet to be made.
std::string link_target(fs::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  for (int links = 0; fs::is_symlink(path, ignored); ++links) {
    if (links == most_links) throw InputError("--output: {} links to itself.", path.string());
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

/// The drafts and half-written checkpoints of all starts.
std::vector<std::string> tagged_files(const fs::path& output) {
  std::vector<std::string> files;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(fs::absolute(output).parent_path(), ignored)) {
    const std::string name = entry.path().filename();
    for (const char* ending : {partial_ending, checkpoint_ending}) {
      const std::string stem = output.filename().string() + ending;
      if (name.starts_with(stem) && is_tag(name.substr(stem.size()))) files.push_back(entry.path());
    }
  }
  return files;
}

/// The error number of `call` on the opened file, or 0.
template <class Call>
int error_of(const std::string& file, int flags, const Call& call) {
  const int descriptor = open(file.c_str(), flags | O_CLOEXEC, 0666);
  const int error = descriptor >= 0 && call(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  return error;
}

void sync_file(const std::string& file) {
  const int error = error_of(file, O_RDONLY, fsync);
  if (error != 0 && error != EINVAL) throw std::runtime_error(std::strerror(error));
}

/// Gives `file` the group and the permissions of `model`, if that exists, and `more_permissions`.
void copy_access(const std::string& model, const std::string& file, mode_t more_permissions) {
  struct stat status {};
  if (stat(model.c_str(), &status) != 0) return;
  const bool same_group = chown(file.c_str(), static_cast<uid_t>(-1), status.st_gid) == 0;
  chmod(file.c_str(), (status.st_mode & (same_group ? 0777 : 0707)) | more_permissions);
}

}  // namespace

bool is_output_or_side_file(const std::string& file, const std::string& output) {
  if (output.empty()) return false;
  const std::string target = link_target(output);
  std::error_code ignored;
  const auto is_file = [&](const std::string& ours) { return fs::equivalent(file, ours, ignored); };
  for (const char* ending : {"", lock_ending, partial_ending, checkpoint_ending}) {
    if (is_file(target + ending)) return true;
  }
  // A folder may hold thousands of inputs, so it is listed only for a name that could be tagged.
  const std::string name = fs::weakly_canonical(file, ignored).filename();
  return is_tag(name.substr(std::min(name.rfind('-'), name.size()))) &&
         std::ranges::any_of(tagged_files(target), is_file);
}

void writing(const std::string& file, const std::function<void()>& write) {
  errno = 0;
  try {
    write();
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("cannot write {}: {}. Make room or mend the folder, then run the same command "
                    "again. The last checkpoint, if there is one, is kept.",
                    file, error.what()));
  }
}

Output::Output(const std::string& path, bool may_replace)
    : path_(link_target(path)), tag_(new_tag()), may_replace_(may_replace) {
  refuse_existing();
  lock();
}

Output::~Output() {
  std::error_code ignored;
  if (keep_draft_) {
    fs::rename(draft(), partial(), ignored);
  } else {
    fs::remove(draft(), ignored);
  }
  fs::remove(checkpoint() + tag_, ignored);
  fs::remove(path_ + lock_ending, ignored);
  close(lock_);
}

std::string Output::checkpoint() const { return path_ + checkpoint_ending; }
std::string Output::partial() const { return path_ + partial_ending; }

void Output::refuse_existing() const {
  std::error_code ignored;
  const fs::file_status status = fs::status(path_, ignored);
  if (!fs::exists(status)) return;
  if (!fs::is_regular_file(status)) {
    throw InputError("--output: {} is a folder or a device. Name a file.", path_);
  }
  if (!may_replace_) {
    throw InputError("{} exists. Add --overwrite to replace it, or choose another --output.",
                     path_);
  }
}

void Output::lock() {
  const std::string name = path_ + lock_ending;
  // The kernel drops the lock when its holder dies, so a file left by a kill blocks nobody.
  while (true) {
    lock_ = open(name.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock_ < 0) {
      throw InputError("cannot write {}: {}. Choose an --output in a folder that you may write to.",
                       path_, std::strerror(errno));
    }
    // GPFS shares fcntl's locks among nodes, but not flock's. Any other error than these two comes
    // from a mount without locks.
    struct flock whole_file {};
    whole_file.l_type = F_WRLCK;
    if (fcntl(lock_, F_OFD_SETLK, &whole_file) != 0 && (errno == EAGAIN || errno == EACCES)) {
      close(lock_);
      throw InputError("another job is writing {}. Wait for it, or choose another --output.",
                       path_);
    }
    struct stat locked {};
    struct stat named {};
    fstat(lock_, &locked);
    if (stat(name.c_str(), &named) == 0 && named.st_ino == locked.st_ino) return;
    close(lock_);  // Its last holder removed it in between.
  }
}

/// What takes the place of a private result is private from its first byte.
void Output::create(const std::string& file) const {
  const int error = error_of(file, O_WRONLY | O_CREAT | O_TRUNC, [](int) { return 0; });
  if (error != 0) throw std::runtime_error(std::strerror(error));
  copy_access(path_, file, S_IRUSR | S_IWUSR);
}

void Output::begin_draft(const std::string& wanted_tag) {
  std::error_code ignored;
  if (is_tag(wanted_tag)) fs::rename(partial() + wanted_tag, partial(), ignored);
  for (const std::string& file : tagged_files(path_)) fs::remove(file, ignored);
  writing(path_, [&] { create(draft()); });
}

void Output::writing_draft(const std::function<void()>& write) const {
  const auto require_draft = [this] {
    if (fs::exists(draft())) return;
    throw InputError(
        "another job has taken over {}, or {} was removed. Give each job its own --output.", path_,
        draft());
  };
  require_draft();
  try {
    writing(path_, write);
  } catch (const std::runtime_error&) {
    require_draft();
    throw;
  }
}

void Output::reserve_draft() const {
  writing_draft([&] {
    const auto size = static_cast<off_t>(fs::file_size(draft()));
    const int error =
        error_of(draft(), O_WRONLY, [=](int file) { return fallocate(file, 0, 0, size); });
    if (error == ENOSPC || error == EDQUOT) throw std::runtime_error(std::strerror(error));
  });
}

std::optional<Bytes> Output::read_checkpoint() const {
  if (!fs::exists(checkpoint())) return std::nullopt;
  Bytes bytes(fs::file_size(checkpoint()), '\0');
  std::ifstream(checkpoint(), std::ios::binary).read(bytes.data(), std::ssize(bytes));
  return bytes;
}

void Output::write_checkpoint(const Bytes& bytes, bool needs_draft) {
  writing_draft([&] {
    if (needs_draft) sync_file(draft());
    const std::string name = checkpoint() + tag_;
    create(name);
    std::ofstream file(name, std::ios::binary);
    file.write(bytes.data(), std::ssize(bytes));
    file.close();
    if (!file) throw std::runtime_error(std::strerror(errno));
    sync_file(name);
    fs::rename(name, checkpoint());
  });
  keep_draft_ = needs_draft;
}

void Output::publish() {
  writing_draft([&] {
    sync_file(draft());
    copy_access(path_, draft(), 0);
    // Unlike a rename, a link fails if the name has been taken meanwhile. Some mounts have none.
    // NFS can report a failure for one that it has made, so the files themselves are compared.
    std::error_code ignored;
    fs::create_hard_link(draft(), path_, ignored);
    if (fs::equivalent(draft(), path_, ignored)) return;
    refuse_existing();
    fs::rename(draft(), path_);
  });
  keep_draft_ = false;
  unlink(checkpoint().c_str());
}

}  // namespace crowdspin::runner
