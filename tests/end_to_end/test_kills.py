"""Whenever a run is killed, and whatever befalls its side files, it ends in the same bits."""
import random
import shutil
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


def harm_a_side_file(chance):
    """Overwrites a part of one, cuts it short, swaps it with another or puts in another run's."""
    files = sorted(path for path in Path().glob("out.h5.*") if "lock" not in path.name)
    if not files:
        return
    victim, other = chance.choice(files), chance.choice(files)
    data = victim.read_bytes()
    at = int(len(data) * chance.random() ** 3)  # The work done is near the start.
    harm = chance.choice(["overwrite", "cut", "swap", "replace"])
    if harm == "overwrite":
        victim.write_bytes(data[:at] + chance.randbytes(4096) + data[at + 4096:])
    elif harm == "cut":
        victim.write_bytes(data[:at])
    elif harm == "swap":
        victim.write_bytes(other.read_bytes())
        other.write_bytes(data)
    else:
        shutil.copy(chance.choice(sorted(Path("foreign").iterdir())), victim)


def accepts_or_refuses_clearly(job):
    """Only a checkpoint may be refused, and then --restart goes on."""
    briefly = [*job, "--time-limit", "1ms"]
    done = crowdspin(*briefly, status=None)
    if done.returncode == 2:
        assert "out.h5.checkpoint" in done.stderr and "--restart" in done.stderr
        done = crowdspin(*briefly, "--restart", status=None)
    return done.returncode in (0, 75)


@pytest.mark.parametrize("command", JOBS)
def test_kills_at_random_moments_and_during_writes(command):
    crowdspin("synth", "--channels", 6, "--samples", 6000, "--output", "in.csv")
    crowdspin(command, *JOBS[command], "--output", "reference.h5")
    job = [command, *JOBS[command], "--output", "out.h5", "--checkpoint-every", "2ms"]
    result, lock = Path("out.h5"), Path("out.h5.lock")
    writes = ["out.h5.checkpoint-*", "out.h5.partial-*"]
    chance = random.Random(1)
    Path("foreign").mkdir()
    crowdspin(command, *JOBS[command], "--seed", 2, "--output", "foreign/out.h5",
              "--time-limit", "1ms", status=75)

    def stamps(pattern):
        try:
            return {path.stat().st_mtime_ns for path in Path().glob(pattern) if path.stat().st_size}
        except FileNotFoundError:
            return set()

    kills = 0
    while kills < KILLS:
        # Every other kill waits for a file to be written to; the rest come at any moment of work.
        watched = None if kills % 2 else chance.choice(writes)
        lock.unlink(missing_ok=True)
        before = stamps("out.h5.*")
        with start(*job, ranks=1 + kills % 3) as process:
            wait_for(lambda: (stamps(watched) - before if watched else lock.exists())
                     or process.poll() is not None, pause=1e-4)
            time.sleep(chance.uniform(0, 0.001 if watched else 0.1))
            if process.poll() is None:
                kill_with_ranks(process)
                kills += 1
            else:
                assert process.returncode == 0
        if not result.exists() and chance.random() < 0.5:
            harm_a_side_file(chance)
            assert accepts_or_refuses_clearly(job)
        if result.exists():
            assert_same_bits("reference.h5", result)
            result.unlink()
    crowdspin(*job, ranks=2)
    assert_same_bits("reference.h5", result)
    # OpenMPI tries out locks on a file of its own, which a kill can leave behind.
    left = [path.name for path in Path().iterdir() if ".locktest." not in path.name]
    assert sorted(left) == ["foreign", "in.csv", "out.h5", "reference.h5"]
