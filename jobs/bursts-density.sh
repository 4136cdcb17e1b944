#!/usr/bin/env bash
# Does p_c depend on a network's density or on its degree distribution? This repeats
# input/bursts-density.ini on ten networks of 1,000 nodes, and prints the path of their report.
# Results go to the current folder. Arguments go before crowdspin, as in: mpirun -n 8
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
PATH=${CROWDSPIN_BUILD:-$root/build}/bin:$PATH

results=()
for network in er:1000:{4,10,20,40,100,400} clique:1000 ba:1000:10 regular:1000:10 ws:1000:10:0.1; do
  results+=("density-${network//:/-}.h5")
  [[ -e ${results[-1]} ]] ||
    "$@" crowdspin threshold --config "$root/input/bursts-density.ini" --network "$network" \
      --method metropolis --replicas 16 --output "${results[-1]}"
done
crowdspin-report "${results[@]}" --output density.html
