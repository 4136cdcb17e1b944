"""The columns of a pandas table, and the keywords that choose among them."""

import numbers
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .errors import InputError


def text_of(value: Any) -> str:
    """A name or a cell. What is no valid text is refused here, as a ValueError."""
    if isinstance(value, tuple):
        return " ".join(map(text_of, value))
    return (value if isinstance(value, bytes) else str(value).encode()).decode()


def _is_whole(value: Any) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool)


@dataclass(eq=False)
class Field:
    """A column, or a level of the index."""
    label: Any
    name: str  # What the library calls it.
    values: Any
    is_level: bool = False

    @property
    def holds_numbers(self) -> bool:
        return self.values.dtype.kind in "iuf"


def is_counter(index: Any) -> bool:
    return index.nlevels == 1 and index.name is None and index.dtype.kind in "iuf"


def fields_of(table: Any) -> list[Field]:
    """The columns that `to_csv` would write, but none for an unnamed index of numbers."""
    index = table.index
    levels = [] if is_counter(index) else map(index.get_level_values, range(index.nlevels))
    return [Field(level.name, "" if level.name is None else text_of(level.name), level, True)
            for level in levels] + [Field(label, text_of(label), values)
                                    for label, values in table.items()]


def has_default_labels(table: Any) -> bool:
    return list(table.columns) == list(range(table.shape[1]))


def _named(fields: list[Field], keyword: str, item: Any) -> Field | None:
    """None leaves the item to the library."""
    if not isinstance(item, (str, tuple, numbers.Real)) or item == "none":
        return None
    found = [each for each in fields if each.label == item] or [
        each for each in fields if each.name and each.name.casefold() == str(item).casefold()]
    if found:
        return found[0] if len(found) == 1 else None
    if _is_whole(item) and any(_is_whole(each.label) for each in fields):
        raise InputError(f"it has no column with the label {item}, which `{keyword}` names")
    is_number = str(item).isdecimal() and 1 <= int(str(item)) <= len(fields)
    return fields[int(str(item)) - 1] if is_number else None


class Choices:
    """What a call's keywords name in one table."""

    def __init__(self, fields: list[Field], keywords: dict[str, Any]) -> None:
        self._items: dict[str, list[tuple[Any, Field | None]]] = {}
        for keyword, value in keywords.items():
            # In a long table or an event log, these name channels, which are no columns.
            is_channels = keyword in ("columns", "covariates") and "channel_column" not in keywords
            if not (is_channels or keyword.endswith(("_column", "_columns"))):
                continue
            if isinstance(value, str) and not _named(fields, keyword, value):
                value = [item.strip() for item in value.split(",")]
            is_one = isinstance(value, str) or not isinstance(value, Iterable) or (
                isinstance(value, tuple) and any(each.label == value for each in fields))
            self._items[keyword] = [(item, _named(fields, keyword, item))
                                    for item in ([value] if is_one else value)]

    def of(self, keyword: str) -> list[Field]:
        return [field for _, field in self._items.get(keyword, ()) if field]

    def __contains__(self, field: Field) -> bool:
        return any(field in self.of(keyword) for keyword in self._items)

    def words(self, fields: list[Field]) -> dict[str, Any]:
        """The keywords for the library, which gets `fields`. A leading 0 marks a number."""
        def word(item: Any, field: Field | None) -> Any:
            if field is None or (isinstance(item, str) and item == field.name
                                 and item[:1].isalpha() and "," not in item):
                return item
            return f"0{fields.index(field) + 1}"

        return {keyword: [word(*each) for each in items] for keyword, items in self._items.items()}
