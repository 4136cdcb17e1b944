#!/usr/bin/python3
"""How often `transfer`, with default options, finds exactly the direct flows that there are.

    PYTHONPATH=build/python tests/calibration/flows.py [--seeds 100] [--first-seed 1001] [CASE ...]

Prints a line for each case. The cases on real data need CROWDSPIN_DATA.
"""
import os
import warnings
from functools import cache, partial
from pathlib import Path

import numpy as np

import crowdspin
import networks
import signals
import study
from networks import apart, ar, pair

TIME = np.arange(networks.SAMPLES)


def judge(make, seed, **options):
    series, truth = make(np.random.default_rng(seed))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        result = crowdspin.transfer(series.T if isinstance(series, np.ndarray) else series,
                                    seed=seed, threads=1, quiet=True, **options)
    found = set(map(tuple, np.argwhere(study.significant(result, "direct/p_value"))))
    lag = result.array("direct/lag")
    pairwise = (study.significant(result, "transfer/p_value").any(-1)
                & study.significant(result, "transfer/direction_p_value"))
    return {"exactly right": found == set(truth), "flows": len(truth),
            "missed": len(set(truth) - found), "false": len(found - set(truth)),
            "wrong lag": sum(lag[flow] != truth[flow] for flow in found & set(truth)),
            "pairwise right": set(map(tuple, np.argwhere(pairwise))) == set(truth),
            "undelayed": study.significant(result, "undelayed/p_value").any()}


@cache
def real_series(name):
    files = sorted(Path(os.environ["CROWDSPIN_DATA"], name).glob("*.csv"))
    return crowdspin.transfer(files, surrogates=0, prepare="none", lags=1, quiet=True).series


def decoupled(name, random):
    """Each channel is rotated by whole weeks, further from the others than any lag reaches. So a
    short record gives few channels."""
    series = real_series(name)
    week = round(np.timedelta64(7, "D") / (series.index[1] - series.index[0]))
    weeks, gap = len(series) // week, 2 * min(512, len(series) // 40) // week + 1
    count = min(series.shape[1], weeks // gap)
    spare = np.sort(random.integers(weeks - count * gap + 1, size=count))
    shifts = iter(gap * np.arange(count) + spare)
    kept = series[:weeks * week][random.permutation(series.columns)[:count]]
    return kept.apply(lambda channel: np.roll(channel, week * next(shifts))), {}


def planted_pedestrians(random):
    series, _ = decoupled("pedestrians", random)
    series["Bourke"] += 0.5 * np.roll(series["Princes"], 3)
    return series, {tuple(series.columns.get_indexer(["Princes", "Bourke"])): 3}


def heavy(random, shape):
    return random.standard_t(1.5, shape)


KINDS = {
    "white": apart(partial(ar, memory=0)),
    "slow": apart(partial(ar, memory=0.98)),
    "pink": apart(partial(signals.pink, channels=4)),
    "walks": apart(partial(signals.walks, channels=4)),
    "oscillators": apart(partial(signals.free_oscillators, channels=4)),
    "heavy": apart(partial(heavy, shape=(4, len(TIME)))),
    "bursts": apart(networks.bursts),
    "short": apart(partial(ar, memory=0.7, channels=5, samples=200)),
    "shared-trend": apart(partial(signals.shared_trend, channels=4)),
    "shared-steps": apart(partial(signals.shared_steps, channels=4)),
    "shared-variance": apart(partial(signals.shared_variance, channels=4)),
    "shared-cycle": apart(lambda random: ar(random, 0.5) + np.sin(
        TIME / random.uniform(2, 300) + random.uniform(0, 1, (3, 1)))),
    "counts": networks.counts,
    "sparse-counts": partial(networks.counts, level=0.03),
    "three-days": partial(networks.counts, days=3),
    "binary-days": lambda random: (networks.counts(random, 0.1)[0].clip(0, 1), {}),
    "waves": networks.waves,
    "noisy-readings": networks.noisy_readings,
    "pedestrians": partial(decoupled, "pedestrians"),
    "tweets": partial(decoupled, "tweets"),
    "bicycles": partial(decoupled, "bike-counts"),
    "squares": networks.squares,
    "one-way": pair(lambda x, noise: 0.5 * x + noise, 1, memory=0.9),
    "one-way-trend": networks.with_trend(pair(lambda x, noise: 0.5 * x + noise, 1, memory=0.9)),
    "weak": pair(lambda x, noise: 0.1 * x + noise, 9),
    "lag-71": pair(lambda x, noise: 0.3 * x + noise, 71),
    "heavy-flow": pair(lambda x, noise: 0.5 * np.tanh(x) + noise, 3, draw=heavy),
    "sine": pair(lambda x, noise: 0.5 * np.sin(3 * x) + noise, 2),
    "spread": pair(lambda x, noise: (1 + 0.5 * abs(x)) * noise, 4),
    "gated": networks.gated,
    "chain": networks.chain,
    "spikes": networks.spikes,
    "echoed-counts": networks.echoed_counts,
    "gaps": networks.with_gaps(networks.chain),
    "planted-pedestrians": planted_pedestrians,
    **{f"{make.__name__}-{nodes}x{samples}": partial(make, nodes=nodes, samples=samples)
       for make in (networks.autoregressive, networks.logistic)
       for samples in (1000, 10_000) for nodes in (10, 40, 100)},
}


def judge_kind(kind, seed, **options):
    return judge(KINDS[kind], seed, **options)


CASES = {
    **{kind: partial(judge_kind, kind) for kind in KINDS},
    "trials": partial(judge, networks.trials, segment_column=4),
    "trial-offsets": partial(judge, partial(networks.trials, offsets=2), segment_column=4),
    "covariate": partial(judge, networks.driven, covariates=4),
}

if __name__ == "__main__":
    study.main(CASES, __doc__, ("pedestrians", "tweets", "bicycles", "planted-pedestrians"))
