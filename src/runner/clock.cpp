#include "crowdspin/runner/clock.hpp"

#include <atomic>
#include <chrono>
#include <csignal>

namespace crowdspin::runner {
namespace {

const auto program_start = std::chrono::steady_clock::now();
std::atomic<bool> signalled = false;

void stop_on(int number, unsigned flags) {
  struct sigaction action {};
  action.sa_handler = [](int) { signalled = true; };
  action.sa_flags = static_cast<int>(SA_RESTART | flags);
  sigaction(number, &action, nullptr);
}

}  // namespace

double elapsed_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - program_start).count();
}

void catch_stop_requests() {
  stop_on(SIGUSR1, 0);
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then a write error like a full disk.
}

void catch_termination() {
  stop_on(SIGTERM, 0);
  stop_on(SIGINT, SA_RESETHAND);
}

bool stop_signalled() { return signalled; }

}  // namespace crowdspin::runner
