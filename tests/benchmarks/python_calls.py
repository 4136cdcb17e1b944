"""Times calls from Python on input in memory, beside the program on the same input's file."""
import tempfile
import timeit
from pathlib import Path

import networkx as nx

import crowdspin
import timing
from timing import duration, print_header, print_row

SMALL = crowdspin.synth(channels=4, samples=1000, rhythms=18).series
PAPER = crowdspin.synth().series
INPUTS = {"small": SMALL, "paper": PAPER, "karate": nx.Graph(nx.karate_club_graph().edges),
          "ties": nx.gnm_random_graph(10_000, 50_000, seed=1)}
CALLS = [
    ("meanfield", None, {"defector_share": 0.1}),
    ("sweep", "karate", {}),
    ("sweep", "ties", {"temperatures": 0.2, "steps": 100_000}),
    ("surrogates", "small", {"surrogates": 1}),
    ("surrogates", "paper", {}),
    ("maxent", "paper", {"threshold": "median"}),
    ("transfer", "small", {}),
    ("transfer", "paper", {"surrogates": 0}),
    ("rhythms", "small", {}),
    ("rhythms", "paper", {"surrogates": 19, "threshold_surrogates": 19}),
]


def time_call(command, data, keywords):
    """The best of three, and the part of it that the library did not spend on the run."""
    times = []
    for _ in range(3):
        start = timeit.default_timer()
        result = getattr(crowdspin, command)(*data, **keywords, threads=1, quiet=True)
        seconds = timeit.default_timer() - start
        times.append((seconds, seconds - result.number("/provenance/seconds/total")))
        del result
    return min(times)


def main(folder):
    files = {name: Path(folder, f"{name}.csv") for name in INPUTS}
    for name, data in INPUTS.items():
        is_graph = isinstance(data, nx.Graph)
        (nx.to_pandas_edgelist(data) if is_graph else data).to_csv(files[name], index=not is_graph)
    print_header("Call", "Python", "Outside the run", "Program")
    for command, name, keywords in CALLS:
        seconds, outside = time_call(command, [INPUTS[name]] if name else [], keywords)
        option = "--network" if command == "sweep" else "--input"
        line = [command, f"{option} {name}.csv" * bool(name)]
        line += [f"--{key.replace('_', '-')} {value}" for key, value in keywords.items()]
        program = min(timing.crowdspin(" ".join(line), folder) for _ in range(3))
        shown = [name] * bool(name) + [f"{key}={value!r}" for key, value in keywords.items()]
        print_row(f"`{command}({', '.join(shown)})`", duration(seconds), duration(outside),
                  duration(program.seconds))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
