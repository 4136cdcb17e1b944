#!/usr/bin/env bash
# Builds and runs all benchmarks, and prints the tables of docs/performance.md. Any arguments are a
# command that times the baselines, which then run beside ours; see kernels.py.
set -euo pipefail
cd "$(dirname "$0")/../.."
jobs/setup.sh benchmarks
jobs/build.sh -DCROWDSPIN_BENCHMARKS=ON >&2
python=$(sed -n '1s/^#!//p' "${CROWDSPIN_BUILD:-build}/bin/crowdspin-report")
"$python" tests/benchmarks/kernels.py "$@"
"$python" tests/benchmarks/direct_flows.py "$@"
"$python" tests/benchmarks/commands.py
PYTHONPATH=${CROWDSPIN_BUILD:-build}/python "$python" tests/benchmarks/python_calls.py
PYTHONPATH=${CROWDSPIN_BUILD:-build}/python "$python" tests/benchmarks/rare_bursts.py
"$python" tests/benchmarks/scaling.py
