"""Results with labels: from Python, from release 1.0's files, and in other programs."""
import pickle
from pathlib import Path

import h5py
import matplotlib
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import crowdspin
from harness import ROOT, not_sanitized
from python_calls import CALLS, call, series

pytestmark = [not_sanitized, pytest.mark.filterwarnings("ignore::crowdspin.Note")]

STORED = sorted((ROOT / "tests/stored").glob("*/*.h5"))


@pytest.fixture(scope="module")
def rhythms():
    return call("rhythms")


def assert_labelled(result):
    for name in result:
        values = result[name]
        assert values.attrs.get("description") or name.endswith(values.dims), name
        assert all(axis in values.coords for axis in values.dims), name
    for group, is_dataset in result.contents().items():
        if not is_dataset:
            result.to_dataframe(group)


def assert_xarray_reads(result):
    path = result.save("saved.h5", overwrite=True)
    with h5py.File(path) as file:
        groups = []
        file.visititems(lambda name, item: groups.append(name) if isinstance(item, h5py.Group)
                        else None)
    for group in groups:
        with xr.open_dataset(path, group=group, engine="h5netcdf") as stored:
            for name, values in stored.data_vars.items():
                if name != "stages":
                    ours = result[f"{group}/{name}"].reset_coords(drop=True)
                    assert values.dims == ours.dims and values.equals(ours), (group, name)


@pytest.mark.parametrize("command", sorted(CALLS.keys() - {"synth"}))
def test_every_axis_has_a_name_and_coordinates(command):
    result = call(command)
    assert_labelled(result)
    assert_xarray_reads(result)


