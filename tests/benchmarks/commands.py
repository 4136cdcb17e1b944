"""Times each program as users call it, on one core, with reading and writing."""
import csv
import random
import tempfile
from pathlib import Path

import openpyxl

from timing import BIN, crowdspin, duration, measure, print_header, print_row

EXAMPLES = Path(__file__).resolve().parents[2] / "input"
INPUTS = {
    "small.csv": "--channels 4 --samples 1000 --rhythms 18",
    "paper.csv": "",
    "prime.csv": "--channels 17 --samples 24481",
    "long.csv": "--channels 3 --samples 1000000",
    "wide.csv": "--channels 64 --samples 6000",
}
JOBS = [
    "sweep --network karate",
    "sweep --network clique:1000 --method exact",
    "sweep --network ba:2000:10",
    "sweep --network weighted.csv",
    "sweep --network er:400:200",
    "sweep --network er:1000:10 --temperatures 0.1:0.5:0.1",
    "sweep --network er:1000:10 --temperatures 0.001:0.5:0.001",
    "sweep --network er:1000000:10 --temperatures 0.01:0.64:0.01 --steps 1e7 --replicas 2",
    "trace --network clique:5 --defectors 1 --temperatures 0.11",
    "threshold --sizes 3:100:1",
    "threshold --network er:200:10",
    "meanfield",
    "groups",
    "timeline --config input/street-timeline.ini",
    "agreement --config input/street-agreement.ini",
    "surrogates --input small.csv",
    "surrogates --input paper.csv --surrogate-method iaaft",
    "maxent --input small.csv --threshold median",
    "maxent --input paper.csv --threshold median",
    "maxent --input wide.csv --threshold median --columns 2:26",
    "maxent --input wide.csv --threshold median",
    "transfer --input small.csv",
    "transfer --input long.csv --classes 6 --history 2",
    "rhythms --input small.csv",
    "rhythms --input wide.csv --until sync",
    "rhythms --input wide.csv --columns 2:23 --surrogates 19 --tests-only",
    "rhythms --input wide.csv --surrogates 19 --tests-only --bands 18",
    "rhythms --input long.csv --surrogates 19 --threshold-surrogates 19 --tests-only",
    "rhythms --input prime.csv",
]
PYTHON_JOBS = ["report sweep.h5", "report rhythms.h5", "compare rhythms.h5 rhythms.h5",
               "import book.xlsx", "nightly"]


def write_weighted_ties(path):
    """About 5,000 among 1,000 nodes."""
    draw = random.Random(1)
    ties = (f"{a},{b},{draw.uniform(0.1, 1.1):.3f}\n"
            for a in range(1000) for b in range(a) if draw.random() < 0.01)
    path.write_text("source,target,weight\n" + "".join(ties))


def write_workbook(table, path):
    book = openpyxl.Workbook()
    with table.open() as lines:
        for row in csv.reader(lines):
            book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(path)


def main(folder):
    Path(folder, "input").symlink_to(EXAMPLES)
    write_weighted_ties(Path(folder, "weighted.csv"))
    print_header("Command", "Time", "Peak memory")

    def show(line, run):
        print_row(f"`{line}`", duration(run.seconds), f"{run.megabytes:.0f} MB")

    making = [f"synth --output {name} {more}".strip() for name, more in INPUTS.items()]
    for line in making + JOBS:
        show(line, crowdspin(line, folder))
    write_workbook(Path(folder, "paper.csv"), Path(folder, "book.xlsx"))
    for line in PYTHON_JOBS:
        program, *words = f"crowdspin-{line}".split()
        show(f"crowdspin-{line}", measure(BIN / program, *words, folder=folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
