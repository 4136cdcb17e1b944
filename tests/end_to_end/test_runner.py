"""The runner's promises, on a command whose results are known in closed form."""
import os
import pty
import re
import resource
import signal
import subprocess
from collections import Counter
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import pytest

import harness
from harness import assert_same_bits, contents, wait_for

PROBE = {"program": "runner_probe"}
probe = partial(harness.crowdspin, "probe", **PROBE)
refusal = partial(harness.refusal, "probe", **PROBE)
start = partial(harness.start, "probe", **PROBE)


def files():
    return sorted(path.name for path in Path().iterdir())


def work_done():
    return Counter(Path("log").read_text().split())


def test_rows_sums_and_slabs_are_the_same_on_any_layout():
    harness.assert_reproducible("probe", **PROBE)
    result = contents("reference.h5")
    assert np.array_equal(result["/probe/slabs"], np.arange(30).reshape(5, 2, 3))
    assert list(result["/probe/sum"]) == [10, 45]
    assert list(result["/probe/squares"]) == [0, 1, 4, 9, 16, 25]
    assert all(name.endswith(".h5") for name in files())


def test_idle_ranks_and_empty_stages():
    probe("--tasks", 1, "--surrogates", 0, ranks=4)
    result = contents("probe.h5")
    assert np.array_equal(result["/probe/slabs"].ravel(), np.arange(6))
    assert result["/probe/squares"].size == 0


def test_seeds_share_no_stream():
    for seed in (1, 2):
        probe("--seed", seed, "--output", f"{seed}.h5", ranks=2)
    assert len({*contents("1.h5")["/probe/chains"], *contents("2.h5")["/probe/chains"]}) == 10


def test_stopping_at_every_chance_redoes_nothing():
    probe("--output", "reference.h5")
    harness.run_with_stops("probe", "--log", "log", stops=100, **PROBE)
    assert_same_bits("reference.h5", "probe.h5")
    assert work_done() == {"slabs": 10, "chains": 20, "nulls": 6}


@pytest.mark.parametrize("number, ranks", [(signal.SIGUSR1, 2), (signal.SIGTERM, 1)])
def test_a_signal_stops_inside_a_long_task(number, ranks):
    job = ["--tasks", 1, "--steps", 20_000]
    with start(*job, "--delay", "20ms", "--log", "log", ranks=ranks) as process:
        wait_for(lambda: Path("log").exists() and work_done()["chains"])
        process.send_signal(number)
        assert process.wait(60) == 75
    probe(*job)
    probe(*job, "--output", "reference.h5")
    assert_same_bits("reference.h5", "probe.h5")


def test_extending_redoes_no_task_and_gives_a_fresh_runs_bits():
    probe("--log", "log")
    probe("--surrogates", 11, "--extend", "--log", "log", ranks=2)
    assert (work_done()["nulls"], work_done()["chains"]) == (11, 20)
    probe("--surrogates", 11, "--output", "fresh.h5")
    assert_same_bits("fresh.h5", "probe.h5")
    assert "more surrogates" in refusal("--surrogates", 3, "--extend")
    assert "--seed was '1' and is '2'" in refusal("--surrogates", 20, "--extend", "--seed", 2)
    assert_same_bits("fresh.h5", "probe.h5")


def test_another_runs_checkpoint_is_refused_by_name():
    Path("data").write_text("1")
    probe("--input", "data", "--time-limit", "1ms", status=75)
    assert "--steps was '4' and is '5'" in refusal("--input", "data", "--steps", 5)
    Path("data").write_text("2")
    assert "--input file 1" in refusal("--input", "data")
    probe("--input", "data", "--restart")
    assert files() == ["data", "probe.h5"]


def test_a_damaged_checkpoint_is_refused():
    probe("--time-limit", "1ms", status=75)
    checkpoint = Path("probe.h5.checkpoint")
    checkpoint.write_bytes(checkpoint.read_bytes()[:-3])
    assert "damaged" in refusal()


def test_lost_slabs_are_made_again():
    probe("--time-limit", "1ms", status=75)
    Path("probe.h5.partial").unlink()
    probe()
    assert np.array_equal(contents("probe.h5")["/probe/slabs"].ravel(), np.arange(30))


