"""What users hold in memory gives the result of the same data in a file, or a ValueError."""
from datetime import timedelta

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xarray as xr

import crowdspin
from harness import not_sanitized

pytestmark = [not_sanitized, pytest.mark.filterwarnings("ignore::crowdspin.Note")]

VALUES = np.random.default_rng(1).poisson(9, (60, 3)).astype(float)
HOURS = pd.date_range("2024-03-30", periods=60, freq="60min")
FRAME = pd.DataFrame(VALUES, HOURS, ["Málaga", "a, b", "#x"])


def understood(data, **keywords):
    return crowdspin.transfer(data, surrogates=0, lags=1, **keywords)


def read_only(values):
    values = values.copy()
    values.flags.writeable = False
    return values


@pytest.mark.parametrize("data, keywords", [
    (VALUES, {}), (np.asfortranarray(VALUES), {}), (read_only(VALUES), {}), (VALUES.tolist(), {}),
    (np.repeat(VALUES, 2, axis=1)[:, ::2], {}), (VALUES[::-1].copy()[::-1], {}),
    (VALUES.astype(">f4"), {}), (VALUES.astype(np.uint8), {}), (VALUES.astype(object), {}),
    (VALUES.T, {"transpose": True}), (xr.DataArray(VALUES.T, dims=("cell", "time")), {}),
    (pd.DataFrame(VALUES).astype("Int64"), {}), (dict(zip("abc", VALUES.T)), {}),
    (scipy.sparse.csr_matrix(VALUES), {}), (FRAME.iloc[::-1], {}), (FRAME.T, {"transpose": True}),
])
def test_any_layout_and_type_gives_the_same_values(data, keywords):
    assert np.array_equal(understood(data, **keywords)["series/values"], VALUES.T)


@pytest.mark.parametrize("data, first, step", [
    (FRAME, HOURS[0], 3600),
    (FRAME.reset_index(), HOURS[0], 3600),
    (FRAME.set_axis(HOURS.astype(str)), HOURS[0], 3600),
    (FRAME.to_period(), HOURS[0], 3600),
    (FRAME.tz_localize("UTC").tz_convert("Europe/Madrid"), HOURS[0], 3600),  # Clocks change.
    (xr.DataArray(FRAME).T, HOURS[0], 3600),
    (FRAME.set_axis(pd.to_timedelta(np.arange(60) * 4 - 100, unit="ms")), -0.1, 0.004),
    (FRAME.set_axis(pd.Index(np.arange(60) / 2, name="latency")), 0, 0.5),
    (FRAME.reset_index(drop=True).assign(minute=range(5, 65)), 300, 60),
    (FRAME.set_axis(pd.date_range("2024", periods=60, freq="2ms")), pd.Timestamp("2024"), 0.002),
])
def test_times_and_names_come_from_the_table(data, first, step):
    result = understood(data)
    values = result["series/values"]
    assert list(values.channel) == list(FRAME.columns)
    assert (values.indexes["time"][0], result["series/step"]) == (first, step)
    assert understood(result)["series/values"].equals(values)


def test_gaps_and_masks_are_missing():
    holed = np.where(np.arange(60)[:, None] == 7, np.nan, VALUES)
    for data in (holed, np.ma.masked_invalid(holed), FRAME.drop(HOURS[7]),
                 pd.DataFrame(holed).astype("Float64"), pd.DataFrame(VALUES).drop(7)):
        assert np.array_equal(understood(data)["series/values"], holed.T, equal_nan=True)


@pytest.mark.parametrize("data, keywords", [
    (FRAME.rename_axis("time").reset_index().melt("time"), {"channel_column": "variable"}),
    (FRAME.rename_axis("time").reset_index().melt("time").iloc[:, :2],
     {"channel_column": "variable", "bin_width": timedelta(hours=2)}),
    (FRAME.reset_index(drop=True).assign(trial=np.arange(60) // 20), {"segment_column": "trial"}),
    (FRAME, {"from_": HOURS[3], "to": "2024-03-31", "top": 2}),
])
def test_other_tables_give_their_files_results(data, keywords):
    data.to_csv("table.csv", index=data is FRAME)
    assert crowdspin.compare.compare(understood(data, **keywords),
                                     understood("table.csv", **keywords), exact=True).agree


def test_channels_are_named_chosen_and_gathered():
    assert list(understood(FRAME, columns=["#x", "a, b"]).series) == ["#x", "a, b"]
    assert list(understood(VALUES, names=["x", "y", "z"]).series) == ["x", "y", "z"]
    gathered = understood(FRAME, channel_map={"Málaga": "one", "a, b": "two", "#x": "two"}).series
    assert np.array_equal(gathered["two"], VALUES[:, 1:].sum(axis=1))


def swept(network, **keywords):
    return crowdspin.sweep(network, temperatures=0.3, steps=500, replicas=4, **keywords)


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph])
def test_a_network_in_any_form_gives_its_files_result(kind):
    graph = kind()
    graph.add_weighted_edges_from((a, b, 1 + a / 3) for a, b in [
        (10, 2), (2, 3), (3, 1), (1, 4), (4, 5), (5, 6), (6, 7), (7, 8), (8, 9), (9, 10), (2, 7)])
    edges = nx.to_pandas_edgelist(graph)
    edges.to_csv("edges.csv", index=False)
    directed = {"directed": graph.is_directed()}
    expected = swept("edges.csv", **directed)["node/cooperation"]
    adjacency = nx.to_pandas_adjacency(graph, nodelist=range(1, 11))
    for network in (graph, adjacency, adjacency.to_numpy(), scipy.sparse.csc_matrix(adjacency)):
        assert swept(network)["node/cooperation"].equals(expected)
    assert swept(edges, **directed)["node/cooperation"].equals(expected)
    assert not swept(graph, weight_column="none")["network/weighted"]