def test_so_do_empty_and_unusual_results():
    noise = np.random.default_rng(1).normal(size=(400, 2))
    few = {"surrogates": 3, "threshold_surrogates": 2, "subsets": 1}
    empty = crowdspin.rhythms(noise, min_period=10, max_period=10, **few)
    assert empty["bands/p_value"].size == 0
    trials = pd.DataFrame(noise).assign(trial=np.arange(400) // 100)
    for result in (empty, crowdspin.rhythms(noise, bands=20, **few),
                   crowdspin.transfer(trials, segment_column="trial", output="extendable.h5"),
                   crowdspin.maxent(noise[:, :1] > 0), crowdspin.threshold(sizes=[3, 3, 20]),
                   crowdspin.sweep("clique:4", method="exact", compare_cliques=["4:1", 3])):
        assert_labelled(result)
        assert_xarray_reads(result)


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_earlier_files_open_whole_and_with_labels(path):
    result = crowdspin.open(path)
    assert_labelled(result)
    with h5py.File(path) as file:
        for name in result:
            if file[name].dtype.kind != "S":
                assert np.array_equal(result[name], file[name][()], equal_nan=True)
    assert result.verdicts or result.summary
    assert result.save("copy.h5").read_bytes() == path.read_bytes()


def test_labels_are_the_inputs_names_and_times(rhythms):
    frame = series()
    fields = rhythms["models/h"]
    assert fields.sel(band=30, channel=frame.columns[2]) == rhythms.array("/models/h")[1, 2]
    assert list(fields.band_seconds) == [12 * 60, 30 * 60]
    assert (rhythms["sync/links"].link_time == frame.index).all()
    assert np.array_equal(rhythms.series, frame) and (rhythms.series.index == frame.index).all()
    with pytest.raises(KeyError, match="Did you mean bands/p_value"):
        rhythms["bands/pvalue"]


def test_tidy_tables_have_a_row_for_each_value(rhythms):
    bands = rhythms.to_dataframe("bands")
    assert list(bands.period) == [12, 30] and {"effect", "p_value"} < set(bands)
    row = rhythms.to_dataframe("models/J").iloc[7]
    assert rhythms["models/J"].sel(band=row.band, channel=row.channel, partner=row.partner) == row.J
    assert call("agreement").to_dataframe("agreement/alpha").shape == (1, 1)


def test_saving_replaces_nothing_unasked(rhythms):
    Path("taken.h5").write_text("precious")
    with pytest.raises(ValueError, match="overwrite=True"):
        rhythms.save("taken.h5")
    with pytest.raises(ValueError, match="folder"):
        rhythms.save("absent/a.h5")
    assert Path("taken.h5").read_text() == "precious"
    pickle.loads(pickle.dumps(rhythms)).save("taken.h5", overwrite=True)
    assert crowdspin.compare.compare("taken.h5", rhythms).agree
    assert [path.name for path in Path().iterdir()] == ["taken.h5"]


def test_a_result_knows_when_its_file_has_changed():
    few = {"lags": 1, "surrogates": 0, "output": "run.h5", "overwrite": True}
    first = crowdspin.transfer(series(), **few)
    second = crowdspin.transfer(series() + 1, **few)
    assert second.save("run.h5", overwrite=True) and second["transfer/entropy"].size
    for read in (lambda: first["transfer/entropy"], lambda: first.save("copy.h5")):
        with pytest.raises(ValueError, match="changed or removed"):
            read()
    Path("run.h5").unlink()
    with pytest.raises(ValueError, match="changed or removed"):
        second["transfer/entropy"]


def test_a_dry_run_shows_its_summary():
    result = call("rhythms", dry_run=True)
    assert result.figures == {} and "Summary of rhythms" in result._repr_html_()


def test_a_table_is_not_saved_under_the_name_of_hdf5():
    with pytest.raises(ValueError, match="`path`.*CSV"):
        call("synth").save("made.h5")
    with pytest.raises(ValueError, match="`output`.*CSV"):
        call("synth", output="made.h5")
    assert list(Path().iterdir()) == []


def test_transfer_entropy_keeps_masks_and_indexes():
    frame = series().iloc[:500, :2].astype(float)
    source, target = frame.iloc[:, 0], frame.iloc[:, 1]
    holes = np.arange(500) % 7 == 3
    entropy = crowdspin.transfer_entropy
    expected = entropy(np.where(holes, np.nan, source), target.to_numpy())
    assert expected != entropy(source, target)
    assert entropy(np.ma.array(source, mask=holes), target.to_numpy()) == expected
    assert entropy(np.ma.array(source, mask=holes), target) == expected
    assert entropy(source[~holes], target[::-1], lag=pd.Timedelta("1min")) == expected
    assert entropy(source[~holes], target[~holes]) == entropy(*frame.mask(
        np.c_[holes, holes]).to_numpy().T)


def test_a_stacked_series_keeps_its_channels():
    frame = series().iloc[:200]
    stacked = frame.rename_axis(columns="city").stack()
    assert crowdspin.wavelet(stacked, 20, channel_column="city").sel(channel=list(frame)).equals(
        crowdspin.wavelet(frame, 20))


def test_figures_and_reports_leave_matplotlibs_settings_alone(rhythms):
    with matplotlib.rc_context({"font.size": 17}):
        for name in rhythms.figures:
            assert rhythms.figure(name).axes
        assert list(Path().iterdir()) == []
        page = rhythms.report("page.html").read_text()
        assert matplotlib.rcParams["font.size"] == 17
    assert all(f"rhythms-{name}.png" in page for name in rhythms.figures)
    with pytest.raises(ValueError, match="link-rate"):
        rhythms.figure("none")


def test_a_notebook_shows_verdicts_and_keeps_names_as_text():
    frame = series().add_prefix("<script>")
    result = crowdspin.rhythms(frame, bands=12, until="sync", surrogates=3)
    shown = result._repr_html_()
    assert result.verdicts[0].text in shown and "<script>" not in shown
    assert any("surrogates=19" in verdict.detail for verdict in result.verdicts)


def test_the_building_blocks():
    time = np.arange(1000)
    waves = pd.DataFrame({"early": np.cos(2 * np.pi * time / 20 + 1),
                          "late": np.cos(2 * np.pi * time / 20)})
    middle = crowdspin.wavelet(waves, [20, 40]).sel(period=20, time=500)
    assert np.allclose(middle, [np.exp(1j) / 2, 1 / 2], atol=2e-3)
    assert crowdspin.wavelet(waves["late"], 20).dims == ("period", "time")
    locked = crowdspin.locking(waves, 20).sel(period=20, channel="early", partner="late")
    assert np.allclose(locked[200:800], 1, atol=1e-4) and np.isnan(locked[0])

    values = np.random.default_rng(1).normal(size=100)
    surrogate = crowdspin.surrogate(values)
    assert sorted(surrogate) == sorted(values) and not np.array_equal(surrogate, values)

    spins = [[0, 0]] * 4 + [[0, 1], [1, 0]] + [[1, 1]] * 4
    assert crowdspin.fit(spins)["J"][0, 1] == pytest.approx(np.log(2))
    source = np.resize([0, 0, 1, 1], 402)
    assert crowdspin.transfer_entropy(source[1:], source[:-1], history=1) == pytest.approx(1)
    with pytest.raises(ValueError, match="`source` and `target`"):
        crowdspin.transfer_entropy(source, source[1:])
