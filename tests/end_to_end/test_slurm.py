"""The scripts of jobs/, submitted to a real SLURM."""
import os
import pty
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest

from harness import BIN, assert_same_bits, contents, crowdspin, wait_for
from private_slurm import private_slurm

ONE_CORE = ("--ntasks=1", "--cpus-per-task=1")


@pytest.fixture(scope="module")
def slurm():
    if not shutil.which("slurmctld", path="/usr/sbin"):
        pytest.skip("SLURM is not installed")
    with private_slurm() as cluster:
        yield cluster


def log_of(job):
    path = Path(f"slurm-{job}.out")
    return path.read_text() if path.exists() else ""


def test_a_signalled_job_is_requeued_and_ends_with_the_same_bits(slurm):
    sweep = ["--network", "er:1000:10", "--replicas", 64]
    job = slurm.submit("sweep.sbatch", *sweep, "--checkpoint-every", "100ms")
    wait_for(Path("sweep.h5.checkpoint").exists)
    slurm("scancel", "--signal=USR1", job)
    crowdspin("sweep", *sweep, "--output", "undisturbed.h5")
    state = slurm.finish(job)
    assert "JobState=COMPLETED" in state and "Restarts=1" in state, log_of(job)
    assert "stopped in the stage" in log_of(job) and "already done" in log_of(job)
    assert_same_bits("undisturbed.h5", "sweep.h5")
    with h5py.File("sweep.h5") as result:
        assert (result["provenance/ranks"][()], result["provenance/threads"][()]) == (2, 2)


def test_requeues_have_a_cap_and_the_allocation_is_the_time_limit(slurm):
    endless = ["--network", "clique:1000", "--steps", "1e13"]
    job = slurm.submit("sweep.sbatch", *endless, "--time-limit", "1ms", sbatch=ONE_CORE,
                       CROWDSPIN_MAX_REQUEUES="0")
    assert "ExitCode=75:0" in slurm.finish(job)
    assert "Unfinished after 0 requeues" in log_of(job)

    # SLURM's shortest limit is a minute, so the test reads the limit instead of waiting for it.
    slurm("srun", "--time=7", "--ntasks=1", BIN / "crowdspin", "sweep",
          "--network", "clique:5", "--output", "limited.h5")
    with h5py.File("limited.h5") as result:
        assert 300 < result["provenance/time_limit"][()] < 425


def test_the_other_scripts_run_and_file_names_stay_text(slurm):
    crowdspin("synth", "--kind", "flat", "--channels", 3, "--samples", 600, "--output", "a.csv")
    awkward = "-$(touch hacked) b;.csv"
    shutil.copy("a.csv", awkward)
    Path("list.txt").write_bytes(f"a.csv\r\n{awkward}\r\n".encode())
    jobs = [
        slurm.submit("surrogate-test.sbatch", "--input", "a.csv", "--until", "sync",
                     "--max-period", 12),
        slurm.submit("lag-grid.sbatch", "--input", "a.csv", "--lags", "1:5:1"),
        slurm.submit("array.sbatch", "list.txt", "transfer", "--lags", "1:5:1",
                     sbatch=(*ONE_CORE, "--array=1-2")),
    ]
    for job in jobs:
        assert "JobState=FAILED" not in slurm.finish(job), log_of(job)
    with h5py.File("rhythms.h5") as result:
        assert result["provenance/options/surrogates"][()] == b"10000"
    assert contents("transfer.h5")["/transfer/entropy"].shape == (3, 3, 5)
    assert_same_bits("transfer.h5", "1-a.h5")
    assert_same_bits("transfer.h5", "2--$(touch hacked) b;.h5")
    assert not Path("hacked").exists()


def test_lone_copies_are_refused_once(slurm):
    Path("lone.sh").write_text(f"#!/bin/sh\nsrun --mpi=none {BIN}/crowdspin sweep "
                               "--network clique:5\n")
    job = slurm("sbatch", "--parsable", "--ntasks=2", "lone.sh")
    assert "ExitCode=2:0" in slurm.finish(job)
    assert log_of(job).count("lone copies") == 1
    assert not Path("sweep.h5").exists()


def test_status_75_survives_ranks_that_end_apart_and_memory_can_be_set(slurm):
    Path("bin").mkdir()
    Path("bin/crowdspin").write_text('#!/bin/sh\nsleep "$((2 * SLURM_PROCID))"\nexit 75\n')
    Path("bin/crowdspin").chmod(0o755)
    job = slurm.submit("sweep.sbatch", sbatch=("--ntasks=2", "--mem=8G"), SBATCH_MEM_PER_CPU="1G",
                       CROWDSPIN_BUILD=os.getcwd(), CROWDSPIN_MAX_REQUEUES="0")
    state = slurm.finish(job)
    assert "ExitCode=75:0" in state and "MinMemoryNode=8G" in state, log_of(job)


def test_a_command_typed_in_a_steps_shell_runs_alone(slurm):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, f"{BIN}/crowdspin meanfield --quiet >log 2>&1; exit\n".encode())
    subprocess.run(["srun", "--mpi=pmix", "--ntasks=2", "--pty", "bash", "--norc"], env=slurm.env,
                   stdin=terminal, stdout=terminal, stderr=terminal, timeout=120, check=True)
    assert contents("meanfield.h5")


def test_a_rank_that_waits_for_the_others_says_so(slurm):
    Path("one.sh").write_text("#!/bin/sh\nsrun --mpi=pmix sh -c '[ $SLURM_PROCID = 0 ] && "
                              f"exec {BIN}/crowdspin meanfield; sleep 600'\n")
    job = slurm("sbatch", "--parsable", "--ntasks=2", "one.sh")
    wait_for(lambda: "set CROWDSPIN_MPI=0" in log_of(job), pause=0.2)
    slurm("scancel", job)
    slurm.finish(job)


def test_a_failed_night_still_books_the_next(slurm):
    Path("input").mkdir()
    Path("input/good.ini").write_text("[sweep]\nnetwork = clique:5\n")
    Path("input/bad.ini").write_text("[sweep]\nnetwork = missing.txt\n")
    night = slurm.submit("nightly.sbatch", sbatch=("--account=ours", "--mem=3G"))
    assert "ExitCode=1:0" in slurm.finish(night)
    assert contents("nightly/latest/good.h5")
    assert slurm("squeue", "--noheader", "--format=%j %r %a %m") == (
        "crowdspin-nightly BeginTime ours 3G")
