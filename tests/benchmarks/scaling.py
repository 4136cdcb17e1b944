"""Measures the three grids on one core, two ranks and two threads, and projects to more cores."""
import math
import tempfile
from pathlib import Path

import h5py

from timing import crowdspin, duration, print_header, print_row

GRIDS = {
    "Temperatures": "sweep --network er:10000:10",
    "Surrogates": "rhythms --input synth.csv --surrogates 600",
    "Lags": "transfer --input synth.csv --lags 1:512:1",
}
LARGE_TEST = "rhythms --input synth.csv --surrogates 10000"
TWO_RANKS = ("mpirun", "-n", "2")
CORES = (16, 64, 256, 1024)
# Assumed, not measured: a modest interconnect, and the collective calls that end a round.
BYTES_PER_SECOND = 1e9
ROUND_SECONDS, EXCHANGE_SECONDS = 2, 1e-3


class Profile:
    """A run's time in and outside its stages, from its provenance."""

    def __init__(self, line, folder, **how):
        self.run = crowdspin(f"{line} --output run.h5", folder, **how)
        with h5py.File(Path(folder, "run.h5")) as result:
            record = result["provenance"]
            self.ranks = record["ranks"][()]
            self.stages = [(int(tasks[()]), record["seconds"][name][()] * self.ranks)
                           for name, tasks in record["tasks"].items() if tasks[()]]
            self.bytes_sent = record["bytes_sent"][()]
        self.serial = self.run.seconds - sum(seconds for _, seconds in self.stages) / self.ranks
        self.bytes_each = self.bytes_sent * self.ranks / sum(tasks for tasks, _ in self.stages)

    def projected_seconds(self, cores):
        """Serial time, each stage's slowest core, and all that the ranks exchange."""
        work = [seconds / tasks * math.ceil(tasks / cores) for tasks, seconds in self.stages]
        rounds = sum(math.ceil(seconds / ROUND_SECONDS) for seconds in work)
        exchange = rounds * EXCHANGE_SECONDS + self.bytes_sent * self.ranks / BYTES_PER_SECOND
        return self.serial + sum(work) + exchange

    def efficiency(self, cores):
        return self.projected_seconds(1) / self.projected_seconds(cores) / cores


def main(folder):
    crowdspin("synth", folder)
    print_header("Grid", "One core", "2 ranks", "2 threads", "One checkpoint", "Serial share",
                 "Sent for each task")
    for name, line in GRIDS.items():
        one, ranks, threads = (Profile(line, folder, **how)
                               for how in ({}, {"launcher": TWO_RANKS}, {"OMP_NUM_THREADS": "2"}))
        crowdspin(f"{line} --checkpoint-every 1s --output run.h5", folder, launcher=TWO_RANKS)
        with h5py.File(Path(folder, "run.h5")) as result:
            checkpoint = result["provenance/longest_checkpoint"][()]
        print_row(f"{name}: `{line}`", duration(one.run.seconds),
                  *(f"{one.run.seconds / other.run.seconds:.2f}×" for other in (ranks, threads)),
                  duration(checkpoint), f"{one.serial / one.run.seconds:.2%}",
                  f"{ranks.bytes_each / 1e3:.1f} kB")

    large = Profile(LARGE_TEST, folder, launcher=TWO_RANKS)
    print(f"\n`{LARGE_TEST}` on 2 ranks: {duration(large.run.seconds)}, {large.run.megabytes:.0f} "
          f"MB a rank, {duration(large.serial)} serial, {large.bytes_each / 1e3:.1f} kB a task")
    launch = min(crowdspin("meanfield", folder, TWO_RANKS).seconds for _ in range(3))
    launch -= min(crowdspin("meanfield", folder).seconds for _ in range(3))
    print(f"Of the serial time, {duration(launch)} is mpirun's, and is left out below.")
    large.serial -= launch
    print_header("Projection", *(f"{cores} cores" for cores in CORES))
    print_row("Time", *(duration(large.projected_seconds(cores)) for cores in CORES))
    print_row("Efficiency", *(f"{large.efficiency(cores):.0%}" for cores in CORES))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
