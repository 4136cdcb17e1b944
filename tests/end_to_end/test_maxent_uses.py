"""What maxent does with a fit: controls, the choice of a model, samples and likelihoods."""

import itertools

import crowdspin as cs
import numpy as np
import pytest
from harness import assert_reproducible, crowdspin, refusal, report
from test_maxent import ising, maxent, write

QUICK = {"bootstrap": 0, "subsets": 0, "threads": 1}


def states_of(spins):
    return np.array(list(itertools.product([-1, 1], repeat=spins)))


def probabilities(states, h, j, potential=None):
    weights = states @ h + ((states @ j) * states).sum(1) / 2
    weights = np.exp(weights + (0 if potential is None else potential[(states > 0).sum(1)]))
    return weights / weights.sum()


def drawn(rng, spins, samples, field, coupling, potential=0.0):
    """Exact samples of a random model with parameters of these sizes."""
    states, j = states_of(spins), np.triu(rng.normal(0, coupling, (spins, spins)), 1)
    p = probabilities(states, rng.normal(0, field, spins), j + j.T,
                      rng.normal(0, potential, spins + 1))
    return states[rng.choice(len(states), samples, p=p)]


def driven(rng, spins=16, samples=10000):
    odds = rng.normal(-2, 0.5, spins) + np.outer(rng.normal(size=samples),
                                                 rng.uniform(0.8, 1.2, spins))
    return (rng.logistic(size=odds.shape) < odds).astype(int)


def test_the_drive_explains_a_driven_peak_and_not_that_of_a_glass():
    def share(rows):
        return cs.maxent(rows, folds=0, controls=5, **QUICK).number("/heat_capacity/drive_share")

    generators = [np.random.default_rng(seed) for seed in range(20)]
    assert sum(share(driven(rng)) > 0.8 for rng in generators) >= 18
    assert sum(share(drawn(rng, 16, 10000, 0, 0.2)) < 0.3 for rng in generators) >= 18


def test_the_verdict_names_the_drive_and_unrelated_spins_have_no_share():
    rng = np.random.default_rng(1)
    result = cs.maxent(driven(rng, 10), **QUICK)
    assert any("A common drive explains" in each.text and "no evidence of criticality" in each.text
               for each in result.verdicts)
    unrelated = cs.maxent(drawn(rng, 10, 5000, 0.5, 0), **QUICK)
    assert np.isnan(unrelated.number("/heat_capacity/drive_share"))
    assert "not clearly higher" in unrelated.summary


@pytest.mark.parametrize("model, coupling, potential",
                         [("independent", 0, 0), ("pairwise", 0.15, 0), ("K-pairwise", 0.15, 0.4)])
def test_held_out_blocks_pick_the_model_that_made_the_data(model, coupling, potential):
    for seed in range(5):
        rows = drawn(np.random.default_rng(seed), 10, 5000, 0.4, coupling, potential)
        assert cs.maxent(rows, controls=0, **QUICK).text("/held_out/chosen") == model


def test_held_out_blocks_pick_the_model_beyond_exact_sums():
    def chosen(rows):
        return cs.maxent(rows, controls=0, replicas=3, sweeps=100, **QUICK).text("/held_out/chosen")

    rng = np.random.default_rng(1)
    rows = ising(30, 20000, 1)[2]
    assert chosen(rng.permuted(rows, axis=0)) == "independent"
    assert chosen(rows) == "pairwise"
    # Dropping samples by their number of up spins is what a potential does.
    assert chosen(rows[((rows > 0).sum(1) % 3 > 0) | (rng.random(len(rows)) < 0.5)]) == "K-pairwise"


@pytest.mark.parametrize("spins, samples", [(16, 200), (40, 600)])
def test_few_samples_get_a_penalty_that_brings_the_couplings_nearer(spins, samples):
    _, j, rows = ising(spins, samples, 1)
    chosen, plain = cs.fit(rows), cs.fit(rows, penalty=1 / samples)
    # The best ridge is that of the couplings' true prior, and the steps are factors of 3.
    assert 1 / 4 < chosen["coupling_penalty"] / (spins / 0.25 / samples) < 4
    assert np.std(chosen["J"].values - j) < 0.9 * np.std(plain["J"].values - j)


@pytest.mark.parametrize("kind", ["pairwise", "k-pairwise"])
def test_samples_and_likelihoods_are_the_models(kind):
    rows, states = drawn(np.random.default_rng(1), 5, 3000, 0.4, 0.3, 0.4), states_of(5)
    model = cs.fit(rows, model=kind)
    p = probabilities(states, model["h"].values, model["J"].values,
                      model["V"].values if "V" in model else None)
    assert cs.log_likelihood(model, states).values == pytest.approx(np.log2(p), abs=1e-9)
    sample = cs.sample(model, 60000)
    seen = np.bincount((sample.values > 0) @ 2 ** np.arange(4, -1, -1), minlength=32)
    assert np.sum((seen - 60000 * p) ** 2 / (60000 * p)) < 31 + 4 * 62 ** 0.5
    assert (cs.sample(model, 50, seed=2) != cs.sample(model, 50, seed=3)).any()


def test_a_stored_model_judges_new_data_by_its_own_names_and_thresholds():
    values = np.random.default_rng(1).normal(size=(400, 3)).cumsum(1).round(3)
    whole, _ = maxent(write(values, header="a,b,c"), "--threshold", "mean", "--draws", 10)
    new = write(values[:50, ::-1], "new.csv", header="c,b,a")
    crowdspin("maxent", "--fitted", "maxent.h5", "--input", new, "--output", "judged.h5")
    assert cs.open("judged.h5").array("/maxent/sample_log_likelihood") == pytest.approx(
        whole["/maxent/sample_log_likelihood"][:50], abs=1e-12)
    assert (cs.log_likelihood(cs.open("maxent.h5"), new)
            == cs.open("judged.h5")["maxent/sample_log_likelihood"]).all()
    assert "log-likelihood of" in report("judged.h5")

    assert_reproducible("maxent", "--fitted", "maxent.h5", "--draws", 10, layouts=[(2, 1)], stops=1)
    assert (cs.open("reference.h5").array("/draws/spins") == whole["/draws/spins"]).all()
    assert "10 samples drawn" in report("reference.h5")

    for options, words in [(["--input", write(values, "x.csv", "a,b,d")], "none named 'c'"),
                           (["--input", new, "--bootstrap", 5], "--bootstrap does not apply"),
                           ([], "--input is needed")]:
        assert words in refusal("maxent", "--fitted", "maxent.h5", "--output", "x.h5", *options)
    with pytest.raises(cs.InputError, match="`model`"):
        cs.sample(values, 5)


def test_the_neurons_have_their_published_entropy(data):
    result = cs.maxent(f"{data}/neurons/example50.mat:/spikes50", transpose=True, controls=0,
                       folds=0, replicas=3, sweeps=100, **QUICK)
    assert result.number("/maxent/entropy") == pytest.approx(17.53, rel=0.005)
