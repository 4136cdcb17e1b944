"""Times each program as users call it, on one core, with reading and writing."""
import tempfile
from pathlib import Path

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
    "sweep --network er:1000000:10 --temperatures 0.01:0.64:0.01 --steps 1e7 --replicas 2",
    "trace --network clique:5 --defectors 1 --temperatures 0.11",
    "threshold --sizes 3:100:1",
    "meanfield",
    "groups",
    "timeline --config input/street-timeline.ini",
    "agreement --config input/street-agreement.ini",
    "surrogates --input small.csv",
    "surrogates --input paper.csv --surrogate-method iaaft",
    "maxent --input small.csv --threshold median",
    "maxent --input paper.csv --threshold median",
    "maxent --input wide.csv --threshold median --columns 2:26 --until fit",
    "maxent --input wide.csv --threshold median --until fit",
    "transfer --input small.csv",
    "transfer --input paper.csv",
    "transfer --input long.csv --classes 6 --history 2",
    "rhythms --input small.csv",
    "rhythms --input wide.csv --until sync",
    "rhythms --input long.csv --surrogates 19 --threshold-surrogates 19 --tests-only",
    "rhythms --input prime.csv",
]
PYTHON_JOBS = ["report sweep.h5", "report rhythms.h5", "compare rhythms.h5 rhythms.h5"]


def main(folder):
    Path(folder, "input").symlink_to(EXAMPLES)
    print_header("Command", "Time", "Peak memory")

    def show(line, run):
        print_row(f"`{line}`", duration(run.seconds), f"{run.megabytes:.0f} MB")

    making = [f"synth --output {name} {more}".strip() for name, more in INPUTS.items()]
    for line in making + JOBS:
        show(line, crowdspin(line, folder))
    for line in PYTHON_JOBS:
        program, *words = f"crowdspin-{line}".split()
        show(f"crowdspin-{line}", measure(BIN / program, *words, folder=folder))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
