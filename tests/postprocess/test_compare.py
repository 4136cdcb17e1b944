from functools import partial

import h5py
import numpy as np
import pytest

from crowdspin import compare
from crowdspin.compare import datasets

NULL = np.resize([-1.0, 1.0], 200)  # Its deviation is 1.
BASE = {"/a/mean": [1.0, 2.0], "/a/mean_error": [0.03, 0.04], "/a/p_value": [0.01, 0.5],
        "/a/rate": [np.nan, 0.0, 10.0], "/a/count": 7, "/a/name": ["x", "é"],
        "/a/none": np.zeros((0, 3)), "/series/values": [[1.0, 1000.0]],
        "/a/surrogate_rate": NULL, "/a/large": np.ones(100_000),
        "/provenance/options/surrogates": "199"}
DRIFTS = {"/a/mean": "estimate", "/a/mean_error": "error", "/a/p_value": "counted-p",
          "/a/surrogate_rate": "redrawn", "/series/values": "input"}
OTHER_CPU = {"/provenance/cpu_target": "AVX2"}


@pytest.fixture
def make_result(make_result):
    return partial(make_result, drifts=DRIFTS)


@pytest.fixture
def make_rhythms(make_result):
    """As release 1.0 stored them, so that the rules come from the command's declarations."""
    return partial(make_result, drifts=None, command="rhythms")


def test_provenance_is_ignored(make_result, call):
    other = make_result("b.h5", {**BASE, "/provenance/ranks": 7})
    assert call(compare, make_result("a.h5", BASE), other) == (
        0, "The results agree bit for bit (10 datasets).\n")


def test_one_bit_fails_the_same_build_only(make_result, call):
    first, changed = make_result("a.h5", BASE), {**BASE, "/a/mean": [1, np.nextafter(2, 3)]}
    second = make_result("b.h5", {**changed, "/provenance/options/surrogates": "99"})
    status, printed = call(compare, first, second)
    assert status == 1 and "/a/mean: 1 of 2 values differ, first at [1]" in printed
    assert "--surrogates was '199' against '99'" in printed
    assert call(compare, first, second, "--within-errors")[0] == 0
    third = make_result("c.h5", {**changed, **OTHER_CPU})
    assert call(compare, first, third)[0] == 0
    assert call(compare, first, third, "--exact")[0] == 1


@pytest.mark.parametrize("name, near, far", [
    ("/a/mean", [1.21, 2.0], [1.22, 2.0]),  # 5 √2 × 0.03 = 0.212
    ("/a/mean_error", [0.119, 0.04], [0.122, 0.04]),  # 4 × (0.03 + 0.0001 × 2) = 0.1208
    ("/a/p_value", [0.02, 0.49], [0.025, 0.5]),  # Two steps of 1/200
    ("/a/rate", [np.nan, 0.0009, 10], [np.nan, 0.0011, 10]),
    ("/a/rate", [np.nan, 0, 10], [0, 0, 10]),
    ("/a/rate", [np.nan, 0, 10], [np.nan, 0, np.inf]),
    ("/a/rate", [np.nan, 0, 10], [np.nan, 0]),
    ("/a/surrogate_rate", np.r_[6, NULL[1:]], np.r_[6.1, NULL[1:]]),  # 5 √2 = 7.07
    ("/a/surrogate_rate", NULL + 0.11, NULL + 0.12),  # 0.1 × 2 / √π = 0.113
    ("/a/surrogate_rate", np.r_[np.nan, NULL[1:]], NULL[::-1]),
    ("/a/large", np.full(100_000, 1.00009), np.r_[1.00011, np.ones(99_999)]),
    ("/a/count", 7, 8),
    ("/a/name", ["x", "é"], ["x", "e"]),
    ("/series/values", [[1 + 1e-12, 1000]], [[1.001, 1000]]),
])
def test_rules_across_builds(make_result, name, near, far):
    first = make_result("a.h5", BASE)
    assert compare.compare(first, make_result("b.h5", {**BASE, **OTHER_CPU, name: near})).agree
    outcome = compare.compare(first, make_result("c.h5", {**BASE, **OTHER_CPU, name: far}))
    assert [line.split(":")[0] for line in outcome.differences] == [name]


def pairs(value):
    return np.full((1, 2, 2), value)


