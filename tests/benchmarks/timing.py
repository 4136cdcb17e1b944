"""What the benchmark scripts share."""
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

BIN = Path(os.environ.get("CROWDSPIN_BUILD", Path(__file__).parents[2] / "build")).resolve() / "bin"


@dataclass(frozen=True, order=True)
class Run:
    seconds: float
    megabytes: float
    output: str


def measure(*words, folder=None, **variables):
    """One run, on one thread unless the variables say otherwise, with its peak resident memory."""
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "OMPI_ALLOW_RUN_AS_ROOT": "1",
                   "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1", **variables}
    start = time.perf_counter()
    done = subprocess.run(["time", "--format=%M", *map(str, words)], cwd=folder, env=environment,
                          capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        raise RuntimeError(f"{words} failed:\n{done.stderr}")
    return Run(seconds, int(done.stderr.split()[-1]) * 1024 / 1e6, done.stdout)


def crowdspin(line, folder, launcher=(), **variables):
    return measure(*launcher, BIN / "crowdspin", *line.split(), "--overwrite", "--quiet",
                   folder=folder, **variables)


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)):
        if seconds >= size or unit == "ns":
            return f"{float(f'{seconds / size:.3g}'):g} {unit}"


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*titles):
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))
