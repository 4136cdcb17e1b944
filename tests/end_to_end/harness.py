"""Runs the built programs as users do. Each test starts in an empty folder of its own."""
import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CROWDSPIN_BUILD", ROOT / "build")).resolve()
BIN = BUILD / "bin"
LAYOUTS = [(1, 2), (2, 1), (3, 2), (7, 1)]  # ranks x threads, compared with 1 x 1

not_sanitized = pytest.mark.skipif(
    "CROWDSPIN_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text(),
    reason="AddressSanitizer takes memory and libraries of its own")

ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMP_WAIT_POLICY": "passive",
    # Shared memory only, and no grace period after a failure: both make launches quick.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "^tcp,openib,ofi,uct",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "ASAN_OPTIONS": "detect_leaks=0",  # OpenMPI leaks; the modules' own tests look for ours.
}


def command_line(*arguments, ranks=1, program="crowdspin"):
    launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", ranks] if ranks > 1 else []
    return [str(word) for word in (*launcher, BIN / program, *arguments)]


def environment(threads=1, **more):
    return {**os.environ, **ENVIRONMENT, "OMP_NUM_THREADS": str(threads), **more}


def crowdspin(*arguments, ranks=1, threads=1, status=0, program="crowdspin", env=None, **popen):
    """Runs a program to its end and checks its exit status, unless `status` is None."""
    done = subprocess.run(
        command_line(*arguments, ranks=ranks, program=program),
        env=environment(threads, **(env or {})), stdin=subprocess.DEVNULL, capture_output=True,
        text=True, errors="replace", timeout=600, **popen,
    )
    assert status in (None, done.returncode), f"status {done.returncode}:\n{done.stderr}"
    return done


@contextmanager
def start(*arguments, ranks=1, threads=1, program="crowdspin"):
    """A run in the background, ended with the block."""
    process = subprocess.Popen(
        command_line(*arguments, ranks=ranks, program=program), env=environment(threads),
        stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
    )
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def wait_for(condition, patience=180, pause=0.005):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(pause)


def refusal(*arguments, **how):
    """The one message of a run that must end with status 2 and leave no file behind."""
    before = set(Path().iterdir())
    lines = crowdspin(*arguments, status=2, **how).stderr.splitlines()
    messages = [line for line in lines if line.startswith("crowdspin: ")]
    assert len(messages) == 1, lines
    assert set(Path().iterdir()) == before
    return messages[0]


def report(*results):
    """The text of the report on these results."""
    page = crowdspin(*results, program="crowdspin-report").stdout.split("\n")[-2]
    return Path(page).read_text()


def contents(path):
    """Every dataset outside /provenance, by its full path."""
    found = {}

    def keep(name, item):
        if isinstance(item, h5py.Dataset) and not name.startswith("provenance/"):
            found["/" + name] = np.asarray(item[()])

    with h5py.File(path) as file:
        file.visititems(keep)
    return found


def assert_same_bits(first, second):
    a, b = contents(first), contents(second)
    assert a and a.keys() == b.keys()
    for name in a:
        assert (a[name].shape, a[name].tobytes()) == (b[name].shape, b[name].tobytes()), name


def run_with_stops(*arguments, stops=4, **how):
    """Stops after each of the first rounds, on changing ranks and threads, and then finishes."""
    for stop in range(stops):
        status = crowdspin(*arguments, "--time-limit", "1ms", ranks=1 + stop % 3,
                           threads=1 + stop % 2, status=None if stop else 75, **how).returncode
        if status == 0:
            return
        assert status == 75
    crowdspin(*arguments, **how)


def assert_reproducible(*arguments, layouts=LAYOUTS, stops=4, **how):
    """The same bits on any ranks and threads, and after stops. Leaves reference.h5."""
    crowdspin(*arguments, "--output", "reference.h5", **how)
    for ranks, threads in layouts:
        output = f"{ranks}x{threads}.h5"
        crowdspin(*arguments, "--output", output, ranks=ranks, threads=threads, **how)
        assert_same_bits("reference.h5", output)
    if stops:
        run_with_stops(*arguments, "--output", "resumed.h5", stops=stops, **how)
        assert_same_bits("reference.h5", "resumed.h5")
