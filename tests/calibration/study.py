#!/usr/bin/python3
"""How often `crowdspin rhythms` reports a finding where there is none, and where there is one.

    tests/calibration/study.py [--seeds 100] [--first-seed 1001] [--jobs N] [CASE ...]

Prints a line for each case. The cases on real data need CROWDSPIN_DATA.
"""
import argparse
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "end_to_end"))
from harness import contents, crowdspin  # noqa: E402

LEVEL = 0.05
NULL_KINDS = ("flat", "nights", "trend", "sparse", "bursty", "spiky", "commute")
FAST, SLOW = 15, 40  # the periods of planted rhythms, in samples
# Data and surrogates share the link threshold, so its precision has no bearing on the level.
OPTIONS = ("--surrogates", 99, "--threshold-surrogates", 20, "--tests-only")
PERIODS = ("--periods-per-decade", 100)
# With the bands given, the other periods enter no test.
GIVEN_BANDS = ("--bands", "20,45,100", "--periods-per-decade", 1)

Findings = dict[str, bool]
Results = dict[str, np.ndarray]


@dataclass
class Run:
    """One seed of a case, in a folder of its own."""
    seed: int
    folder: Path

    @property
    def data(self) -> Path:
        return self.folder / "data.csv"

    def synthesize(self, kind: str, *options: object, samples: int = 12_000) -> None:
        crowdspin("synth", "--kind", kind, "--channels", 8, "--samples", samples, *options,
                  "--seed", self.seed, "--output", self.data)

    def analyse(self, *options: object) -> Results:
        output = self.folder / "result.h5"
        crowdspin("rhythms", "--input", self.data, *OPTIONS, *options, "--seed", self.seed,
                  "--output", output, "--overwrite")
        return contents(output)

    def read_back(self, *inputs: object) -> Results:
        """The /series datasets of these files, as the program reads them."""
        output = self.folder / "series.h5"
        crowdspin("surrogates", "--input", *inputs, "--surrogates", 1, "--output", output)
        return contents(output)

    def save(self, series: Results, values: np.ndarray) -> None:
        times = series["/series/start"] + series["/series/step"] * np.arange(values.shape[1])
        header = ",".join(["time", *(f"c{c}" for c in range(len(values)))])
        np.savetxt(self.data, np.vstack([times, values]).T, "%d", ",", header=header, comments="")


def significant(results: Results, name: str) -> np.ndarray:
    return results[name] <= LEVEL


def band_near(results: Results, period: float) -> int | None:
    distance = abs(results["/bands/period"] / period - 1)
    near = np.flatnonzero(significant(results, "/bands/p_value") & (distance <= 0.08))
    return int(near[0]) if len(near) else None


def any_findings(run: Run) -> Findings:
    found, given = run.analyse(*PERIODS), run.analyse(*GIVEN_BANDS, "--until", "models")
    return {
        "band": significant(found, "/bands/p_value").any(),
        "heat": significant(found, "/models/heat_capacity_p_value").any(),
        "flow": significant(found, "/flows/p_value").any(),
        "given band": significant(given, "/bands/p_value").any(),
        "given heat": significant(given, "/models/heat_capacity_p_value").any(),
        "given heat alone": significant(given, "/models/heat_capacity_own_p_value").any(),
    }


def null_kind(kind: str, samples: int = 12_000) -> Callable[[Run], Findings]:
    def case(run: Run) -> Findings:
        run.synthesize(kind, samples=samples)
        return any_findings(run)
    return case


def swelling_commute(run: Run) -> Findings:
    """Rush hours that swell 15-fold in all channels. Thinned Poisson counts are still Poisson."""
    run.synthesize("commute")
    series = run.read_back(run.data)
    counts = series["/series/values"].astype(int)
    kept = (1 + 14 * np.exp(-0.5 * ((np.linspace(0, 1, counts.shape[1]) - 0.4) / 0.15) ** 2)) / 15
    run.save(series, np.random.default_rng(run.seed).binomial(counts, kept))
    return any_findings(run)


def shifted_by_weeks(name: str) -> Callable[[Run], Findings]:
    def case(run: Run) -> Findings:
        series = run.read_back(*sorted(Path(os.environ["CROWDSPIN_DATA"], name).glob("*.csv")))
        week = round(7 * 86_400 / series["/series/step"])
        weeks = series["/series/values"].shape[1] // week
        random = np.random.default_rng(run.seed)
        run.save(series, np.array([np.roll(row[:weeks * week], week * random.integers(weeks))
                                   for row in series["/series/values"]]))
        return any_findings(run)
    return case


def planted(kind: str, *options: object) -> Callable[[Run], Findings]:
    """Two rhythms of strength 0.5. Their episodes are independent unless `options` couple them."""
    def case(run: Run) -> Findings:
        run.synthesize(kind, "--rhythms", f"{FAST},{SLOW}", *options)
        found = run.analyse(*PERIODS)
        fast, slow = band_near(found, FAST), band_near(found, SLOW)
        both = fast is not None and slow is not None
        flows, entropy = significant(found, "/flows/p_value"), found["/flows/entropy"]
        return {
            "both bands": both,
            "heat": significant(found, "/models/heat_capacity_p_value").any(),
            "flow between them": both and (flows[fast, slow] or flows[slow, fast]),
            "upward and larger": both and flows[fast, slow]
            and entropy[fast, slow] > entropy[slow, fast],
        }
    return case


CASES: dict[str, Callable[[Run], Findings]] = {
    **{kind: null_kind(kind) for kind in NULL_KINDS},
    "short-commute": null_kind("commute", samples=1200),
    "swelling-commute": swelling_commute,
    "tweets": shifted_by_weeks("tweets"),
    "bike-counts": shifted_by_weeks("bike-counts"),
    **{f"rhythms-{kind}": planted(kind) for kind in ("flat", "nights", "trend", "commute")},
    "coupled": planted("flat", "--coupling-lag", 200, "--episode-cycles", 10),
}


def count_findings(case: str, seeds: Iterable[int], jobs: int = 1) -> Counter[str]:
    """In how many of the runs each finding was made."""
    def one(seed: int) -> Findings:
        with tempfile.TemporaryDirectory() as folder:
            return CASES[case](Run(seed, Path(folder)))

    counts: Counter[str] = Counter()
    with ThreadPoolExecutor(jobs) as pool:
        for findings in pool.map(one, seeds):
            counts.update({name: int(found) for name, found in findings.items()})
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=1001)
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    arguments = parser.parse_args()
    for case in arguments.cases or CASES:
        if case not in CASES:
            parser.error(f"there is no case {case}")
        if case in ("tweets", "bike-counts") and "CROWDSPIN_DATA" not in os.environ:
            print(f"{case}: skipped, CROWDSPIN_DATA is not set")
            continue
        seeds = range(arguments.first_seed, arguments.first_seed + arguments.seeds)
        counts = count_findings(case, seeds, arguments.jobs)
        print(f"{case}, of {len(seeds)}:", ", ".join(f"{n} {name}" for name, n in counts.items()),
              flush=True)


if __name__ == "__main__":
    main()