RHYTHMS = {"/sync/period": [10.0, 40.0], "/series/values": np.ones((2, 1000)),
           "/series/channel": ["a", "b"], "/series/start": 0.0, "/series/step": 1.0,
           "/sync/links": np.ones((2, 1000)), "/sync/links_step": 1, "/bands/period": [10.0],
           "/bands/linked_share": pairs(0.5), "/bands/effect": [1.0],
           "/models/J": pairs(1.0), "/minima/energy": [1.0, 2.0],
           "/flows/entropy": [[1.0]], "/flows/surrogate_entropy": NULL[:, None, None],
           "/provenance/options/surrogates": "199"}
FLIPPED = {"/bands/linked_share": pairs(0.501)}


@pytest.mark.parametrize("changes, named", [
    ({"/models/J": pairs(1.001)}, ["/models/J"]),
    ({"/minima/energy": [1.0]}, ["/minima/energy"]),
    ({**FLIPPED, "/models/J": pairs(1.039), "/minima/energy": [1.0]}, []),  # A cycle is 4%.
    ({**FLIPPED, "/models/J": pairs(1.041)}, ["/models/J"]),
    ({**FLIPPED, "/flows/entropy": [[1.53]]}, []),  # 0.04 + half a deviation
    ({**FLIPPED, "/flows/entropy": [[1.55]]}, ["/flows/entropy"]),
    ({"/bands/linked_share": pairs(0.53)}, ["/bands/linked_share"]),
    ({"/bands/effect": [1.1]}, []),  # (0.04 + 2 / 200) × (1 + 1.1) = 0.105
    ({"/bands/effect": [1.11]}, ["/bands/effect"]),
    ({"/sync/links": 1 + 3 * np.eye(2, 1000)}, []),
    ({"/sync/links": 1 + 4 * np.eye(2, 1000)}, ["/sync/links"]),
    ({"/sync/links": np.full((2, 1000), 1.05)}, ["/sync/links"]),
])
def test_flipped_links_excuse_only_what_follows_from_them(make_rhythms, changes, named):
    outcome = compare.compare(make_rhythms("a.h5", RHYTHMS),
                              make_rhythms("b.h5", {**RHYTHMS, **OTHER_CPU, **changes}))
    assert [line.split(":")[0] for line in outcome.differences] == named


def test_sampled_models_may_move_without_a_flip(make_rhythms):
    for solver, agree in ("newton", False), ("pseudolikelihood", True):
        stored = {**RHYTHMS, "/models/solver": solver}
        other = make_rhythms("b.h5", {**stored, **OTHER_CPU, "/models/J": pairs(1.001)})
        assert compare.compare(make_rhythms("a.h5", stored), other).agree == agree


def test_what_is_not_compared_is_named(make_rhythms, call):
    other = make_rhythms("b.h5", {**RHYTHMS, **OTHER_CPU, **FLIPPED, "/minima/energy": [1.0]})
    status, printed = call(compare, make_rhythms("a.h5", RHYTHMS), other)
    assert status == 0 and "not compared" in printed and "/minima/energy" in printed


def test_results_of_two_commands_differ_in_one_line(make_result, call):
    other = make_result("b.h5", RHYTHMS, command="rhythms")
    assert call(compare, make_result("a.h5", BASE), other)[1].splitlines()[1:] == [
        "  they come from example and rhythms"]


def test_labels_and_descriptions_are_no_findings(make_result):
    labelled = make_result("b.h5", {**BASE, "/a/row": [0, 1]}, drifts={"/a/row": "label"})
    assert compare.compare(make_result("a.h5", BASE, drifts=None), labelled, exact=True).agree


def test_missing_datasets_and_changed_units_are_named(make_result):
    first, second = make_result("a.h5", BASE), make_result("b.h5", {**BASE, "/extra/x": 1})
    with h5py.File(second, "r+") as file:
        file["/a/mean"].attrs["unit"] = "s"
    assert compare.compare(first, second).differences == [
        "/a/mean: attribute unit is None against 's'", f"/extra: only in {second}"]


def test_large_datasets_are_compared_in_blocks(make_result, monkeypatch):
    monkeypatch.setattr(datasets, "_BLOCK_VALUES", 4)
    monkeypatch.setattr(datasets, "_CACHED_VALUES", 1)
    values = np.zeros((5, 2))
    first = make_result("a.h5", {"/x": values})
    values[3, 1] = values[4, 0] = 1
    assert compare.compare(first, make_result("b.h5", {"/x": values})).differences == [
        "/x: 2 of 10 values differ, first at [3, 1]: 0.0 against 1.0"]


def test_a_missing_file_is_bad_input(make_result, call, tmp_path):
    assert call(compare, make_result("a.h5", BASE), tmp_path / "absent.h5")[0] == 2
