#include "crowdspin/core/interruption.hpp"

#include <utility>

namespace crowdspin {
namespace {

thread_local const std::atomic<bool>* watched_request = nullptr;

}  // namespace

Interruptible::Interruptible(const std::atomic<bool>* request)
    : outer_(std::exchange(watched_request, request)) {}

Interruptible::~Interruptible() { watched_request = outer_; }

const std::atomic<bool>* Interruptible::current() { return watched_request; }

void check_interruption() {
  if (watched_request != nullptr && *watched_request) throw Interrupted();
}

}  // namespace crowdspin
