"""crowdspin-report: one self-contained HTML page for any number of results."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from .destination import Destination
from .errors import exit_status

if TYPE_CHECKING:
    from .result import Result


def write_report(results: list["Result"], output: Path, overwrite: bool = False) -> Path:
    """Write the page and the files beside it, and return the page's path."""
    destination = Destination(output, overwrite,
                              [result.path for result in results if result.path])
    from . import page  # Only now, so that a mistake does not wait for Matplotlib.
    destination.write(*page.build(results, destination.folder.name))
    return destination.page


def report_on_files(paths: list[Path], output: Path | None = None, overwrite: bool = False) -> Path:
    from .result import Result  # Only now, so that --help does not wait for NumPy.
    results = [Result(path) for path in dict.fromkeys(paths)]
    default = paths[0].with_name(f"{paths[0].stem if len(results) == 1 else 'report'}.html")
    return write_report(results, output or default, overwrite)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="crowdspin-report", allow_abbrev=False,
        description="Write one HTML page on results of crowdspin. Its figures (PNG, PDF) and "
                    "tables (CSV) go in the folder PAGE-files beside it.")
    parser.add_argument("results", nargs="+", type=Path, metavar="FILE.h5")
    parser.add_argument("--output", type=Path, metavar="PAGE.html",
                        help="default: FILE.html for one result, or report.html beside the first")
    parser.add_argument("--overwrite", action="store_true",
                        help="also replace files that no earlier report made, or that were edited")
    arguments = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # The cores go to whole figures instead.

    def work() -> int:
        print(report_on_files(arguments.results, arguments.output, arguments.overwrite).resolve())
        return 0
    return exit_status(parser.prog, work)
