"""What launchers and the job scripts' settings do to a run, without a cluster."""
import os
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest

from harness import BIN, ROOT, crowdspin, environment


def threads_under_mpirun(*options):
    env = environment()
    del env["OMP_NUM_THREADS"]
    done = subprocess.run(["mpirun", "-n", "1", *options, BIN / "runner_probe", "probe",
                           "--overwrite"], env=env, capture_output=True, text=True, check=True)
    with h5py.File("probe.h5") as result:
        return result["provenance/threads"][()], done.stderr


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="there is one core")
def test_a_bare_mpirun_uses_the_machine_and_a_chosen_binding_holds():
    cores = len(os.sched_getaffinity(0))
    threads, log = threads_under_mpirun()
    assert threads == cores and "note" not in log
    threads, log = threads_under_mpirun("--bind-to", "hwthread")
    assert threads == 1 and f"bound to 1 of a machine's {cores} cores" in log


def test_mpi_can_be_turned_off():
    crowdspin("probe", "--output", "alone.h5", program="runner_probe",
              env={"CROWDSPIN_MPI": "0", "PMIX_RANK": "0", "SLURM_STEP_NUM_TASKS": "4"})
    assert Path("alone.h5").exists()


@pytest.mark.parametrize("jobs, programs", [("a/checkout/jobs", "a/checkout/build/bin"),
                                            ("prefix/share/crowdspin/jobs", "prefix/bin")])
def test_the_site_file_adds_one_folder_to_the_path_once(jobs, programs):
    shutil.copytree(ROOT / "jobs", jobs)
    Path(programs).mkdir(parents=True)
    Path(programs, "crowdspin").touch(0o755)
    path = subprocess.check_output(
        ["bash", "-c", f'source {jobs}/site.sh; source {jobs}/site.sh; echo "$PATH"'],
        env={"PATH": "/usr/bin:/bin"}, text=True)
    assert path == f"{Path(programs).resolve()}:/usr/bin:/bin\n"
