"""The Python package gives the program's bits."""
import inspect
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import pytest

import crowdspin
import harness
from harness import ROOT, assert_same_bits
from python_calls import CALLS, call, command_line, output_of

pytestmark = [harness.not_sanitized, pytest.mark.filterwarnings("ignore::crowdspin.Note")]


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    for command in CALLS:
        output = folder / output_of(command, "program")
        harness.crowdspin(*command_line(command), "--output", output)
    return folder


def assert_as_the_program(programs, command, path):
    expected = programs / output_of(command, "program")
    if command == "synth":
        assert Path(path).read_bytes() == expected.read_bytes()
    else:
        assert_same_bits(expected, path)


def test_every_command_is_called():
    assert sorted(CALLS) == crowdspin.commands.__all__


@pytest.mark.parametrize("command", CALLS)
@pytest.mark.parametrize("in_memory", [False, True])
def test_a_call_saves_the_programs_file(programs, command, in_memory):
    result = call(command, in_memory, threads=1 + in_memory)
    assert list(Path().iterdir()) == []
    assert_as_the_program(programs, command, result.save(output_of(command, "python")))
    if command != "synth" and not in_memory:
        assert crowdspin.compare.compare(programs / output_of(command, "program"), result).agree


def test_two_ranks_give_the_same_bits(programs):
    launch = harness.command_line("-m", "mpi4py", ROOT / "tests/end_to_end/python_calls.py",
                                  ranks=2, program=sys.executable)
    subprocess.run(launch, env=harness.environment(), check=True, timeout=600)
    for command in CALLS:
        for rank in (0, 1):
            assert_as_the_program(programs, command, output_of(command, f"rank-{rank}"))
    assert_as_the_program(programs, "surrogates", output_of("surrogates", "parallel"))


def test_an_output_brings_checkpoints_and_extension(programs):
    with pytest.raises(crowdspin.Stopped, match="resume"):
        call("transfer", output="run.h5", time_limit="1ms")
    assert call("transfer", output="run.h5").path == Path("run.h5")
    assert_as_the_program(programs, "transfer", "run.h5")
    with pytest.raises(ValueError, match="`overwrite`"):
        call("transfer", output="run.h5")
    frame = CALLS["transfer"][1]()
    more = {**CALLS["transfer"][2], "surrogates": 30}
    with pytest.raises(ValueError, match="another run"):
        crowdspin.transfer(frame + 1, **more, output="run.h5", extend=True)
    extended = crowdspin.transfer(frame, **more, output="run.h5", extend=True)
    assert crowdspin.compare.compare(extended, crowdspin.transfer(frame, **more), exact=True).agree


def test_a_stored_configuration_runs_again_under_the_keywords():
    Path("again.ini").write_text(call("meanfield").text("/provenance/configuration"))
    again = crowdspin.meanfield(config="again.ini", offsets=[2])
    assert list(again["meanfield/defector_share"]) == [0, 0.1]
    assert list(again["meanfield/by_offset/offset"]) == [2]


@pytest.mark.parametrize("command", CALLS)
def test_keywords_and_docstrings_follow_the_options(command):
    help = harness.crowdspin(command, "--help").stdout
    options = {line.split()[0][2:] for line in help.splitlines() if line.startswith("  --")}
    function = getattr(crowdspin, command)
    keywords = inspect.signature(function).parameters.keys() - {"comm"}
    assert {name.rstrip("_").replace("_", "-") for name in keywords} == options
    assert all(f"\n{name} : " in function.__doc__ for name in keywords)


def test_a_type_checker_knows_the_keywords():
    pytest.importorskip("mypy")
    Path("use.py").write_text("import crowdspin\n"
                              "crowdspin.rhythms('a.csv', until='sync').save('a.h5')\n"
                              "crowdspin.rhythms('a.csv', surogates=9)\n"
                              "crowdspin.sweep(method='guess')\n")
    found = subprocess.run([sys.executable, "-m", "mypy", "--follow-imports=silent", "use.py"],
                           capture_output=True, text=True).stdout
    assert {line.split(":")[1] for line in found.splitlines() if ": error:" in line} == {"3", "4"}


def test_the_tutorial_takes_a_table_to_a_figure():
    notebook = nbformat.read(ROOT / "docs/tutorial.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, timeout=600, kernel_name="python3").execute()
    shown = [output["data"] for cell in notebook.cells for output in cell.get("outputs", ())
             if "data" in output]
    assert any("lock more than their surrogates" in each.get("text/html", "") for each in shown)
    assert any("image/png" in each for each in shown)
