"""From results to the page and the files beside it."""

import base64
from pathlib import Path

import jinja2

from . import drawing
from .describing import section_of, shared_sections
from .files import file_stem, unused
from .result import Result
from .section import Attachment, Plot, Section
from .table import Table, cell_text

_MISSING_FONT = ("Some names have letters that no installed font has, and show as boxes in the "
                 "figures; the tables have them in full. For Chinese and Japanese, install the "
                 "font Droid Sans Fallback or Noto Sans CJK.")


def _attachments(sections: list[Section]) -> dict[str, bytes]:
    """Gives each figure and table its file name, and makes the files."""
    taken: set[str] = set()
    files: dict[str, bytes] = {}
    plots: list[tuple[Section, Plot]] = []
    for section in sections:
        prefix = file_stem(Path(section.source).stem)
        for block in section.blocks:
            if isinstance(block, Table):
                block.name = unused(f"{prefix}-{file_stem(block.name)}-table", taken)
                files[f"{block.name}.csv"] = block.as_csv()
            elif isinstance(block, Attachment):
                block.name = unused(f"{prefix}-{file_stem(block.name)}", taken)
                files[f"{block.name}.{block.suffix}"] = block.content
            elif isinstance(block, Plot):
                block.name = unused(f"{prefix}-{file_stem(block.name)}", taken)
                plots.append((section, block))
    for (section, plot), drawn in zip(plots, drawing.draw_all([plot for _, plot in plots])):
        plot.png = files[f"{plot.name}.png"] = drawn.png
        files[f"{plot.name}.pdf"] = drawn.pdf
        if drawn.lacks_glyphs and _MISSING_FONT not in section.notes:
            section.notes.append(_MISSING_FONT)
    return files


def build(results: list[Result], folder_name: str) -> tuple[bytes, dict[str, bytes]]:
    """The page, and by name the files that belong in the folder beside it."""
    sections = [*shared_sections(results), *map(section_of, results)]
    files = _attachments(sections)
    environment = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent),
                                     autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["cell"] = lambda value: cell_text(value, True)
    page = environment.get_template("page.html").render(sections=sections, folder=folder_name)
    return page.encode(errors="replace"), files
