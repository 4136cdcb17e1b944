"""A small call of each command, with its input in memory, beside the same command line.

As a script under mpirun, it makes every call on all ranks, and each rank saves its results."""
import networkx as nx
import pandas as pd

import crowdspin
from harness import ROOT

SERIES = ROOT / "tests/stored/synthetic.csv"
STREET = ROOT / "input/street"
KARATE = nx.relabel_nodes(nx.Graph(nx.karate_club_graph().edges), lambda node: node + 1)


def table(path, **how):
    return pd.read_csv(path, comment="#", float_precision="round_trip", **how)


def series():
    return table(SERIES, index_col=0, parse_dates=True)


# The input for the program, the same in memory, and the other options.
CALLS = {
    "agreement": (STREET / "fighters.csv", table, {"scale": "interval", "resamples": 100}),
    "groups": (ROOT / "input/groups.csv", table, {"permutations": 99, "simulations": 20}),
    "maxent": (SERIES, series, {"threshold": "mean", "bootstrap": 5, "subsets": 3}),
    "meanfield": (None, None, {"defector_share": [0, 0.1], "offsets": [0.5, 1]}),
    "rhythms": (SERIES, series, {"max_period": 36, "periods_per_decade": 20, "bands": [12, 30],
                                 "surrogates": 19, "threshold_surrogates": 5, "subsets": 2}),
    "surrogates": (SERIES, series, {"surrogates": 5, "surrogate_method": "iaaft", "seed": 7}),
    "sweep": ("karate", lambda: KARATE, {"defectors": 2, "temperatures": "0.1:0.5:0.1",
                                         "steps": 3000}),
    "synth": (None, None, {"channels": 3, "samples": 500, "rhythms": ["20min"]}),
    "threshold": ("karate", lambda: KARATE, {"replicas": 4, "steps": 3000}),
    "timeline": (STREET / "events.csv", table, {"subjects": STREET / "subjects.csv",
                                                "ethogram": STREET / "ethogram.csv"}),
    "trace": ("karate", lambda: KARATE, {"temperatures": 0.3, "replicas": 64, "points": 20}),
    "transfer": (SERIES, series, {"lags": range(1, 4), "surrogates": 19, "recent_past": True}),
}


def output_of(command, label):
    return f"{command}-{label}.{'csv' if command == 'synth' else 'h5'}"


def command_line(command):
    path, _, keywords = CALLS[command]
    words = [command] + ["--network" if path == "karate" else "--input", path] * bool(path)
    for name, value in keywords.items():
        words.append("--" + name.replace("_", "-"))
        if value is not True:
            words.append(",".join(map(str, value)) if isinstance(value, (list, range)) else value)
    return words


def call(command, in_memory=True, **more):
    path, load, keywords = CALLS[command]
    data = [path] * bool(path)
    if path and in_memory:
        data = [load(path) if load is table else load()]
    return getattr(crowdspin, command)(*data, **keywords, **more)


if __name__ == "__main__":
    from mpi4py import MPI
    world = MPI.COMM_WORLD
    for name in CALLS:
        result = call(name, comm=world, quiet=True)
        assert result["provenance/ranks"] == world.size
        result.save(output_of(name, f"rank-{world.rank}"))
    call("surrogates", comm=world, output=output_of("surrogates", "parallel"))
    alone = crowdspin.meanfield(sizes=2 + world.rank, comm=world.Split(world.rank))
    assert alone["meanfield/clique/size"][0] == 2 + world.rank

    # No mistake of one rank leaves the other waiting, and all hear of it.
    for keywords, words in [({"seed": world.rank}, "same data and keywords"),
                            ({"classes": 3 - 2 * world.rank}, "`classes`"),
                            ({"columns": "absent"}, "`columns`")]:
        try:
            crowdspin.transfer(series(), comm=world, **keywords)
        except ValueError as error:
            assert words in str(error), error
        else:
            raise AssertionError(keywords)
