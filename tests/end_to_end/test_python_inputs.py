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
    (VALUES, {"transpose": "no"}), (xr.DataArray(FRAME).T, {"transpose": True}),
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


PLAIN = FRAME.reset_index(drop=True)
MINUTES = pd.to_timedelta(np.arange(60), unit="min")
YEARS = np.arange(1950, 2010)


@pytest.mark.parametrize("data, step", [
    (FRAME.reset_index().rename_axis("row"), 3600),
    (PLAIN.assign(day=HOURS.astype(str)).rename_axis("row"), 3600),
    (PLAIN.assign(delay=MINUTES, created=HOURS), 3600),
    (PLAIN.assign(minute=range(60)).rename_axis("id"), 60),
    (FRAME.assign(time=HOURS[0]), 3600),
    (FRAME.set_index(pd.Index(np.arange(60) // 20, name="block"), append=True), 3600),
    (FRAME.set_axis(MINUTES.rename("minute")), 60),
    (FRAME.set_axis(MINUTES * 144_000), 100 * 86_400),
    (xr.DataArray(VALUES, {"time": ("time", range(60), {"units": "days"})}, ("time", "cell")),
     86_400),
    (xr.DataArray(VALUES.T, {"station": [1, 2, 3], "year": YEARS}), 31_557_600),
    ([FRAME[name] for name in FRAME], 3600),
    ([FRAME.iloc[:, 0], FRAME.iloc[:, 1].reset_index().iloc[:, ::-1], FRAME.iloc[:, 2]], 3600),
    ([PLAIN.iloc[:, 0].set_axis(MINUTES), PLAIN.iloc[:, [1]].assign(gone=MINUTES),
      PLAIN.iloc[:, 2].set_axis(MINUTES)], 60),
])
def test_the_right_times_are_found_and_none_is_a_channel(data, step):
    result = understood(data)
    assert result["series/step"] == step
    assert np.array_equal(result["series/values"], VALUES.T)


def test_an_event_log_is_binned_by_its_dates():
    log = pd.DataFrame({"created": HOURS, "city": ["a", "b"] * 30, "duration": MINUTES})
    counts = understood(log, channel_column="city", bin_width="2h").series
    assert counts.index.equals(HOURS[::2]) and (counts == 1).all(axis=None)


@pytest.mark.parametrize("data", [
    PLAIN.set_axis(np.arange(60) * 10), PLAIN.set_axis(range(0, 600, 10)),
    PLAIN.sample(frac=1, random_state=1), PLAIN.iloc[::-1], PLAIN.set_axis(np.arange(60.0) + 7)])
def test_an_unnamed_index_numbers_the_samples(data):
    result = understood(data)
    assert not result.attributes("/series")["has_clock"]
    assert np.array_equal(result["series/values"], VALUES.T)
    assert np.array_equal(understood(data, time_column="none").series, data)


def test_series_in_a_list_are_aligned():
    found = understood([PLAIN.iloc[5:, 0], PLAIN.iloc[:-5, 1]])
    assert np.array_equal(found.series, VALUES[5:-5, :2])


def test_trials_may_be_a_level_of_the_index():
    trials = pd.concat([PLAIN[:30], PLAIN[30:].reset_index(drop=True)], keys=[1, 2],
                       names=["trial", None])
    result = understood(trials, segment_column="trial")
    assert np.array_equal(result["series/values"], VALUES.T)
    assert list(result.array("series/segment_start")) == [30]


def test_a_label_chooses_its_column():
    assert np.array_equal(understood(pd.DataFrame(VALUES), columns=[1, 0]).series,
                          VALUES[:, [1, 0]])
    nested = FRAME.set_axis(pd.MultiIndex.from_product([["a"], ["x", "y", "z"]]), axis=1)
    assert list(understood(nested, columns=[("a", "z"), ("a", "x")]).series) == ["a z", "a x"]
    contacts = pd.DataFrame({0: np.arange(60) * 20, 1: [7, 8] * 30, 2: 9})
    assert list(understood(contacts, channel_column=[1, 2]).series.sum()) == [30, 30, 60]
    teams = pd.Series({7: "a", 8: "a", 9: "b"})
    assert list(understood(contacts, channel_column=[1, 2], channel_map=teams).series) == ["a", "b"]


@pytest.mark.parametrize("first, last", [("2024-03-31", "2024-03-31"),
                                         ("2024-03-30 09:00", "2024-03-31 12:00")])
def test_bounds_are_in_the_tables_zone(first, last):
    local = FRAME.tz_localize("UTC").tz_convert("Europe/Madrid")
    assert understood(local, from_=first, to=last).series.equals(local.loc[first:last])


def test_a_period_is_a_bound():
    day = pd.Period("2024-03-31")
    assert np.array_equal(understood(FRAME, from_=day, to=day).series, VALUES[24:48])


def test_bounds_keep_the_callers_years():
    yearly = FRAME.set_axis(pd.Index(YEARS, name="year"))
    assert understood(yearly, from_=1960, to=1999).series.equals(yearly.loc[1960:1999])


@pytest.mark.parametrize("index", [
    pd.date_range("1990", periods=60, freq="MS"), pd.period_range("1990", periods=60, freq="M"),
    pd.Index(YEARS, name="year"), pd.Index(1944 + np.arange(60) / 52, name="year"),
    HOURS.tz_localize("Asia/Tokyo"), MINUTES])
def test_the_callers_own_times_come_back(index):
    data = FRAME.set_axis(index)
    result = understood(data)
    assert result.series.index.equals(index)
    assert crowdspin.surrogate(data).indexes["time"].equals(index)
    assert crowdspin.wavelet(data, 5).indexes["time"].equals(index)
    assert len(crowdspin.open(result.save("a.h5")).series) == 60


def test_nullable_whole_numbers_stay_numbers_unless_they_are_ids():
    from crowdspin.frames import _column
    (numbers,) = _column(pd.Series([1, None], dtype="Int64"))
    assert np.array_equal(numbers, [1, np.nan], equal_nan=True)
    ids = [2 ** 60, 2 ** 60 + 1]
    assert _column(pd.Series(ids, dtype="Int64"))[1] == list(map(str, ids))


def test_channels_are_named_chosen_and_gathered():
    assert list(understood(FRAME, columns=["#x", "a, b"]).series) == ["#x", "a, b"]
    assert list(understood(VALUES, names=["x", "y", "z"]).series) == ["x", "y", "z"]
    assert list(understood(VALUES, names=pd.DataFrame(["x", "y", "z"])).series) == ["x", "y", "z"]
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
    bare = edges.set_axis([0, 1, 2], axis=1)
    summed = edges.groupby(["source", "target"])["weight"].sum().rename(None)
    for table in (edges, bare, summed, summed.rename("hours"), summed.reset_index(),
                  summed.rename_axis([None, None])):
        assert swept(table, **directed)["node/cooperation"].equals(expected)
    assert swept(bare[[2, 0, 1]], edge_columns=[0, 1], weight_column=2, **directed)[
        "node/cooperation"].equals(expected)
    assert not swept(graph, weight_column="none")["network/weighted"]


def test_a_graph_keeps_its_lone_nodes_and_takes_a_node_table():
    graph = nx.Graph([("Ann", "Bo"), ("Bo", ("x", 1))])
    graph.add_node("alone")
    result = swept(graph, nodes=pd.DataFrame({"defector": [True]}, pd.Index(["Bo"], name="node")))
    assert result["network/isolated_nodes"] == 1
    assert result["node/cooperation"].sel(node="Bo") == 0
    assert swept(graph, defector_nodes=[("x", 1)])["node/cooperation"].sel(node="('x', 1)") == 0
    assert swept(graph, defector_nodes=[])["node/cooperation"].equals(
        swept(graph)["node/cooperation"])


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
    (crowdspin.maxent, xr.DataArray(VALUES.T, {"station": [1, 2, 3], "visit": YEARS}), {},
     "transpose=True"),
    (understood, FRAME.set_axis(pd.Index(YEARS, name="date")), {}, "`time_unit`"),
    (understood, FRAME.set_axis(np.arange(60) / 128), {}, "`time_unit`"),
    (understood, FRAME.set_axis(MINUTES), {"time_unit": "min"}, "`time_unit`"),
    (understood, pd.concat([PLAIN, PLAIN]), {}, "time_column='none'"),
    (understood, pd.DataFrame(np.c_[YEARS, VALUES]), {}, "time_column=0"),
    (understood, FRAME.groupby([YEARS // 12, YEARS % 12]).sum().rename_axis(["year", "month"]), {},
     "levels.*one index of dates"),
    (understood, [FRAME.iloc[:, 0], PLAIN.iloc[:, 1]], {}, "`time_column`"),
    (understood, pd.DataFrame(VALUES), {"columns": [1, 3]}, "label 3.*`columns`"),
    (understood, FRAME, {"names": dict(zip("abc", "xyz"))}, "`names`.*list"),
    (understood, FRAME, {"transpose": "maybe"}, "`transpose`"),
    (crowdspin.surrogate, FRAME, {"method": "foo"}, "`method`"),
    (crowdspin.transfer_entropy, VALUES[:, 0], {"target": VALUES[:, 1], "lag": 0}, "`lag`"),
    (crowdspin.fit, VALUES > 9, {"dry_run": True}, "`dry_run`"),
    (crowdspin.sweep, {0: [1, 2], 1: [0, 2], 2: [0, 1]}, {}, "`network`.*networkx.Graph"),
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
