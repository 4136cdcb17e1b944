"""What a command's section of the report is made of. All text is plain text, never markup."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy as np
from matplotlib.figure import Figure

from .table import Column, Table

Draw = Callable[[Figure], None]
Tone = Literal["found", "absent", "caution"]

PAGE_WIDTH = 8.0  # inches


@dataclass
class Text:
    kind: Literal["heading", "paragraph", "found", "absent", "caution"]
    text: str
    detail: str = ""


@dataclass
class Plot:
    name: str
    caption: str
    draw: Draw
    size: tuple[float, float]
    synthetic: bool
    kind = "figure"
    png: bytes = b""


@dataclass
class Attachment:
    name: str
    suffix: str
    caption: str
    content: bytes
    kind = "attachment"


@dataclass
class Section:
    """Blocks appear on the page in the order in which they are added."""

    title: str
    source: str = ""
    synthetic: bool = False
    blocks: list[Text | Plot | Table | Attachment] = field(default_factory=list)
    summary: str = ""
    notes: list[str] = field(default_factory=list)
    provenance: dict[str, str] = field(default_factory=dict)

    def verdict(self, tone: Tone, text: str, detail: str = "") -> None:
        """A finding in one plain sentence, with its evidence as the detail."""
        self.blocks.append(Text(tone, text, detail))

    def verdicts(self) -> list[Text]:
        return [block for block in self.blocks
                if isinstance(block, Text) and block.kind in get_args(Tone)]

    def plots(self) -> list[Plot]:
        return [block for block in self.blocks if isinstance(block, Plot)]

    def heading(self, text: str) -> None:
        self.blocks.append(Text("heading", text))

    def paragraph(self, text: str) -> None:
        self.blocks.append(Text("paragraph", text))

    def figure(self, name: str, caption: str, height: float = 3.4,
               width: float = PAGE_WIDTH) -> Callable[[Draw], None]:
        """Decorates a function that draws on an empty figure, whose size is in inches.

        It is called later, in another process: add figures in a loop through a helper function,
        so that each keeps its own variables.
        """
        def add(draw: Draw) -> None:
            self.blocks.append(Plot(name, caption, draw, (width, height), self.synthetic))
        return add

    def attachment(self, name: str, suffix: str, caption: str, content: bytes) -> None:
        """A file beside the page. Its link follows the caption."""
        self.blocks.append(Attachment(name, suffix, caption, content))

    def table(self, name: str, caption: str, columns: Mapping[str, Iterable[Any]],
              rows_shown: int = 25) -> None:
        """Columns by header. The page rounds numbers and shows the first rows; the CSV has all.

        None and NaN are empty cells, and a truth value is yes or no.
        """
        values: list[Column] = [each if isinstance(each, np.ndarray) else list(each)
                                for each in columns.values()]
        self.blocks.append(Table(name, caption, list(columns), values, rows_shown))
