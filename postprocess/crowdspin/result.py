"""What a command returns, and what `open` reads."""

import html
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from .datasets import Datasets, absolute
from .errors import InputError
from .files import refuse_hdf5_name, replacing, require_writable_folder

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from .section import Plot, Section

__all__ = ["Result", "Verdict", "open"]

_TONE_COLOURS = {"found": "#009e73", "absent": "#7b8794", "caution": "#e69f00"}


class Verdict(NamedTuple):
    tone: str  # found, absent or caution
    text: str
    detail: str


class Result(Datasets):
    """The datasets of one run, by their paths in its file.

    `result["bands/p_value"]` is an xarray DataArray and `result["bands"]` a Dataset, with names,
    times and periods as coordinates. `list(result)` gives every path.
    """

    # The caller's own index for the samples, where the call that made this result knew one.
    own_times: Any = None

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def keys(self) -> list[str]:
        with self.kept_open():
            return [path[1:] for path, is_dataset in self.contents().items()
                    if is_dataset and self.attributes(path).get("drift") != "label"]

    def _known(self, name: str) -> str:
        if isinstance(name, str) and name in self:
            return absolute(name)
        import difflib
        near = difflib.get_close_matches(str(name), self.keys(), 1)
        hint = f"Did you mean {near[0]}?" if near else "list(result) shows what it has."
        raise KeyError(f"This result has no {name}. {hint}")

    def __getitem__(self, name: str) -> Any:
        from .labelled import labelled
        return labelled(self, self._known(name))

    def to_dataframe(self, name: str) -> "pd.DataFrame":
        """A tidy table: a column for each axis, and a row for each value of the dataset.

        For a group, such as "bands", it has a column for each dataset with the commonest axes.
        """
        from .labelled import tidy
        return tidy(self, self._known(name))

    @property
    def series(self) -> "pd.DataFrame":
        """The input as it was understood, or what `synth` made, with a column for each channel."""
        from .labelled import series
        self._known("series")
        return series(self, self.own_times)

    def _respelt(self, text: str) -> str:
        from .declarations import declared
        return declared(self.command).respell(text)

    @property
    def summary(self) -> str:
        """What the program prints: how the input was understood, and what was found."""
        return self._respelt(self.text("/provenance/summary"))

    def _section(self) -> "Section":
        from .describing import section_of
        return section_of(self)

    @property
    def verdicts(self) -> list[Verdict]:
        """The findings with which the report opens."""
        return [Verdict(block.kind, self._respelt(block.text), self._respelt(block.detail))
                for block in self._section().verdicts()]

    def _plots(self) -> dict[str, "Plot"]:
        return {plot.name: plot for plot in self._section().plots()}

    @property
    def figures(self) -> dict[str, str]:
        """The caption of each figure of the report, by its name."""
        return {name: plot.caption for name, plot in self._plots().items()}

    def figure(self, name: str) -> "Figure":
        """One of `figures`, to show, change or save."""
        from .drawing import figure_of
        plots = self._plots()
        if name not in plots:
            raise InputError(f"`name`: there is no figure {name!r}. There are {list(plots)}.")
        return figure_of(plots[name])

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Writes the file that the program would have, whole or not at all."""
        path = Path(path)
        require_writable_folder(path, "`path`")
        if self.path is None:
            from .declarations import declared
            if declared(self.command).writes_table:
                refuse_hdf5_name(path, "`path`", self.command)
        if path.exists() and not overwrite:
            raise InputError(f"{path} exists. Give overwrite=True to replace it, or another path.")
        if self._source.is_at(path):
            return path
        with replacing(path) as temporary:
            self._source.write(self.command, temporary)
        return path

    def report(self, path: str | os.PathLike[str], overwrite: bool = False) -> Path:
        """Writes an HTML page, and beside it a folder with its figures and tables."""
        from .report import write_report
        try:
            return write_report([self], Path(path), overwrite)
        except InputError as error:
            raise InputError(self._respelt(str(error).replace("--output", "`path`"))) from None

    def __repr__(self) -> str:
        return f"<crowdspin result of {self.command}>\n{self.summary}".rstrip()

    def _repr_html_(self) -> str:
        verdicts = "".join(
            f'<div style="margin:.4em 0;padding:.2em .8em;white-space:pre-line;border-left:4px '
            f'solid {_TONE_COLOURS[tone]}"><b>{html.escape(text)}</b>\n{html.escape(detail)}</div>'
            for tone, text, detail in self.verdicts)
        # The classes keep a notebook from typesetting names that hold dollar signs.
        return (f'<div class="tex2jax_ignore mathjax_ignore">{verdicts}'
                f"<details{'' if verdicts else ' open'}><summary>Summary of "
                f"{html.escape(self.command)}</summary><pre>{html.escape(self.summary)}</pre>"
                "</details></div>")


def open(path: str | os.PathLike[str]) -> Result:
    """Reads a result's file, of this or any earlier release. Datasets are read when asked for."""
    return Result(path)
