"""Times `transfer` on one core, as users call it: direct_flows.py [BASELINE COMMAND...]

The baseline command is that of kernels.py. It is asked for `knn-1` and `knn-3`.
"""
import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from timing import crowdspin, duration, measure, print_header, print_row

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "calibration"))
import networks  # noqa: E402

ONE_PAIR = "--input pair.csv --estimator knn --lags 1 --until pairs --history"
VALUES_OF_A_PAIR = 2 * 200  # Both directions, for each surrogate.
NETWORKS = {
    "10 × 10,000, lags 1 to 5, Gaussian": "--input long.csv --lags 1:5:1 --estimator gaussian",
    "10 × 10,000, default options": "--input long.csv",
    "10 × 10,000 coupled logistic maps, default options": "--input logistic.csv",
    "10 × 1,000, lags 1 to 5, nearest neighbours": "--input short.csv --lags 1:5:1 --estimator knn",
    "10 × 1,000, default lags, nearest neighbours": "--input short.csv --estimator knn",
    "The synthetic protest, 15 × 24,480, default options": "--input synth.csv",
}


def write_inputs(folder):
    random = np.random.default_rng(1)
    source, noise = random.normal(size=(2, 10_000))
    for name, series in (("pair", np.array([source, networks.remembering(noise, 0.5)])),
                         ("long", networks.autoregressive(random)[0]),
                         ("logistic", networks.logistic(random)[0]),
                         ("short", networks.autoregressive(random, samples=1000)[0])):
        np.savetxt(Path(folder, f"{name}.csv"), series.T, "%.8g", ",")
    crowdspin("synth", folder)


def main(baseline_command, folder):
    write_inputs(folder)
    baselines = {}
    if baseline_command:
        baselines = json.loads(measure(*baseline_command, "knn-1", "knn-3").output)
    print_header("One nearest-neighbour value of 10,000 samples", "SciPy", "crowdspin")
    for history in 1, 3:
        run = min(crowdspin(f"transfer {ONE_PAIR} {history}", folder) for _ in range(2))
        seconds, theirs = run.seconds / VALUES_OF_A_PAIR, baselines.get(f"knn-{history}")
        print_row(f"`knn-{history}`", duration(theirs) if theirs else "",
                  duration(seconds) + (f" (**{theirs / seconds:.0f}×**)" if theirs else ""))
    print_header("A network with its tests", "Time", "In `knn-3` of SciPy", "Peak memory")
    for title, options in NETWORKS.items():
        run = crowdspin(f"transfer {options}", folder)
        print_row(title, duration(run.seconds),
                  f"{run.seconds / baselines['knn-3']:.2g}" if baselines else "",
                  f"{run.megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:], scratch)
