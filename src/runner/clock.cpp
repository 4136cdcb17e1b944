#include "crowdspin/runner/clock.hpp"

#include <atomic>
#include <chrono>
#include <csignal>

namespace crowdspin::runner {
namespace {

const auto program_start = std::chrono::steady_clock::now();
std::atomic<bool> signalled = false;

}  // namespace

double elapsed_seconds() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - program_start).count();
}

void catch_stop_signals() {
  for (const int number : {SIGUSR1, SIGTERM, SIGINT}) {
    struct sigaction action {};
    action.sa_handler = [](int) { signalled = true; };
    action.sa_flags = SA_RESTART | (number == SIGINT ? SA_RESETHAND : 0);
    sigaction(number, &action, nullptr);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit is then a write error like a full disk.
}

bool stop_signalled() { return signalled; }

}  // namespace crowdspin::runner
