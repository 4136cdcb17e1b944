"""Times reading and binning an event log, beside pandas, and checks that the counts agree.

    event_log.py PYTHON [ROWS]

PYTHON is one that has pandas. The log has 15 channels over 17 days, and 15 million rows by default.
"""
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np

from timing import crowdspin, duration, measure, print_header, print_row

START, SECONDS, CHANNELS = 1305709500, 17 * 86400, 15
PANDAS = """
import sys, time
import numpy as np, pandas as pd
start = time.perf_counter()
log = pd.read_csv("log.csv", dtype={"city": "category"})
if sys.argv[1] == "ISO 8601":
    log["time"] = pd.to_datetime(log["time"], format="ISO8601").dt.as_unit("s").astype("int64")
minutes = log["time"].to_numpy() // 60
minutes = minutes - minutes.min()
bins = minutes.max() + 1
counts = np.bincount(log["city"].cat.codes.to_numpy("int64") * bins + minutes)
print(time.perf_counter() - start)
np.save("counts.npy", counts)
"""


def write_log(path, rows, form):
    random = np.random.default_rng(1)
    cities = np.array([f",city{number:02}\n" for number in range(CHANNELS)], "S8")
    with path.open("wb") as file:
        file.write(b"time,city\n")
        for first in range(0, rows, 10**6):
            times = START + np.arange(first, min(first + 10**6, rows)) * SECONDS // rows
            distinct, repeats = np.unique(times, return_inverse=True)
            iso = distinct.astype("M8[s]").astype("S19")
            text = iso if form == "ISO 8601" else distinct.astype("S10")
            lines = np.rec.fromarrays([text[repeats], random.choice(cities, len(times))])
            file.write(lines.tobytes())


def main(python, rows="15000000"):
    print_header(f"Event log of {int(rows):,} rows", "crowdspin", "Peak memory", "pandas",
                 "Peak memory", "Ratio")
    for form in ("ISO 8601", "Unix seconds"):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_log(folder / "log.csv", int(rows), form)
            line = "surrogates --input log.csv --channel-column city --surrogates 1"
            ours = min(crowdspin(line, folder) for _ in range(3))
            theirs = measure(python, "-c", PANDAS, form, folder=folder)
            with h5py.File(folder / "surrogates.h5") as result:
                counts = np.trim_zeros(result["/series/values"][()].ravel(), "b")
            assert np.array_equal(counts, np.load(folder / "counts.npy"))
        seconds = float(theirs.output)  # without starting Python and importing pandas
        print_row(form, duration(ours.seconds), f"{ours.megabytes:.0f} MB", duration(seconds),
                  f"{theirs.megabytes:.0f} MB", f"{seconds / ours.seconds:.1f}×")


if __name__ == "__main__":
    main(*sys.argv[1:])
