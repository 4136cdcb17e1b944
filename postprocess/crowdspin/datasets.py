"""Reading a result's datasets as plain arrays, with what is declared of each."""

import functools
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import numpy as np

from .errors import InputError
from .sources import Array, FileSource, MemorySource

FORMAT_VERSION = 1


def _decoded(values: Any) -> Array:
    array = np.asarray(values)
    if array.dtype.kind != "S":
        return array
    return np.char.decode(array, "utf-8", "replace") if array.size else array.astype(str)


def absolute(name: str) -> str:
    return "/" + name.strip("/")


def parent(name: str) -> str:
    """With its last slash."""
    return absolute(name).rpartition("/")[0] + "/"


class Datasets:
    """A name is a path such as "/bands/p_value", with or without its first slash."""

    def __init__(self, source: str | os.PathLike[str] | MemorySource) -> None:
        self.path: Path | None = None
        if isinstance(source, MemorySource):
            self._source: FileSource | MemorySource = source
        else:
            self.path = Path(source)
            if not self.path.is_file():
                raise InputError(f"{source}: no such file")
            self._source = FileSource(self.path)
        try:
            attributes = self.attributes("/")
        except OSError as error:
            raise InputError(f"{source} cannot be read as an HDF5 result: {error}") from error
        if "format_version" not in attributes or "command" not in attributes:
            raise InputError(f"{source} is not a result of crowdspin; give a command's --output "
                             "file")
        if attributes["format_version"] != FORMAT_VERSION:
            raise InputError(f"{source} has format {attributes['format_version']}, and this "
                             f"version reads format {FORMAT_VERSION}; install a newer crowdspin")
        self.command = str(attributes["command"])
        self.name = self.path.name if self.path else self.command
        self.synthetic = bool(attributes.get("synthetic")
                              or "/series" in self and self.attributes("/series").get("synthetic"))

    @contextmanager
    def kept_open(self) -> Iterator[Self]:
        """Makes many small reads quicker. Do not fork inside."""
        with self._source.kept_open():
            yield self

    def __contains__(self, name: str) -> bool:
        return absolute(name) in self._source

    def is_dataset(self, name: str) -> bool:
        return name in self and self._source.shape(absolute(name)) is not None

    def array(self, name: str, index: Any = ()) -> Array:
        """A dataset, or only the part `index` (such as `np.s_[0, :100]`). Text is decoded."""
        with self.kept_open():
            if not self.is_dataset(name):
                raise InputError(f"{self.path or self.name} lacks the dataset {name}")
            return _decoded(self._source.read(absolute(name), index))

    def number(self, name: str) -> float:
        return float(self.array(name).item())

    def integer(self, name: str) -> int:
        return int(self.array(name).item())

    def texts(self, name: str) -> list[str]:
        return [str(value) for value in self.array(name).ravel()]

    def text(self, name: str) -> str:
        """A dataset as text; a list gives one line for each entry."""
        return "\n".join(self.texts(name))

    def option(self, name: str, default: str = "") -> str:
        """The resolved value of an option, named without its dashes."""
        path = f"/provenance/options/{name}"
        return self.text(path) if path in self else default

    def shape(self, name: str) -> tuple[int, ...]:
        return self._source.shape(absolute(name)) or ()

    def attributes(self, name: str) -> dict[str, Any]:
        return _plain(self._source.attributes(absolute(name)))

    def children(self, group: str) -> list[str]:
        """The names in a group; none if there is no such group."""
        return self._source.children(absolute(group))

    def contents(self, group: str = "/") -> dict[str, bool]:
        """The path of every group and dataset outside /provenance, and whether it is a dataset."""
        found = {group: False}
        with self.kept_open():
            for name in self.children(group):
                path = f"{group.rstrip('/')}/{name}"
                if self.is_dataset(path):
                    found[path] = True
                elif path != "/provenance":
                    found.update(self.contents(path))
        return found

    def declaration(self, name: str) -> dict[str, Any]:
        """A dataset's attributes, with `axes`, `drift` and `description` even if it was stored
        without them."""
        own = self.attributes(name) if name in self else {}
        return own if "drift" in own else {**_plain(self._labels.attributes(absolute(name))), **own}

    def coordinates(self, name: str) -> Array:
        """The dataset GROUP/AXIS, even if it was not stored."""
        return self.array(name) if name in self else _decoded(self._labels.read(absolute(name), ()))

    @functools.cached_property
    def _labels(self) -> MemorySource:
        """Release 1.0 stored no labels, so the command's declarations give them."""
        from . import _native
        if self.command not in _native.command_names():
            return MemorySource({}, {})
        with self.kept_open():
            stored = {path: (self.attributes(path).get("unit", ""),
                             self.shape(path) if len(self.shape(path)) > 1
                             else np.asarray(self._source.read(path, ())))
                      for path, is_dataset in self.contents().items() if is_dataset}
        return MemorySource(*_native.labels(self.command, stored))


def _plain(attributes: dict[str, Any]) -> dict[str, Any]:
    return {key: value.decode(errors="replace") if isinstance(value, bytes)
            else _decoded(value).tolist() for key, value in attributes.items()}
