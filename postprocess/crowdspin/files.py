"""Writing files, and keeping users' names harmless in them."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError

_FORMULA = re.compile(r"\s*[=+\-@].", re.DOTALL)
_NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?\s*", re.IGNORECASE)


def file_stem(name: str) -> str:
    """A name reduced to letters of any script, digits and dashes."""
    return re.sub(r"\W+", "-", name).strip("-")[:50] or "unnamed"


def unused(name: str, taken: set[str]) -> str:
    """The name, numbered if it is taken already, even on a file system that ignores case."""
    candidate, number = name, 1
    while candidate.casefold() in taken:
        number += 1
        candidate = f"{name}-{number}"
    taken.add(candidate.casefold())
    return candidate


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return "'" + text if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def require_writable_folder(path: Path, setting: str = "--output") -> None:
    """Refuse, before any work, a file that could not be written."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; give {setting} the name of a file")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise InputError(f"cannot write in the folder {path.parent}; choose another with {setting}")


def refuse_hdf5_name(path: str | Path, setting: str, command: str) -> None:
    """For a command whose file is a table."""
    if Path(path).suffix.lower() in (".h5", ".hdf5"):
        raise InputError(f"{setting}: {command} writes a CSV table, so end the name in .csv.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary name to write to, so that a failure leaves the old file or none.

    A symbolic link stays, and its target is replaced. The file keeps its permissions.
    """
    path = Path(os.path.realpath(path))
    temporary = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        yield temporary
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content)
