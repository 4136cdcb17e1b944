"""Whenever a run is killed, the same command ends in the same bits."""
import random
import time
from pathlib import Path

import psutil
import pytest

from harness import assert_same_bits, crowdspin, start, wait_for

KILLS = 20
JOBS = {
    "sweep": ["--network", "er:300:6", "--replicas", 48],
    "rhythms": ["--input", "in.csv", "--threshold-surrogates", 40, "--surrogates", 40],
    "transfer": ["--input", "in.csv", "--surrogates", 200],
    "surrogates": ["--input", "in.csv", "--surrogates", 100],
}


def kill_with_ranks(process):
    for victim in psutil.Process(process.pid).children(recursive=True):
        try:
            victim.kill()
        except psutil.NoSuchProcess:
            pass
    process.kill()
    process.wait()


@pytest.mark.parametrize("command", JOBS)
def test_kills_at_random_moments_and_during_writes(command):
    crowdspin("synth", "--channels", 6, "--samples", 6000, "--output", "in.csv")
    crowdspin(command, *JOBS[command], "--output", "reference.h5")
    job = [command, *JOBS[command], "--output", "out.h5", "--checkpoint-every", "2ms"]
    result, lock = Path("out.h5"), Path("out.h5.lock")
    writes = [Path("out.h5.checkpoint.partial"), Path("out.h5.partial")]
    chance = random.Random(1)

    def stamp(path):
        try:
            return path.stat().st_mtime_ns
        except FileNotFoundError:
            return None

    kills = 0
    while kills < KILLS:
        # Every other kill waits for a file to be written to; the rest come at any moment of work.
        watched = lock if kills % 2 else chance.choice(writes)
        lock.unlink(missing_ok=True)
        before = stamp(watched)
        with start(*job, ranks=1 + kills % 3) as process:
            wait_for(lambda: stamp(watched) not in (None, before) or process.poll() is not None,
                     pause=1e-4)
            time.sleep(chance.uniform(0, 0.1 if watched == lock else 0.001))
            if process.poll() is None:
                kill_with_ranks(process)
                kills += 1
            else:
                assert process.returncode == 0
        if result.exists():
            assert_same_bits("reference.h5", result)
            result.unlink()
    crowdspin(*job, ranks=2)
    assert_same_bits("reference.h5", result)
    # OpenMPI tries out locks on a file of its own, which a kill can leave behind.
    left = [path.name for path in Path().iterdir() if ".locktest." not in path.name]
    assert sorted(left) == ["in.csv", "out.h5", "reference.h5"]
