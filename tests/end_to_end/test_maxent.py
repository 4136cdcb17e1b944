import itertools
from pathlib import Path

import numpy as np
import pytest
from harness import assert_reproducible, contents, crowdspin, refusal, report

PAIRS = ["00"] * 4 + ["01", "10"] + ["11"] * 4


def write(rows, name="spins.csv", header=""):
    np.savetxt(name, rows, fmt="%g", delimiter=",", header=header, comments="")
    return name


def maxent(name, *options):
    done = crowdspin("maxent", "--input", name, "--overwrite", *options)
    return contents("maxent.h5"), done.stdout


def ising(spins, samples, seed):
    """Known parameters, and independent chains that have forgotten their random starts."""
    rng = np.random.default_rng(seed)
    h = rng.normal(-0.1, 0.2, spins)
    j = np.triu(rng.normal(0, 0.5 / spins**0.5, (spins, spins)), 1)
    j += j.T
    state = rng.choice([-1.0, 1.0], (spins, samples))
    for i in list(range(spins)) * 15:
        state[i] = np.where(rng.logistic(size=samples) < 2 * (h[i] + j[i] @ state), 1, -1)
    return h, j, state.T


@pytest.mark.parametrize("low, high, separator",
                         [("0", "1", ","), ("-1", "1", "\t"), ("0", "1", ""), ("1", "2", " ")])
def test_any_two_codes_give_the_same_model(low, high, separator):
    Path("s.txt").write_text("".join(
        separator.join(high if digit == "1" else low for digit in row) + "\n" for row in PAIRS))
    result, _ = maxent("s.txt")
    assert result["/maxent/penalty"] == 0
    assert result["/maxent/h"] == pytest.approx([0, 0], abs=1e-7)
    assert result["/maxent/J"] == pytest.approx(np.log(2) * (1 - np.eye(2)), abs=1e-7)
    assert result["/maxent/h_zero_one"] == pytest.approx(-np.log([4, 4]), abs=1e-6)
    assert result["/maxent/J_zero_one"][0, 1] == pytest.approx(np.log(16), abs=1e-6)


def test_an_empty_cell_is_named_and_penalized():
    name = write([[0, 0], [0, 1], [1, 0]], header="a,b")
    result, summary = maxent(name)
    assert "penalized" in summary and "'a' is never up while 'b' is up" in summary
    assert result["/maxent/penalty"] == 1 / 3 and result["/maxent/converged"]
    assert "No finite fit" in refusal("maxent", "--input", name, "--penalty", 0, "--output", "x.h5")
    assert "converged" in report("maxent.h5")


@pytest.mark.parametrize("solver", ["newton", "coordinate"])
def test_an_infinite_optimum_without_an_empty_cell_is_penalized(solver):
    rows = [row for row in itertools.product([0, 1], repeat=3) if len(set(row)) == 2]
    result, summary = maxent(write(rows), "--solver", solver, "--until", "fit")
    assert "no finite maximum" in summary and result["/maxent/converged"]


def test_an_iteration_limit_is_never_called_converged():
    result, summary = maxent(write(ising(5, 500, 1)[2]), "--max-iterations", 1)
    assert "/heat_capacity/capacity" not in result and "heat capacity peaks" not in summary
    assert "NOT converge" in summary and not result["/maxent/converged"]
    assert "did not converge" in report("maxent.h5")


def test_a_flat_model_has_no_minima():
    result, _ = maxent(write(list(itertools.product([0, 1], repeat=3))))
    assert result["/landscape/minima"].shape == (0, 3)
    assert (result["/landscape/sample_basin"] == -1).all()
    assert "No state is strictly lower" in report("maxent.h5")


def test_real_values_need_a_threshold_and_gaps_are_left_out():
    values = np.random.default_rng(1).normal(size=(300, 3)).round(4)
    values[7, 1] = np.nan
    name = write(values, header="a,b,c")
    assert "--threshold" in refusal("maxent", "--input", name)
    cut, summary = maxent(name, "--threshold", "mean", "--until", "fit")
    assert "Left out for a missing value: 1 sample" in summary
    assert np.isnan(cut["/maxent/sample_energy"]).nonzero()[0].tolist() == [7]
    spins = np.delete(values > np.nanmean(values, axis=0), 7, axis=0)
    assert (cut["/maxent/J"] == maxent(write(spins), "--until", "fit")[0]["/maxent/J"]).all()


@pytest.mark.parametrize("spins, options, words", [
    (3, ["--sweeps", 500], "--sweeps does not apply"),
    (3, ["--until", "fit", "--bootstrap", 5], "--bootstrap does not apply"),
    (3, ["--threshold", "middle"], "mean, median or a number"),
    (3, ["--block-length", 40], "--block-length must be"),
    (3, ["--temperatures", "1e-9,1"], "--temperatures"),
    (40, ["--solver", "newton"], "monte-carlo"),
    (40, ["--tolerance", 1e-5], "--tolerance does not apply"),
    (1001, [], "--transpose"),
])
def test_refusals(spins, options, words):
    name = write(np.random.default_rng(1).integers(0, 2, (50, spins)))
    assert words in refusal("maxent", "--input", name, *options)


@pytest.mark.parametrize("spins, samples, replicates", [(15, 20000, 100), (100, 8000, 20)])
def test_known_parameters_come_back_within_their_errors(spins, samples, replicates):
    h, j, rows = ising(spins, samples, 1)
    short = ["--replicas", 3, "--sweeps", 300] if spins > 28 else []
    result, _ = maxent(write(rows), "--bootstrap", replicates, "--subsets", 0, *short,
                       "--controls", 0, "--folds", 0)
    assert result["/maxent/converged"]
    upper = np.triu_indices(spins, 1)
    scores = np.r_[(result["/maxent/h"] - h) / result["/maxent/h_error"],
                   (result["/maxent/J"] - j)[upper] / result["/maxent/J_error"][upper]]
    # The scores follow Student's t. Sampling may add up to a quarter to their variance.
    expected = ((replicates - 1) / (replicates - 3)) ** 0.5
    margin = 3 / (2 * scores.size) ** 0.5 + (0.12 if spins > 28 else 0)
    assert np.sqrt(np.mean(scores**2)) == pytest.approx(expected, rel=margin)


@pytest.mark.parametrize("spins, options", [(8, []), (30, ["--replicas", 3, "--sweeps", 300])])
def test_same_bits_and_a_report(spins, options):
    name = write(ising(spins, 600, 2)[2])
    assert_reproducible("maxent", "--input", name, "--bootstrap", 4, "--subsets", 2, *options,
                        "--controls", 2, layouts=[(1, 2), (3, 2)], stops=3)
    assert "Metastable states" in report("reference.h5")


@pytest.mark.parametrize("solver", ["newton", "coordinate"])
def test_brain_states(data, solver):
    folder = data / "brain-states"
    result, _ = maxent(folder / "testdata_1.dat", "--transpose", "--names", folder / "roiname.dat",
                       "--solver", solver)
    assert result["/maxent/multi_information_ratio"] == pytest.approx(0.904497, abs=5e-7)
    assert ["".join(str(int(s > 0)) for s in row) for row in result["/landscape/minima"]] == [
        "1111111", "0000000", "0000011", "1111100"]
    assert result["/landscape/energy"] == pytest.approx([-2.82040, -2.74447, -2.18509, -1.96525],
                                                        abs=5e-6)
