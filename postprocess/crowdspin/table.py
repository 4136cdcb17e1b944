"""A table of the report: its first rows on the page, and all of them as CSV."""

import csv
import io
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import style
from .files import spreadsheet_text
from .sources import Array

Column = Array | list[Any]

_ROWS_AT_ONCE = 1 << 16


def cell_text(value: Any, rounded: bool) -> str:
    if isinstance(value, (bool, np.bool_)):
        return "yes" if value else "no"
    if isinstance(value, str):
        return value if rounded else spreadsheet_text(value)
    if value is None or math.isnan(value):
        return "–" if rounded else ""
    return style.number(value) if rounded else str(value)


def _exact_texts(column: Column) -> Iterable[Any]:
    """Long columns mostly repeat a few names, times or counts, so each is written out once."""
    if isinstance(column, np.ndarray):
        if column.dtype == np.float64:  # The CSV writer is quickest with Python's own floats.
            return list(np.where(np.isnan(column), "", column.astype(object)))
        if column.dtype != np.float32:  # Python's floats would give it false digits.
            column = column.tolist()
    if len(set(map(type, column))) > 1:  # As keys, 1, 1.0 and True would be one.
        return [cell_text(value, False) for value in column]
    values = list(column)
    return map({value: cell_text(value, False) for value in set(values)}.__getitem__, values)


@dataclass
class Table:
    name: str
    caption: str
    headers: list[str]
    columns: list[Column]
    rows_shown: int
    kind = "table"

    @property
    def length(self) -> int:
        return len(self.columns[0])

    def first_rows(self) -> list[tuple[Any, ...]]:
        return list(zip(*(column[:self.rows_shown] for column in self.columns)))

    def as_csv(self) -> bytes:
        content = io.BytesIO()
        # Excel needs the byte-order mark to read UTF-8.
        with io.TextIOWrapper(content, "utf-8-sig", newline="") as text:
            writer = csv.writer(text)
            writer.writerow(map(spreadsheet_text, self.headers))
            for start in range(0, self.length, _ROWS_AT_ONCE):
                writer.writerows(zip(*(_exact_texts(column[start:start + _ROWS_AT_ONCE])
                                       for column in self.columns), strict=True))
            text.flush()
            return content.getvalue()