def test_a_graph_keeps_its_lone_nodes_and_takes_a_node_table():
    graph = nx.Graph([("Ann", "Bo"), ("Bo", ("x", 1))])
    graph.add_node("alone")
    result = swept(graph, nodes=pd.DataFrame({"defector": [True]}, pd.Index(["Bo"], name="node")))
    assert result["network/isolated_nodes"] == 1
    assert result["node/cooperation"].sel(node="Bo") == 0


def test_a_timeline_feeds_groups():
    from python_calls import call
    timeline = call("timeline", in_memory=False)
    few = {"permutations": 99, "simulations": 5}
    assert crowdspin.compare.compare(crowdspin.groups(timeline, **few),
                                     crowdspin.groups(timeline.save("t.h5"), **few)).agree


BAD_DATA = [np.zeros(0), np.zeros((0, 3)), np.zeros((4, 5, 6)), np.float64(3), 5, object(), [],
            VALUES.astype(complex), [[1, 2], [3]], pd.DataFrame(), pd.DataFrame(columns=["a", "b"]),
            np.array([["\ud800", "b"]] * 9), np.zeros((9, 1), "V4"),
            xr.DataArray(np.zeros((2, 3, 4))), nx.Graph(), {}, {1, 2}, [None, None], "absent.csv"]


@pytest.mark.parametrize("command", ["agreement", "groups", "maxent", "rhythms", "surrogates",
                                     "sweep", "timeline", "transfer"])
def test_bad_data_is_a_value_error(command):
    for data in BAD_DATA:
        with pytest.raises(ValueError):
            getattr(crowdspin, command)(data)
            pytest.fail(f"{command} took {data!r}")


@pytest.mark.parametrize("function, data, keywords, words", [
    (crowdspin.rhythms, FRAME, {"surogates": 9}, "Did you mean `surrogates`"),
    (crowdspin.rhythms, FRAME, {"surrogates": 0}, "`surrogates`: 0 is out of range"),
    (crowdspin.rhythms, FRAME, {"surrogates": 2.5}, "`surrogates`: 2.5 is not a whole"),
    (crowdspin.rhythms, FRAME, {"surrogates": True}, "`surrogates`"),
    (crowdspin.rhythms, FRAME, {"surrogates": [9]}, "`surrogates` cannot be this list"),
    (crowdspin.rhythms, FRAME, {"significance": np.nan}, "`significance`"),
    (crowdspin.rhythms, FRAME, {"lags": VALUES}, "`lags`"),
    (crowdspin.rhythms, FRAME, {"lags": []}, "`lags`"),
    (crowdspin.rhythms, FRAME, {"until": "snyc"}, "`until`.*Did you mean 'sync'"),
    (crowdspin.rhythms, FRAME, {"iterations": 3}, "`iterations`.*surrogate_method='iaaft'"),
    (crowdspin.rhythms, FRAME, {"max_period": "9d"}, "`max_period`"),
    (crowdspin.rhythms, FRAME, {"from_": "soon"}, "`from_`"),
    (crowdspin.rhythms, FRAME, {"columns": ["--top"]}, "no column '--top'"),
    (crowdspin.rhythms, FRAME, {"separator": "tab"}, "`separator` does not apply"),
    (crowdspin.rhythms, FRAME, {"time_limit": 5}, "`time_limit`.*`output`"),
    (crowdspin.rhythms, FRAME, {"comm": 2}, "`comm`"),
    (crowdspin.rhythms, None, {}, "`input` is needed"),
    (crowdspin.rhythms, np.full((9, 2), np.inf), {}, "<input>, line 1, column 1"),
    (crowdspin.maxent, VALUES.T, {}, "`input`.*transpose=True"),
    (crowdspin.sweep, -np.ones((4, 4)), {}, "weights must be"),
    (crowdspin.sweep, scipy.sparse.eye(4, 5), {}, "`network`.*square"),
    (crowdspin.sweep, nx.Graph([(1, "1")]), {}, "`network`.*alike"),
    (crowdspin.sweep, nx.Graph([(1, 2)]), {"weight_column": "w"}, "`weight_column`"),
    (crowdspin.sweep, nx.Graph([(1, 2)]), {"directed": True}, "`directed` does not apply"),
])
def test_a_mistake_is_named_by_its_keyword(function, data, keywords, words):
    with pytest.raises(ValueError, match=words):
        function(data, **keywords)


def test_rhythms_takes_a_rate_covariates_and_conditions():
    table = pd.DataFrame(np.random.default_rng(2).normal(size=(600, 4)), columns=list("abxy"))
    table["eyes"] = ["open"] * 200 + [None] * 50 + ["closed"] * 350
    result = crowdspin.rhythms(table, rate=128, covariates=["x", "y"], condition_column="eyes",
                               bands=["10Hz"], surrogates=1, until="sync")
    assert list(result["series/values"].channel) == ["a", "b"]
    assert result["series/step"] == 1 / 128
    assert "'eyes = open' (200 samples) and 'eyes = closed' (350 samples)" in result.summary
