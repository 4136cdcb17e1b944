"""Measures the three grids on one core, two ranks and two threads, and projects to more cores."""
import math
import tempfile
from dataclasses import dataclass
from pathlib import Path

import h5py

from timing import crowdspin, duration, print_header, print_row

GRIDS = {
    "Temperatures": "sweep --network er:10000:10",
    "Surrogates": "rhythms --input synth.csv --surrogates 600",
    "Lags": "transfer --input synth.csv --lags 1:1024:1 --until pairs",
}
LARGE_TEST = "rhythms --input synth.csv --surrogates 10000"
TWO_RANKS = ("mpirun", "-n", "2")
LAYOUTS = ({}, {"launcher": TWO_RANKS}, {"OMP_NUM_THREADS": "2"})
REPEATS = 2
CORES = (16, 64, 256, 1024)
# Assumed, not measured: a modest interconnect, and the collective calls that end a round.
BYTES_PER_SECOND = 1e9
ROUND_SECONDS, EXCHANGE_SECONDS = 2, 1e-3


@dataclass(frozen=True)
class Stage:
    tasks: int
    seconds: float
    longest: float

    def slowest_core(self, cores):
        """It gets the longest task, which includes setting up, and a full share of the rest."""
        return self.longest + (math.ceil(self.tasks / cores) - 1) * self.seconds / self.tasks


class Profile:
    """A run's time inside and outside its tasks, from its provenance."""

    def __init__(self, line, folder, **how):
        output = Path(folder, "run.h5")
        self.run = crowdspin(f"{line} --output {output.name}", folder, **how)
        with h5py.File(output) as result:
            record = result["provenance"]
            self.stages = [Stage(int(tasks[()]), *record["task_seconds"][name])
                           for name, tasks in record["tasks"].items() if tasks[()]]
            self.bytes_sent = record["bytes_sent"][()] * record["ranks"][()]
            self.checkpoint = record["longest_checkpoint"][()]
        output.unlink()  # Or the next run would pay for freeing it.
        self.tasks = sum(stage.tasks for stage in self.stages)

    def serial_seconds(self):
        """Of a run on one core."""
        return self.run.seconds - sum(stage.seconds for stage in self.stages)

    def projected_seconds(self, cores, bytes_sent):
        work = [stage.slowest_core(cores) for stage in self.stages]
        rounds = sum(math.ceil(seconds / ROUND_SECONDS) for seconds in work)
        exchange = rounds * EXCHANGE_SECONDS + bytes_sent / BYTES_PER_SECOND
        return self.serial_seconds() + sum(work) + exchange


def measure_grids(folder):
    print_header("Grid", "One core", "2 ranks", "2 threads", "One checkpoint", "Serial share",
                 "Sent for each task")
    for name, line in GRIDS.items():
        runs = [[Profile(line, folder, **how) for how in LAYOUTS] for _ in range(REPEATS)]
        one, ranks, threads = (min(alike, key=lambda each: each.run) for alike in zip(*runs))
        saving = Profile(f"{line} --checkpoint-every 1s", folder, launcher=TWO_RANKS)
        print_row(f"{name}: `{line}`", duration(one.run.seconds),
                  *(f"{one.run.seconds / other.run.seconds:.2f}×" for other in (ranks, threads)),
                  duration(saving.checkpoint), f"{one.serial_seconds() / one.run.seconds:.2%}",
                  f"{ranks.bytes_sent / ranks.tasks / 1e3:.1f} kB")


def project(folder):
    one, ranks = (Profile(LARGE_TEST, folder, **how) for how in LAYOUTS[:2])
    launch = min(crowdspin("groups", folder, TWO_RANKS).seconds for _ in range(3))
    launch -= min(crowdspin("groups", folder).seconds for _ in range(3))
    print(f"\n`{LARGE_TEST}`: {duration(one.run.seconds)} on one core, of which "
          f"{duration(one.serial_seconds())} serial; {duration(ranks.run.seconds)} on 2 ranks, "
          f"with {ranks.run.megabytes:.0f} MB a rank and {ranks.bytes_sent / ranks.tasks:.0f} "
          f"bytes sent for each task. Starting mpirun and MPI takes {duration(launch)}.")
    times = {cores: one.projected_seconds(cores, ranks.bytes_sent) for cores in CORES}
    print_header("Projection", *(f"{cores} cores" for cores in CORES))
    print_row("Time", *map(duration, times.values()))
    for title, more in (("Efficiency", 0), ("With the launcher's start", launch)):
        print_row(title, *(f"{one.run.seconds / (seconds + more) / cores:.0%}"
                           for cores, seconds in times.items()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        crowdspin("synth", scratch)
        measure_grids(scratch)
        project(scratch)
