#!/usr/bin/python3
"""Holds `sweep`, `trace` and `threshold` to the exact chain, on more cases than the tests do.

    tests/calibration/cooperation.py waits|cliques|plain|best|committed|errors|movers [COUNT]

It needs the package on PYTHONPATH, and prints a line for each network.
"""
import sys
import time

import chain
import crowdspin
import numpy as np

KINDS = {"irregular": {}, "weighted": {"weighted": True},
         "directed": {"weighted": True, "directed": True}}


def timed(command, ties, **keywords):
    start = time.process_time()
    if not isinstance(ties, str):
        keywords["network_format"] = "matrix"
    result = command(ties, threads=1, quiet=True, **keywords)
    return result, time.process_time() - start


def temperature_for(ties, wait):
    """The log of the wait is nearly straight in 1/T."""
    cold, logs = [6.0, 16.0], []
    for step in range(5):
        logs.append(np.log(chain.mean_wait(ties, 1 / cold[step])))
        if step > 0:
            slope = (logs[-1] - logs[0]) / (cold[step] - cold[0])
            cold.append(cold[step] + (np.log(wait) - logs[-1]) / slope)
    return 1 / cold[-1]


def clustered_ties(seed):
    """Three triads, each of which can cooperate on its own for long."""
    ties = chain.random_ties(seed, 9, weighted=True, directed=seed % 2 == 1)
    return ties + 4 * (np.kron(np.eye(3), np.ones((3, 3))) - np.eye(9))


def waits(count):
    networks = {"clique": lambda seed: 1 - np.eye(5 + seed % 5)} | {
        name: lambda seed, kind=kind: chain.random_ties(seed, 7 + seed % 3, **kind)
        for name, kind in KINDS.items()} | {"clustered": clustered_ties}
    misses, covered, slowest = [], [], 0
    for name, make in networks.items():
        for seed in range(count):
            ties = make(seed)
            for wait in (1e4, 1e7, 1e11, 1e15):
                temperature = temperature_for(ties, wait)
                exact = chain.mean_wait(ties, temperature)
                result, seconds = timed(crowdspin.trace, ties, temperatures=temperature,
                                        method="splitting", seed=len(misses) + 1)
                mean, low, high = (result.number(f"/wait/mean_burst_step{end}")
                                   for end in ("", "_low", "_high"))
                misses.append(abs(mean / exact - 1))
                covered.append(low <= exact <= high)
                slowest = max(slowest, seconds)
                print(f"{name} {seed}: {exact:.3g} steps, off by {mean / exact - 1:+.1%} "
                      f"± {high / mean - 1:.1%}, {seconds:.2f} s")
    print(f"{len(misses)} waits: at most {np.max(misses):.1%} off, {np.mean(covered):.1%} covered, "
          f"at most {slowest:.1f} s")


def cliques(count):
    """Large enough for walkers to be thinned out, which small networks hardly need."""
    for size, temperature in ((30, 0.08), (100, 0.17), (100, 0.14), (300, 0.2), (1000, 0.225)):
        for seed in range(count):
            result, seconds = timed(crowdspin.trace, f"clique:{size}", temperatures=temperature,
                                    method="splitting", seed=seed + 1)
            print(f"clique:{size}:", result.summary.splitlines()[-1], f"{seconds:.1f} s")


def plain(_):
    """On 1,000 nodes, with a wait of several default runs."""
    ties = chain.random_ties(1, 1000, weighted=True, density=0.008)
    result, seconds = timed(crowdspin.trace, ties, temperatures=0.112, method="splitting")
    print(result.summary.splitlines()[-1], f"{seconds:.0f} s")
    steps = 20_000_000
    result, seconds = timed(crowdspin.trace, ties, temperatures=0.112, steps=steps, replicas=1024)
    # The wait is exponential, so runs that end without a burst count by their length.
    waited = result.array("/trace/burst_step")
    bursts = np.isfinite(waited).sum()
    mean = np.fmin(waited, steps).sum() / bursts
    print(f"plain runs: {mean:.3g} ± {mean / bursts ** 0.5:.2g} steps, {seconds:.0f} s")


def sets(count, names, suffices, **keywords):
    right = 0
    for seed in range(count):
        ties = chain.random_ties(seed, 8 + seed % 5, **list(KINDS.values())[seed % 3])
        result, seconds = timed(crowdspin.threshold, ties, seed=seed + 1, **keywords)
        found = [int(name) - 1 for name in result.texts(names)]
        is_right = chain.is_smallest(len(ties), found, lambda chosen: suffices(ties, chosen))
        right += is_right
        print(f"{len(ties)} nodes: {result.array('/placements/members')}, {is_right}, "
              f"{seconds:.1f} s")
    print(f"{right} of {count} are the smallest")


def best(count):
    sets(count, "/threshold/defector_names", lambda ties, held: not chain.bursts(ties, held),
         placement="best")


def committed(count):
    sets(count, "/committed/names",
         lambda ties, won: chain.cooperation(ties, 0.02, committed=won) >= 0.5, commit_at=0.02)


def errors(count):
    for size, held, replicas, levels in ((5, 1, 16, [0.06, 0.08, 0.1, 0.12, 0.14, 0.2, 0.5]),
                                         (5, 2, 16, [0.06, 0.08, 0.1, 0.12, 0.14, 0.2, 0.5]),
                                         (20, 4, 16, [0.1, 0.12, 0.14, 0.16, 0.2, 0.25, 0.5])):
        def sweep(**keywords):
            result, _ = timed(crowdspin.sweep, f"clique:{size}", defectors=held,
                              temperatures=levels, **keywords)
            return [result.array(f"/sweep/cooperation{end}") for end in ("", "_error")]

        value, error = np.swapaxes([sweep(replicas=replicas, batches=replicas, seed=1001 + seed)
                                    for seed in range(count)], 0, 1)
        covered = (abs(value - sweep(method="exact")[0]) <= 1.96 * error).mean(0)
        print(f"clique:{size}, {held} defectors, at {levels}:", " | ".join(
            f"{100 * share:.1f} ({width:.1f})"
            for share, width in zip(covered, error.mean(0) / (value.std(0) + 1e-12))))


def movers(count):
    for keywords in ({}, {"defectors": 3}, {"replicas": 16}, {"steps": 300}):
        named = sum(crowdspin.trace("clique:12", temperatures=0.2, seed=seed + 1, threads=1,
                                    **{"steps": 4000, **keywords}).array("/node/first_mover").any()
                    for seed in range(count))
        print(f"clique:12 {keywords}: somebody is named in {named} of {count} seeds")


if __name__ == "__main__":
    studies = waits, cliques, plain, best, committed, errors, movers
    study = {each.__name__: each for each in studies}[sys.argv[1]]
    study(int(sys.argv[2]) if len(sys.argv) > 2 else 20)
