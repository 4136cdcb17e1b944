#!/usr/bin/env bash
# Installs what is missing, builds, and runs all tests. The arguments go to CMake, as in
# `CROWDSPIN_BUILD=build-sanitized tests/run.sh -DCROWDSPIN_SANITIZE=ON`.
set -euo pipefail
cd "$(dirname "$0")/.."
jobs/setup.sh tests
jobs/build.sh -DCROWDSPIN_TESTS=ON "$@"
ctest --test-dir "${CROWDSPIN_BUILD:-build}" --output-on-failure --parallel 2
