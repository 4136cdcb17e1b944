"""crowdspin-nightly: rerun every configuration and check what comes out."""

import argparse
import shlex
import shutil
import sys
from datetime import datetime
from pathlib import Path

from ..errors import InputError, exit_status
from .checks import Check, Night, configurations
from .record import write_record


def _new_folder(history: Path) -> Path:
    folder = history / datetime.now().strftime("%Y-%m-%d_%H%M%S.%f")[:-3]
    folder.mkdir(parents=True)
    return folder


def _point(link: Path, folder: Path) -> None:
    new = folder / "link"
    new.symlink_to(folder.name)
    new.replace(link)


def run_night(inputs: Path, history: Path, program: list[str], accept: bool) -> int:
    todo = configurations(inputs)
    latest, last_good = history / "latest", history / "last-good"
    for link in (latest, last_good):
        if link.exists() and not link.is_symlink():
            raise InputError(f"{link} is in the way of the link to a night; move it, or choose "
                             "another --history")
    if last_good.is_symlink() and not last_good.exists() and not accept:
        raise InputError(f"{last_good} points to a night that is gone; start anew with --accept")
    earlier = last_good.resolve() if last_good.exists() and not accept else None
    night = Night(_new_folder(history), inputs, program, earlier)

    checks: list[Check] = []
    for configuration in todo:
        for check in night.check(configuration):
            checks.append(check)
            print(f"{check.state:8}{check.configuration}: {check.name}", flush=True)
            if check.state in ("failed", "slower"):
                print("\n".join(f"        {line}" for line in check.details), flush=True)
    page = write_record(night, checks)
    failures = sum(check.state == "failed" for check in checks)
    _point(latest, night.folder)
    if not failures:
        _point(last_good, night.folder)
    print(f"{failures} of {len(checks)} checks failed.\n{page.resolve()}")
    return 1 if failures else 0


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="crowdspin-nightly", allow_abbrev=False,
        description="Rerun every configuration, check the published values, and compare with the "
                    "last good night. Each night gets a dated folder, with its report.",
        epilog="Exit status: 0 all is well, 1 a run failed or a value drifted, 2 bad usage.")
    parser.add_argument("--configurations", type=Path, default=Path("input"), metavar="FOLDER",
                        help="of INI files (default: %(default)s)")
    parser.add_argument("--history", type=Path, default=Path("nightly"), metavar="FOLDER",
                        help="where the nights are kept (default: %(default)s)")
    parser.add_argument("--launcher", default="", metavar="COMMAND",
                        help="put before crowdspin, such as 'mpirun -n 4'")
    parser.add_argument("--accept", action="store_true",
                        help="after an intended change: compare with no earlier night")
    arguments = parser.parse_args()

    def work() -> int:
        crowdspin = shutil.which("crowdspin", path=Path(sys.argv[0]).resolve().parent)
        if crowdspin is None:
            raise InputError("crowdspin is not beside this program; build or install it first")
        return run_night(arguments.configurations, arguments.history,
                         [*shlex.split(arguments.launcher), crowdspin], arguments.accept)
    return exit_status(parser.prog, work)
