#!/usr/bin/python3
"""What splitting gains over plain runs at an equal error, on one thread.

Plain runs need 1 / error² bursts, each after the mean wait. Their cost for a step is measured.
"""
import tempfile
from pathlib import Path

import h5py

from timing import crowdspin, duration, print_header, print_row

CASES = (("karate", 0.08), ("karate", 0.06), ("karate", 0.04), ("karate", 0.025),
         ("clique:100", 0.17), ("lattice:20:20", 0.06))
REPLICAS, STEPS = 512, 2_000_000


def compare(network, temperature, folder):
    line = f"trace --network {network} --temperatures {temperature}"
    plain = crowdspin(f"{line} --replicas {REPLICAS} --steps {STEPS} --per-node no", folder)
    split = crowdspin(f"{line} --method splitting", folder)
    with h5py.File(Path(folder) / "trace.h5") as result:
        wait = result["trace/mean_burst_step"][()]
        error = result["trace/mean_burst_step_standard_error"][()] / wait
    needed = plain.seconds / (REPLICAS * STEPS) * wait / error ** 2
    print_row(network, f"{temperature}", f"{wait:.1e}", f"{error:.1%}", duration(split.seconds),
              f"{needed:.2g} s", f"{needed / split.seconds:.2g}")


if __name__ == "__main__":
    print_header("Network", "T", "Wait in steps", "Error", "Splitting", "Plain runs", "Gain")
    with tempfile.TemporaryDirectory() as scratch:
        for case in CASES:
            compare(*case, scratch)
