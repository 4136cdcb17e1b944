import h5py
import numpy as np
import pytest

from crowdspin import compare

BASE = {"/a/mean": [1.0, 2.0], "/a/mean_error": [0.03, 0.04], "/a/p_value": [0.01, 0.5],
        "/a/rate": [np.nan, 0.0, 10.0], "/a/count": 7, "/a/name": ["x", "é"],
        "/a/none": np.zeros((0, 3)), "/series/values": [[1.0, 1000.0]],
        "/a/surrogate_rate": [1.0, 2.0, 3.0, 2.0], "/a/links": np.ones(100_000),
        "/provenance/options/surrogates": "199"}
OTHER_CPU = {"/provenance/cpu_target": "AVX2"}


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
    ("/a/mean_error", [0.19, 0.04], [0.21, 0.04]),  # 4 × (0.03 + 0.01 × 2) = 0.2
    ("/a/p_value", [0.03, 0.7], [0.3, 0.5]),
    ("/a/rate", [np.nan, 0.09, 10], [np.nan, 0.11, 10]),
    ("/a/rate", [np.nan, 0, 10], [0, 0, 10]),
    ("/a/rate", [np.nan, 0, 10], [np.nan, 0, np.inf]),
    ("/a/rate", [np.nan, 0, 10], [np.nan, 0]),
    ("/a/surrogate_rate", [1, 2.5, 3, 2], [5, 6, 7, 6]),
    ("/a/links", 1.0 * (np.arange(100_000) >= 100), 1.0 * (np.arange(100_000) >= 101)),
    ("/a/count", 7, 8),
    ("/a/name", ["x", "é"], ["x", "e"]),
    ("/series/values", [[1 + 1e-12, 1000]], [[1.001, 1000]]),
])
def test_rules_across_builds(make_result, name, near, far):
    first = make_result("a.h5", BASE)
    assert compare.compare(first, make_result("b.h5", {**BASE, **OTHER_CPU, name: near})).agree
    outcome = compare.compare(first, make_result("c.h5", {**BASE, **OTHER_CPU, name: far}))
    assert [line.split(":")[0] for line in outcome.differences] == [name]


def test_missing_datasets_and_changed_units_are_named(make_result):
    first, second = make_result("a.h5", BASE), make_result("b.h5", {**BASE, "/extra": 1})
    with h5py.File(second, "r+") as file:
        file["/a/mean"].attrs["unit"] = "s"
    assert compare.compare(first, second).differences == [
        "/a/mean: attribute unit is None against 's'", f"/extra: only in {second}"]


def test_large_datasets_are_compared_in_blocks(make_result, monkeypatch):
    monkeypatch.setattr(compare, "_BLOCK_VALUES", 4)
    values = np.zeros((5, 2))
    first = make_result("a.h5", {"/x": values})
    values[3, 1] = values[4, 0] = 1
    assert compare.compare(first, make_result("b.h5", {"/x": values})).differences == [
        "/x: 2 of 10 values differ, first at [3, 1]: 0.0 against 1.0"]


def test_a_missing_file_is_bad_input(make_result, call, tmp_path):
    assert call(compare, make_result("a.h5", BASE), tmp_path / "absent.h5")[0] == 2
