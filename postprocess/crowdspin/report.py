"""crowdspin-report: one self-contained HTML page for any number of results."""

import argparse
import gc
import os
from pathlib import Path

from .destination import Destination
from .errors import exit_status


def write_report(paths: list[Path], output: Path | None = None, overwrite: bool = False) -> Path:
    """Write the page and the files beside it, and return the page's path."""
    # Imported here, so that --help does not wait for NumPy nor a mistake for Matplotlib.
    from .result import Result
    results = [Result(path) for path in dict.fromkeys(paths)]
    default = paths[0].with_name(f"{paths[0].stem if len(results) == 1 else 'report'}.html")
    destination = Destination(output or default, overwrite)
    from . import page
    gc.freeze()  # Spares the collector, here and in forked workers, the libraries' objects.
    destination.write(*page.build(results, destination.folder.name))
    return destination.page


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
        print(write_report(arguments.results, arguments.output, arguments.overwrite).resolve())
        return 0
    return exit_status(parser.prog, work)
