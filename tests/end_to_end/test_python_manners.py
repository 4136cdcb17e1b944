"""The package behaves as a guest in its process."""
import signal
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import crowdspin
import harness
from python_calls import call

pytestmark = harness.not_sanitized

ENDLESS = "crowdspin.sweep('clique:50', steps=1e14, replicas=2{})"


def script(text, ranks=1):
    return harness.command_line("-c", "import crowdspin\n" + textwrap.dedent(text), ranks=ranks,
                                program=sys.executable)


def printed_by(text, ranks=1):
    return subprocess.run(script(text, ranks), env=harness.environment(2), check=True, timeout=300,
                          stdout=subprocess.PIPE, text=True).stdout.split()


@pytest.mark.parametrize("more, left", [("", []), (", output='a.h5'", ["a.h5.checkpoint"])])
def test_ctrl_c_ends_the_call_and_its_work(more, left):
    text = f"""
        import signal
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            {ENDLESS.format(more)}
        except KeyboardInterrupt:
            print(crowdspin.meanfield()["meanfield/bias"].item())"""
    with subprocess.Popen(script(text), stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as process:
        try:
            assert "metropolis [" in process.stderr.readline()  # Its progress.
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=120)[0] == "0.25\n"
        finally:
            process.kill()
    assert [path.name for path in Path().iterdir()] == left


def test_python_runs_beside_the_work():
    # With the GIL held, the timer could never interrupt it.
    assert printed_by(f"""
        import _thread, signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(1, _thread.interrupt_main).start()
        try:
            {ENDLESS.format(", quiet=True")}
        except KeyboardInterrupt:
            print("heard")""") == ["heard"]


@pytest.mark.filterwarnings("ignore::crowdspin.Note")
def test_calls_from_several_threads_give_the_same_bits():
    commands = ["rhythms", "sweep", "transfer", "surrogates", "maxent"] * 2
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(call, commands))
    for command, result in zip(commands, results):
        assert crowdspin.compare.compare(result, call(command), exact=True).agree


def test_a_fork_after_a_call_can_call_again():
    assert printed_by("""
        import multiprocessing
        first = crowdspin.meanfield()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply(crowdspin.meanfield)["provenance/threads"].item())""") == ["2"]


def test_mpi_is_never_started_even_under_a_launcher():
    assert printed_by("""
        import mpi4py
        mpi4py.rc.initialize = False
        from mpi4py import MPI
        result = crowdspin.meanfield()
        assert (result["provenance/ranks"], MPI.Is_initialized()) == (1, False)""", ranks=2) == []


def test_notes_are_warnings_and_nothing_is_printed(capfd):
    few = [[1, 1], [1, 2], [2, 2], [3, 3]]
    with pytest.warns(crowdspin.Note, match="fewer than 30 units") as caught:
        crowdspin.agreement(few)
    assert caught[0].filename == __file__
    assert "Estimated time" in crowdspin.agreement(few, dry_run=True).summary
    assert capfd.readouterr() == ("", "")