def test_one_failing_rank_ends_the_job():
    # The other rank's task would take an hour.
    done = probe("--tasks", 2, "--steps", 36_000, "--delay", "100ms", "--fail-task", 1, ranks=2,
                 status=1)
    assert done.stderr.count("crowdspin: rank 1: the task failed") == 1
    assert files() == []


@pytest.mark.parametrize("room", [100, 5000])  # too little for a checkpoint; for the result
def test_a_full_disk_keeps_the_last_checkpoint(room):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    while not Path("log").exists() or not work_done()["chains"]:
        probe("--time-limit", "1ms", "--log", "log", status=75, threads=2)
    assert "cannot write" in probe("--log", "log", status=1, preexec_fn=limit_file_size).stderr
    assert not Path("probe.h5").exists()
    probe("--log", "log")
    assert work_done()["chains"] == 20
    probe("--output", "reference.h5")
    assert_same_bits("reference.h5", "probe.h5")


def test_results_and_inputs_are_never_replaced_by_accident():
    Path("probe.h5").write_text("precious")
    assert "--overwrite" in refusal(ranks=3)
    assert "both --input and the output" in refusal("--input", "./probe.h5", "--overwrite")
    probe("--overwrite", "--fail-task", 0, status=1)
    assert Path("probe.h5").read_text() == "precious"
    probe("--overwrite")
    assert contents("probe.h5")


def test_two_jobs_cannot_share_an_output():
    with start("--steps", 20_000, "--delay", "20ms", "--log", "log"):
        wait_for(Path("log").exists)
        assert "another job" in refusal("--overwrite")


def test_launch_mistakes_are_named():
    assert "cannot write" in refusal("--output", "missing/result.h5", "--log", "log")
    assert "folder" in refusal("--output", ".", "--overwrite")
    assert "--mpi=pmix" in refusal(env={"SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "0"})
    assert "cannot run" in refusal("--vector-target", "ABACUS")
    assert "Use a smaller --width" in refusal("--width", "1e13")
    core = min(os.sched_getaffinity(0))
    squeezed = probe(threads=2, preexec_fn=lambda: os.sched_setaffinity(0, {core}))
    assert "2 threads are squeezed onto 1 core" in squeezed.stderr


def test_a_dry_run_times_the_tasks_and_writes_nothing():
    # The probe expects minutes. Its sleeps, which are never short, add up to 3 turns of 231 days.
    plan = probe("--dry-run", "--steps", 10**9, "--delay", "20ms", ranks=2).stdout
    assert "5 tasks" in plan and "Timed 2 of 3 stages" in plan
    assert re.search(r"Estimated time: [\d.,]+ (d|w|y)", plan), plan
    assert files() == []


def test_a_dry_run_meets_early_failures_and_shows_no_findings():
    assert "the task failed" in probe("--dry-run", "--fail-task", 0, status=1).stderr
    assert "Done." not in probe("--dry-run").stdout


def test_progress_is_plain_in_a_log_and_a_bar_on_a_terminal():
    slow = ["--delay", "10ms", "--checkpoint-every", "30ms", "--overwrite"]
    log = probe(*slow).stderr
    assert " left" in log and "\033" not in log
    assert probe(*slow, "--quiet").stderr == ""
    screen, terminal = pty.openpty()
    subprocess.run(harness.command_line("probe", *slow, **PROBE), stderr=terminal, check=True)
    assert b"chains [" in os.read(screen, 1 << 16)


def test_the_stored_configuration_runs_again():
    probe("--steps", 7, "--seed", 2**64 - 1, "--output", "run #2.h5", threads=2)
    with h5py.File("run #2.h5") as result:
        assert result.attrs["format_version"] == 1
        assert (result["provenance/ranks"][()], result["provenance/threads"][()]) == (1, 2)
        assert result["provenance/seconds/chains"][()] > 0
        Path("again.ini").write_bytes(result["provenance/configuration"][()])
    probe("--config", "again.ini", "--output", "again.h5")
    assert_same_bits("run #2.h5", "again.h5")


def test_the_time_inside_tasks_is_summed_over_ranks():
    probe("--delay", "20ms", "--steps", 0, ranks=2)
    with h5py.File("probe.h5") as result:
        total, longest = result["provenance/task_seconds/nulls"]
    assert longest >= 0.02 and total >= longest + 5 * 0.02  # Sleeps are never short.
