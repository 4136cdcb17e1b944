"""Where a result's datasets lie: in an HDF5 file, or in memory. Paths start with a slash."""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from .errors import InputError

Array = NDArray[Any]

# HDF5's own records of dimension scales, and the mark that text is UTF-8.
_FOR_READERS = {"CLASS", "NAME", "DIMENSION_LIST", "REFERENCE_LIST", "_Encoding"}


def _version_of(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


class FileSource:
    """The file is opened for each read, so forked processes may share this."""

    def __init__(self, path: Path) -> None:
        self._path = path.absolute()
        self._kept: Any = None
        self._version = _version_of(self._path)

    def _require_unchanged(self) -> None:
        if _version_of(self._path) != self._version:
            raise InputError(f"{self._path} has been changed or removed since this result was "
                             "read from it. crowdspin.open reads the file as it is now.")

    def is_at(self, path: Path) -> bool:
        return _version_of(path) == self._version and path.resolve() == self._path.resolve()

    def _open(self) -> AbstractContextManager[Any]:
        if self._kept is not None:
            return nullcontext(self._kept)
        self._require_unchanged()
        import h5py
        file: AbstractContextManager[Any]
        # Some cluster mounts refuse locks. With a driver of its own, this does not clash with the
        # caller's having the file open with them.
        file = h5py.File(self._path, "r", driver="stdio", locking=False)
        return file

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        before = self._kept
        with self._open() as self._kept:
            try:
                yield
            finally:
                self._kept = before

    def __contains__(self, path: str) -> bool:
        with self._open() as file:
            return path in file

    def shape(self, path: str) -> tuple[int, ...] | None:
        """None for a group."""
        with self._open() as file:
            return getattr(file[path], "shape", None)

    def read(self, path: str, index: Any) -> Any:
        with self._open() as file:
            return file[path][index]

    def attributes(self, path: str) -> dict[str, Any]:
        with self._open() as file:
            stored = file[path].attrs
            return {name: stored[name] for name in stored if name not in _FOR_READERS}

    def children(self, group: str) -> list[str]:
        with self._open() as file:
            return list(file.get(group, ()))

    def write(self, command: str, file: Path) -> None:
        self._require_unchanged()
        shutil.copyfile(self._path, file)


class MemorySource:
    def __init__(self, datasets: dict[str, Array], attributes: dict[str, dict[str, Any]]) -> None:
        self._datasets, self._attributes = datasets, attributes

    def is_at(self, path: Path) -> bool:
        return False

    def kept_open(self) -> AbstractContextManager[None]:
        return nullcontext()

    def __contains__(self, path: str) -> bool:
        return path in self._datasets or bool(self.children(path))

    def shape(self, path: str) -> tuple[int, ...] | None:
        return self._datasets[path].shape if path in self._datasets else None

    def read(self, path: str, index: Any) -> Any:
        return self._datasets[path][index]

    def attributes(self, path: str) -> dict[str, Any]:
        return self._attributes.get(path, {})

    def children(self, group: str) -> list[str]:
        start = group.rstrip("/") + "/"
        return sorted({path.removeprefix(start).partition("/")[0] for path in self._datasets
                       if path.startswith(start)})

    def write(self, command: str, file: Path) -> None:
        from . import _native
        try:
            _native.write_result(command, self._datasets, self._attributes, os.fsencode(file))
        except RuntimeError as error:
            raise OSError(f"cannot write in {file.parent}: {error}") from error
