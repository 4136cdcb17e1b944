"""Whatever happens to the files beside a result, no wrong one is published and no input is lost."""
import resource
import shutil
import stat
import subprocess
from functools import partial
from pathlib import Path

import h5py
import numpy as np
import pytest

import harness
from harness import assert_same_bits, contents, crowdspin, wait_for

PROBE = {"program": "runner_probe"}
probe = partial(crowdspin, "probe", **PROBE)
refusal = partial(harness.refusal, "probe", **PROBE)
SURROGATES = ["surrogates", "--input", "in.csv", "--surrogates", 4]


def stop_three_times(*job):
    for _ in range(3):
        crowdspin(*job, "--time-limit", "1ms", status=75)


@pytest.mark.parametrize("harm, redone", [("zeros", 1), ("header", 0), ("cut", 2), ("foreign", 3)])
def test_only_the_damaged_slabs_are_redone(harm, redone):
    crowdspin("synth", "--channels", 2, "--samples", 2000, "--output", "in.csv")
    crowdspin(*SURROGATES, "--output", "reference.h5")
    stop_three_times(*SURROGATES)
    stored = Path("surrogates.h5.partial")
    data = bytearray(stored.read_bytes())
    second = data.index(contents("reference.h5")["/surrogates/values"][0, 1].tobytes())
    if harm == "zeros":
        data[second:second + 4096] = bytes(4096)
    elif harm == "header":
        data[:1000] = bytes(1000)
    elif harm == "cut":
        del data[second + 8:]
    else:
        stop_three_times(*SURROGATES, "--seed", 2, "--output", "other.h5")
        data = Path("other.h5.partial").read_bytes()
    stored.write_bytes(data)
    log = crowdspin(*SURROGATES).stderr
    assert (f"The work of {redone} task" in log) if redone else ("redone" not in log)
    assert_same_bits("reference.h5", "surrogates.h5")


def test_two_jobs_without_a_common_lock_never_mix():
    crowdspin("synth", "--channels", 2, "--samples", 2000, "--output", "in.csv")
    endless = harness.command_line("probe", "--tasks", 1, "--steps", 10**9, "--delay", "10ms",
                                   "--log", "log", "--overwrite", **PROBE)
    with subprocess.Popen(endless, stderr=subprocess.PIPE, text=True) as first:
        try:
            wait_for(lambda: Path("log").exists() and "chains" in Path("log").read_text())
            Path("probe.h5.lock").unlink()  # The second job now gets a lock, as on another node.
            crowdspin(*SURROGATES, "--output", "probe.h5")
        finally:
            first.terminate()
        assert "another job has taken over" in first.stderr.read()
    assert first.returncode == 2
    crowdspin(*SURROGATES, "--output", "reference.h5")
    assert_same_bits("reference.h5", "probe.h5")
    assert [path.name for path in Path().glob("probe.h5*")] == ["probe.h5"]


@pytest.mark.parametrize("ending", [".lock", ".partial", ".checkpoint", ".partial-" + 16 * "a"])
def test_an_input_with_a_side_files_name_is_kept(ending):
    Path("probe.h5" + ending).write_text("precious")
    assert "side files" in refusal("--input", "probe.h5" + ending, "--restart")
    assert Path("probe.h5" + ending).read_text() == "precious"


@pytest.mark.parametrize("option", ["--extend", "--overwrite"])
def test_a_replaced_result_keeps_its_link_and_its_permissions(option):
    Path("far").mkdir()
    target = Path("far/target.h5")
    Path("probe.h5").symlink_to(target)
    probe()
    target.chmod(0o600)
    probe(option, "--surrogates", 9, "--time-limit", "1ms", status=75)
    assert [stat.S_IMODE(path.stat().st_mode) for path in Path("far").iterdir()] == 3 * [0o600]
    probe(option, "--surrogates", 9)
    assert Path("probe.h5").is_symlink() and stat.S_IMODE(target.stat().st_mode) == 0o600
    assert contents(target)["/probe/count"] == 9


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_full_disk_at_the_final_write_loses_no_work(ranks):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    width = 250_000  # MPI needs a few megabytes of files for itself.
    room = 10 * 4 * width + 8000
    job = ["--width", width, "--log", "log"]
    failed = probe(*job, ranks=ranks, status=1, preexec_fn=limit_file_size)
    assert "cannot write" in failed.stderr and "Segmentation" not in failed.stderr
    work = Path("log").read_text()
    assert work.count("nulls") == 6
    probe(*job)
    assert Path("log").read_text() == work
    with h5py.File("probe.h5") as result:
        assert np.array_equal(result["probe/slabs"][()].ravel(), np.arange(10 * width))


def test_a_rank_that_fails_among_open_slabs_ends_the_job():
    done = probe("--fail-slab", 7, "--checkpoint-every", "1ms", "--delay", "2ms", ranks=2,
                 status=1)
    assert done.stderr.count("the slab failed") == 1 and "Segmentation" not in done.stderr
    probe()
    assert np.array_equal(contents("probe.h5")["/probe/slabs"].ravel(), np.arange(30))


def test_a_run_outlives_the_reader_of_its_progress():
    command = harness.command_line("probe", **PROBE)
    with subprocess.Popen(["true"], stdin=subprocess.PIPE) as reader:
        reader.wait()
        subprocess.run(command, stdout=reader.stdin, stderr=reader.stdin, check=True)
    assert contents("probe.h5")


def test_a_report_replaces_no_result_and_keeps_a_link():
    crowdspin("meanfield", "--output", "result.html")
    shutil.copy("result.html", "copy.h5")
    refused = crowdspin("result.html", "--overwrite", program="crowdspin-report", status=2)
    assert "one of the results" in refused.stderr
    assert_same_bits("copy.h5", "result.html")

    Path("page").touch(0o600)
    Path("copy.html").symlink_to("page")
    crowdspin("copy.h5", "--overwrite", program="crowdspin-report")
    assert "<figure" in Path("page").read_text()
    assert stat.S_IMODE(Path("page").stat().st_mode) == 0o600
