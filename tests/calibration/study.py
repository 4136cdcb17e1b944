#!/usr/bin/python3
"""How often `rhythms` reports a finding where there is none, and where there is one.

    PYTHONPATH=build/python tests/calibration/study.py [--seeds 100] [--first-seed 1001] [CASE ...]

Prints a line for each case. The cases on real data need CROWDSPIN_DATA.
"""
import argparse
import functools
import os
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

import crowdspin
import signals

LEVEL = 0.05
COUNT_KINDS = ("flat", "nights", "trend", "sparse", "bursty", "spiky", "commute")
FAST, SLOW = 15, 40  # the periods of planted rhythms, in samples
# The level is exact for any number of surrogates. Data and surrogates share the link threshold
# and the grid, so neither's precision has a bearing on it.
OPTIONS = {"surrogates": 39, "threshold_surrogates": 5, "periods_per_decade": 40,
           "tests_only": True, "threads": 1, "quiet": True}


def analyse(series, seed, **options):
    """`series` is labelled, or an array [channel, sample]."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return crowdspin.rhythms(series.T if isinstance(series, np.ndarray) else series, seed=seed,
                                 **{**OPTIONS, **options})


def counts(kind, seed, **options):
    return crowdspin.synth(kind=kind, seed=seed, threads=1, quiet=True,
                           **{"channels": 8, "samples": 12_000, **options}).series


def significant(result, path):
    return result.array(path) <= LEVEL


def near(result, group, period):
    """The place of a significant band or cycle within 8% of `period`, or None."""
    distance = abs(result.array(f"{group}/period") / period - 1)
    places = np.flatnonzero(significant(result, f"{group}/p_value") & (distance <= 0.08))
    return int(places[0]) if len(places) else None


def any_findings(series, seed):
    found = analyse(series, seed)
    given = analyse(series, seed, bands=[20, 45], periods_per_decade=1, until="models")
    return {name: significant(result, path).any() for name, result, path in (
        ("cycle", found, "cycles/p_value"), ("band", found, "bands/p_value"),
        ("broad", found, "broad/p_value"), ("pair", found, "pairs/p_value"),
        ("heat", found, "models/heat_capacity_p_value"), ("flow", found, "flows/p_value"),
        ("given band", given, "bands/p_value"),
        ("given heat", given, "models/heat_capacity_p_value"))}


def independent_counts(kind, seed, **options):
    return any_findings(counts(kind, seed, **options), seed)


def independent(make, seed, **options):
    return any_findings(make(np.random.default_rng(seed), **options), seed)


def swelling_commute(seed):
    """Rush hours that swell 15-fold in all channels. Thinned Poisson counts are still Poisson."""
    series = counts("commute", seed)
    kept = (1 + 14 * np.exp(-0.5 * ((np.linspace(0, 1, len(series)) - 0.4) / 0.15) ** 2)) / 15
    series[:] = np.random.default_rng(seed).binomial(series.to_numpy(int), kept[:, None])
    return any_findings(series, seed)


@functools.cache
def real_series(name):
    files = sorted(Path(os.environ["CROWDSPIN_DATA"], name).glob("*.csv"))
    return crowdspin.surrogates(files, surrogates=1, threads=1, quiet=True).series


def shifted_by_weeks(name, seed):
    series = real_series(name)
    week = round(np.timedelta64(7, "D") / (series.index[1] - series.index[0]))
    weeks, random = len(series) // week, np.random.default_rng(seed)
    return any_findings(series[:weeks * week].apply(
        lambda channel: np.roll(channel, week * random.integers(weeks))), seed)


def planted(kind, seed, **options):
    """Two rhythms of strength 0.5. Their episodes are independent unless `options` couple them."""
    found = analyse(counts(kind, seed, rhythms=[FAST, SLOW], **options), seed)
    fast, slow = near(found, "bands", FAST), near(found, "bands", SLOW)
    both = fast is not None and slow is not None
    flows, entropy = significant(found, "flows/p_value"), found.array("flows/entropy")
    return {
        "both bands": both,
        "heat": significant(found, "models/heat_capacity_p_value").any(),
        "flow between them": both and (flows[fast, slow] or flows[slow, fast]),
        "upward and larger": both and flows[fast, slow]
        and entropy[fast, slow] > entropy[slow, fast],
    }


def oscillators(seed, coupling=0.3):
    """A ring of van der Pol oscillators, of another period, length and number for each seed."""
    random = np.random.default_rng(seed)
    period = random.choice([9, 16, 37, 70])
    series = signals.van_der_pol(random, random.choice([3, 5, 12]),
                                 int(period * random.uniform(25, 90)), period, coupling)
    found = analyse(series, seed, until="sync")
    findings = sum(significant(found, f"{group}/p_value").sum() for group in ("bands", "cycles"))
    at_period = any(near(found, group, period) is not None for group in ("bands", "cycles"))
    return {"any": findings > 0, "that rhythm alone": at_period and findings == 1}


def slow_counts(seed):
    """Counts whose shared rhythm is slow enough to pass for a swell."""
    random = np.random.default_rng(seed)
    series = random.poisson(5 * np.exp(0.4 * signals.rhythm(random, 220, 12_000)), (6, 12_000))
    return {"band": near(analyse(series, seed, until="sync"), "bands", 220) is not None}


def steady_band(seed):
    """One rhythm, the same in both halves, in three channels. Three others have one each."""
    random = np.random.default_rng(seed)
    series = signals.pink(random) + signals.rhythm(random, 30, sources=4)[[0, 0, 0, 1, 2, 3]]
    found = analyse(series, seed, until="sync", split=2000)
    pairs = significant(found, "pairs/p_value")
    return {"band": near(found, "bands", 30) is not None, "true pair": pairs[:, 0, 1].any(),
            "false pair": pairs[:, 3:].any(),
            "contrast": significant(found, "contrast/p_value").any(),
            "lead": "ahead of the group" in analyse(series[:3], seed, until="sync").summary}


def changed_band(seed):
    """The channels share a rhythm in the first half, and have one each in the second."""
    random = np.random.default_rng(seed)
    rhythms = signals.rhythm(random, 30, sources=6)
    rhythms[:, :2000] = rhythms[0, :2000]
    found = analyse(signals.pink(random) + rhythms, seed, until="sync", split=2000)
    return {"contrast": significant(found, "contrast/p_value").any()}


def delays(seed, samples=signals.SAMPLES):
    random = np.random.default_rng(seed)
    planted_delays = random.integers(0, 16, 6)
    series = signals.delayed(random, 40, planted_delays, samples)
    found = analyse(series + signals.pink(random, samples=samples), seed, until="sync")
    band = near(found, "bands", 40)
    if band is None:
        return {"band": False}
    truth = planted_delays.mean() - planted_delays
    low, high = found.array("bands/lead_interval")[band].T
    return {"band": True,
            "all within 2%": abs(found.array("bands/lead")[band] - truth).max() <= 0.02 * 40,
            "covered, as a share": np.mean((low <= truth) & (truth <= high))}


def covariate(seed):
    """It drives a rhythm of 20 with a delay for each channel. A rhythm of 55 is their own."""
    random = np.random.default_rng(seed)
    series = signals.delayed(random, 20, [*random.integers(0, 40, 6), 0])
    series[:6] += signals.pink(random) + signals.rhythm(random, 55)
    plain = analyse(series[:6], seed, until="sync")
    found = analyse(series, seed, until="sync", covariates=7)
    return {"there without": near(plain, "bands", 20) is not None,
            "gone": near(found, "bands", 20) is None,
            "second stays": near(found, "bands", 55) is not None}


def sensors(seed):
    """Mixtures of sources that share nothing, and of sources of which one follows another."""
    random = np.random.default_rng(seed)
    sources = signals.pink(random)
    sources[0] += signals.rhythm(random, 24)[0]
    apart = analyse(signals.mixed(random, sources), seed, until="sync", measure="lagged")
    sources = signals.pink(random)
    sources[:2] += signals.delayed(random, 24, [0, 5])
    coupled = analyse(signals.mixed(random, sources), seed, until="sync", measure="lagged")
    return {"false": any(significant(apart, f"{group}/p_value").any()
                         for group in ("bands", "broad", "cycles")),
            "delayed coupling": near(coupled, "bands", 24) is not None}


def trials(seed, count):
    """Free oscillators, or one shared rhythm, in trials whose level all channels share."""
    random = np.random.default_rng(seed)
    length = 4800 // count
    label = np.repeat(np.arange(count), length)
    level = 10 * random.normal(size=count)[label]
    free = np.hstack([signals.free_oscillators(random, 6, length, 12) for _ in range(count)])
    shared = signals.pink(random, samples=4800) + signals.rhythm(random, 12, 4800)
    apart, coupled = (analyse(np.vstack([series + level, label]), seed, segment_column=7)
                      for series in (free, shared))
    return {"false": any(significant(apart, f"{group}/p_value").any()
                         for group in ("bands", "broad")),
            "shared rhythm": near(coupled, "bands", 12) is not None}


REAL = ("tweets", "bike-counts")
partial = functools.partial
CASES = {
    **{kind: partial(independent_counts, kind) for kind in COUNT_KINDS},
    "short-commute": partial(independent_counts, "commute", samples=1200),
    "swelling-commute": swelling_commute,
    **{make.__name__.replace("_", "-"): partial(independent, make) for make in (
        signals.pink, signals.walks, signals.free_oscillators, signals.shared_trend,
        signals.shared_steps, signals.shared_variance)},
    "short-pink": partial(independent, signals.pink, samples=400),
    "short-free-oscillators": partial(independent, signals.free_oscillators, samples=400),
    **{name: partial(shifted_by_weeks, name) for name in REAL},
    **{f"rhythms-{kind}": partial(planted, kind) for kind in ("nights", "commute")},
    "coupled": partial(planted, "flat", coupling_lag=200, episode_cycles=10),
    "oscillators": oscillators,
    "uncoupled-oscillators": partial(oscillators, coupling=0),
    "slow-counts": slow_counts,
    "steady-band": steady_band,
    "changed-band": changed_band,
    "delays": delays,
    "short-delays": partial(delays, samples=800),
    "covariate": covariate,
    "sensors": sensors,
    "sessions": partial(trials, count=3),
    "trials": partial(trials, count=24),
}


def count_findings(case, seeds, run=map):
    """In how many of the runs of `case(seed)` each finding was made."""
    total = Counter()
    for findings in run(case, seeds):
        total.update({name: float(found) for name, found in findings.items()})
    return total


def workers():
    return ProcessPoolExecutor(len(os.sched_getaffinity(0)), get_context("spawn"))


def main(cases, description, real):
    parser = argparse.ArgumentParser(description=description,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(cases))
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=1001)
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
    with workers() as pool:
        for case in arguments.cases or cases:
            if case not in cases:
                parser.error(f"there is no case {case}")
            if case in real and "CROWDSPIN_DATA" not in os.environ:
                print(f"{case}: skipped, CROWDSPIN_DATA is not set")
                continue
            total = count_findings(cases[case], seeds, pool.map)
            print(f"{case}, of {len(seeds)}:",
                  ", ".join(f"{n:.4g} {name}" for name, n in total.items()), flush=True)


if __name__ == "__main__":
    main(CASES, __doc__, REAL)
