"""The commands' settings as the C++ library declares them, and their names in Python."""

import functools
import keyword
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from . import _native

_OPTION = re.compile(r"(?<![\w'\"/-])--([a-z][a-z-]*[a-z])(?![\w-])(?: ([\w-]+(?:\.\d+)?))?")
_READERS: dict[str, Callable[[str], Any]] = {"flag": "true".__eq__, "whole": int, "real": float}
_PLAIN_TYPES = {"flag": "bool", "whole": "int", "real": "float", "duration": "Duration",
                "text": "Text", "texts": "Texts"}


class Setting(NamedTuple):
    name: str
    type: str
    description: str
    default_words: list[str]
    choices: list[str]
    is_required: bool
    is_file: bool
    is_comma_separated: bool

    @property
    def keyword(self) -> str:
        name = self.name.replace("-", "_")
        return name + "_" * keyword.iskeyword(name)

    @property
    def default(self) -> Any:
        if not self.default_words:
            return None
        return _READERS.get(self.type, str)(self.default_words[0])

    @property
    def annotation(self) -> str:
        """In the names that the type stubs define."""
        if self.is_file:
            return "Input"
        if self.type == "choice":
            return f"Literal{self.choices}" + " | bool" * ("yes" in self.choices)
        return "Path" if self.name in ("output", "config") else _PLAIN_TYPES.get(self.type, "Grid")

    def spelt_with(self, word: str | None) -> str:
        """As a message should show it, before the word that follows the option there."""
        if word in self.choices:
            return f"{self.keyword}={word!r}"
        if word and self.type in ("whole", "real") and word[0].isdigit():
            return f"{self.keyword}={word}"
        return f"`{self.keyword}`" + (f" {word}" if word else "")


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    writes_table: bool
    settings: dict[str, Setting]  # By keyword.

    @property
    def data(self) -> Setting | None:
        """The setting that may be given without its keyword."""
        return self.settings.get("input") or self.settings.get("network")

    def respell(self, text: str) -> str:
        """The library writes a setting as --min-period. This makes it `min_period`."""
        by_name = {setting.name: setting for setting in self.settings.values()}
        return _OPTION.sub(lambda found: by_name[found[1]].spelt_with(found[2])
                           if found[1] in by_name else found[0], text)


@functools.cache
def declared(name: str) -> Command:
    summary, writes_table, rows = _native.declaration(name)
    settings = [Setting(*row) for row in rows]
    return Command(name, summary, writes_table, {each.keyword: each for each in settings})
