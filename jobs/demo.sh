#!/usr/bin/env bash
# Installs, builds, and runs both main jobs on two ranks: `rhythms` on a synthetic protest and
# `sweep` on Zachary's karate club. The last line is the report's path. It replaces its own earlier
# results in demo/.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/jobs/setup.sh"
"$root/jobs/build.sh"
PATH=$(realpath "${CROWDSPIN_BUILD:-$root/build}")/bin:$PATH

mkdir -p "$root/demo"
cd "$root/demo"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
on_two_ranks() { mpirun --oversubscribe -n 2 crowdspin "$@" --overwrite --restart; }

crowdspin synth --output synthetic-protest.csv --overwrite
on_two_ranks rhythms --input synthetic-protest.csv --output synthetic-protest.h5
on_two_ranks sweep --network karate --output karate.h5
crowdspin-report synthetic-protest.h5 karate.h5 --output "$PWD/report.html"
