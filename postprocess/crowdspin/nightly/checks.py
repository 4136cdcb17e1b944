"""What a night runs and checks."""

import csv
import re
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ..compare import compare
from ..errors import InputError
from ..result import Result

# Timings on shared machines are noisy, so only a clear slow-down is worth a note.
_SLOWER_FACTOR = 1.5
_SLOWER_SECONDS = 1.0


@dataclass(frozen=True)
class Configuration:
    path: Path
    command: str

    @property
    def output(self) -> str:
        return self.path.stem + (".csv" if self.command == "synth" else ".h5")


@dataclass(frozen=True)
class Check:
    configuration: str
    name: str
    state: Literal["passed", "failed", "slower", "skipped"]
    details: list[str] = field(default_factory=list)
    seconds: float = 0.0


def configurations(folder: Path) -> list[Configuration]:
    """By name, but with those of `synth` first, since others read what they make."""
    found = []
    for path in sorted(folder.glob("*.ini")):
        section = re.search(r"^\s*\[\s*(\w+)\s*\]", path.read_text("utf-8-sig", "replace"), re.M)
        if section is None:
            raise InputError(f"{path} does not name its command; start it with, say, [sweep]")
        found.append(Configuration(path, section[1].lower()))
    if not found:
        raise InputError(f"{folder} holds no .ini files; name their folder with --configurations")
    return sorted(found, key=lambda configuration: configuration.command != "synth")


def _published_values(table: Path, result: Result) -> Iterator[tuple[bool, str]]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        for line, row in enumerate(csv.DictReader(file), start=2):
            try:
                index = tuple(int(part) for part in row["index"].split())
                ours = float(result.array(row["dataset"], index))
                agrees = abs(ours - float(row["value"])) <= float(row["tolerance"])
                yield agrees, (f"{row['dataset']}{list(index) or ''} is {ours:.6g}; "
                               f"{row['source']} has {row['value']} ± {row['tolerance']}")
            except (AttributeError, InputError, LookupError, TypeError, ValueError) as error:
                yield False, (f"{table}, line {line}: {error!r}; the columns are "
                              "dataset,index,value,tolerance,source")


@dataclass(frozen=True)
class Night:
    folder: Path
    inputs: Path
    program: list[str]
    earlier: Path | None

    def __post_init__(self) -> None:
        # Configurations name their files as input/FILE, or by the outputs of earlier ones.
        (self.folder / self.inputs.resolve().name).symlink_to(self.inputs.resolve())

    def check(self, configuration: Configuration) -> Iterator[Check]:
        run = self._run(configuration)
        yield run
        if run.state == "failed" or configuration.command == "synth":
            return
        try:
            yield from self._check_result(configuration)
        except (InputError, OSError, UnicodeError, csv.Error) as error:
            yield Check(run.configuration, "result", "failed", [str(error)])

    def _check_result(self, configuration: Configuration) -> Iterator[Check]:
        name, result = configuration.path.stem, Result(self.folder / configuration.output)
        table = self.inputs / "published" / f"{name}.csv"
        if table.exists():
            values = list(_published_values(table, result))
            wrong = [text for agrees, text in values if not agrees]
            yield Check(name, "published values", "failed" if wrong else "passed",
                        wrong or [text for _, text in values])
        if self.earlier is None or not (self.earlier / configuration.output).exists():
            yield Check(name, "drift", "skipped", ["There is no earlier result."])
            return
        try:
            yield from self._against(name, Result(self.earlier / configuration.output), result)
        except (InputError, OSError) as error:
            yield Check(name, "drift", "failed", [str(error)])

    def _run(self, configuration: Configuration) -> Check:
        start = time.monotonic()
        done = subprocess.run(
            [*self.program, configuration.command, f"--config={configuration.path.resolve()}",
             f"--output={configuration.output}", "--quiet"],
            cwd=self.folder, stdin=subprocess.DEVNULL, capture_output=True, text=True,
            errors="replace", check=False)
        details = []
        if done.returncode:
            details = [f"Exit status {done.returncode}.", *done.stderr.splitlines()]
        elif not (self.folder / configuration.output).exists():
            details = ["It wrote no result. Remove dry-run from the configuration."]
        return Check(configuration.path.stem, "run", "failed" if details else "passed", details,
                     time.monotonic() - start)

    @staticmethod
    def _against(name: str, before: Result, now: Result) -> Iterator[Check]:
        outcome = compare(before, now)
        how = "bit for bit" if outcome.exact else "within errors"
        yield Check(name, "drift", "passed" if outcome.agree else "failed",
                    [f"Compared {how}.", *outcome.differences,
                     *(f"{dataset}: not compared" for dataset in outcome.not_compared)])
        then, tonight = (result.number("/provenance/seconds/total") for result in (before, now))
        if tonight > max(then * _SLOWER_FACTOR, then + _SLOWER_SECONDS):
            yield Check(name, "speed", "slower", [f"{tonight:.1f} s, up from {then:.1f} s."])
