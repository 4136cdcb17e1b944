#!/usr/bin/env bash
# Builds into build/, or into $CROWDSPIN_BUILD. The arguments go to CMake.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
build=${CROWDSPIN_BUILD:-$root/build}
cmake -S "$root" -B "$build" -G Ninja -DCMAKE_UNITY_BUILD=ON --log-level=WARNING "$@"
cmake --build "$build" --parallel "$(env -u OMP_NUM_THREADS nproc)"
