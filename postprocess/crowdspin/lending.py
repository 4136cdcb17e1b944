"""Hands a call the input that is in memory. The library then knows it by a name, as a file."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _native
from .clips import turmoil_table
from .columns import Choices, Field, fields_of, has_default_labels, is_counter
from .declarations import Command, Setting
from .errors import InputError
from .frames import Frame, from_array, from_fields, is_a, to_table
from .graphs import LARGEST_EDGE_ROW, to_graph
from .keywords import is_on, words_of
from .result import Result

if TYPE_CHECKING:
    from .timing import Timing


def _is_path(value: Any) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


def _is_one_input(value: Any) -> bool:
    return _is_path(value) or isinstance(value, Result) or any(
        is_a(value, "pandas", name) for name in ("DataFrame", "Series"))


def _table_in(result: Result, setting: Setting) -> Any:
    if setting.name == "turmoil":
        if "/timeline" not in result or "/timeline/reason" in result:
            raise InputError("give a table, or a result of timeline with groups")
        return turmoil_table(result, np.arange(result.shape("/timeline/side")[0]))
    if result.command != "timeline":
        if "/series" not in result:
            raise InputError(f"this result of {result.command} holds no series")
        if "/series/segment_start" in result:
            raise InputError("this result's series has segments. Give the table that it came from")
        from .labelled import series
        return series(result)
    table = result.to_dataframe("timeline")
    table.attrs["synthetic"] = result.synthetic
    return table


def _names_in(value: Any) -> list[str]:
    if isinstance(value, (Mapping, set)) or np.ndim(value) > 1 and 1 not in np.shape(value):
        raise InputError("give a list with a name for each channel, in their order")
    return [str(each) for each in (np.ravel(value) if np.ndim(value) > 1 else value)]


def _plain_frame(table: Any, keywords: dict[str, Any], is_network: bool) -> Frame:
    """Of a table that is no series. `keywords` may name its columns, and are changed to fit."""
    if isinstance(table, np.ndarray):
        return from_array(table)
    fields = fields_of(table)
    choices = Choices(fields, keywords)
    is_adjacency = is_network and table.index.equals(table.columns) and (
        len(table) > LARGEST_EDGE_ROW or keywords.get("network_format") == "matrix")
    has_header = is_adjacency or not (has_default_labels(table) and is_counter(table.index))
    if is_network and table.index.nlevels == 2:  # Its index has the ends of the ties.
        fields[0].name, fields[1].name = fields[0].name or "source", fields[1].name or "target"
    is_counted = fields[-1].label == 0 and isinstance(fields[0].label, str)  # As by size().
    if is_network and len(fields) == 3 and (is_counted or table.index.nlevels == 2) and (
            fields[-1].holds_numbers and not keywords.keys() & {"weight_column", "edge_columns"}):
        keywords["weight_column"] = "03"
    if has_header and is_counter(table.index) and not is_a(table.index, "pandas", "RangeIndex"):
        fields.insert(0, Field(None, "", table.index, True))  # It may name the rows.
    keywords.update(choices.words(fields))
    return from_fields(table, fields, has_header)


def _model_frame(model: Any) -> Frame:
    """Of a result of maxent or a dataset from fit, laid out as maxent_input.cpp reads it."""
    thresholds: Any = ()
    if isinstance(model, Result) and "/maxent/J" in model:
        thresholds = model.array("/spins/threshold") if "/spins/threshold" in model else ()
        model = model["maxent"]
    if not is_a(model, "xarray", "Dataset") or not {"h", "J"} <= set(model):
        raise InputError("give a result of maxent, its file, or what fit returns")
    if not model.get("converged", True):
        raise InputError("its fit did not converge")
    parts = model["h"], model["J"], model.get("V", ()), thresholds
    numbers = np.concatenate([np.r_[np.size(part), np.ravel(part)] for part in parts]).astype(float)
    names = [str(name) for name in model["h"][model["h"].dims[0]].values]
    return Frame([], [(numbers,), (np.zeros(numbers.size, np.int64), names)])


class Lender:
    """`keywords` are those of the call. What the input says of itself is added to them."""

    def __init__(self, call: _native.Call, command: Command, keywords: dict[str, Any]) -> None:
        self._call, self._command, self._keywords = call, command, keywords
        self.timing: "Timing | None" = None  # Of the series, if that is one pandas table.

    def lend_all(self) -> None:
        for setting in self._command.settings.values():
            value = self._keywords.get(setting.keyword)
            if not setting.is_file or value is None or _is_path(value):
                continue
            try:
                self._keywords[setting.keyword] = self._names_for(setting, value)
            except (ValueError, TypeError) as error:
                raise InputError(f"`{setting.keyword}`: {str(error).rstrip('.')}.") from error

    def _names_for(self, setting: Setting, value: Any) -> list[Any]:
        if setting.name == "fitted":
            self._lend_frame("<fitted>", _model_frame(value))
            return ["<fitted>"]
        is_list = setting.type == "texts" and isinstance(value, (list, tuple)) and all(
            map(_is_one_input, value))
        inputs = list(value) if is_list else [value]
        names = [each if _is_path(each) else f"<{setting.keyword}{f' {k}' * is_list}>"
                 for k, each in enumerate(inputs, 1)]
        lent = {name: _table_in(each, setting) if isinstance(each, Result) else each
                for name, each in zip(names, inputs) if not _is_path(each)}
        if lent and setting.name == "input" and "time_column" in self._command.settings:
            self._lend_series(lent, has_files=len(lent) < len(inputs))
        else:
            for name, each in lent.items():
                self._lend(setting, name, each)
        return names

    def _lend_frame(self, name: str, frame: Frame) -> None:
        self._call.lend_frame(name, frame.names, frame.columns, frame.synthetic)

    def _lend_series(self, lent: dict[str, Any], has_files: bool) -> None:
        """The library has one set of keywords for all inputs, so they must need the same."""
        keywords = self._keywords
        transpose = is_on("transpose", keywords.pop("transpose")) if (
            "transpose" in keywords) else None
        needs: list[dict[str, Any]] = [{}] if has_files else []
        for name, value in lent.items():
            is_channel = len(lent) > 1 and is_a(value, "pandas", "Series")
            table = to_table(value, bool(transpose) and not is_channel)
            frame, needed = self._series_frame(table, transpose,
                                               is_alone=len(lent) == 1 or has_files)
            needs.append(needed)
            self._lend_frame(name, frame)
        for keyword in sorted({keyword for each in needs for keyword in each}):
            values = [each.get(keyword, keywords.get(keyword)) for each in needs]
            setting = self._command.settings[keyword]
            if len({None if each is None else tuple(words_of(setting, each))
                    for each in values}) > 1:
                raise InputError(f"its tables need different values of `{keyword}`. Give them "
                                 "the same layout and kind of times, or join them into one")
        for each in needs:
            keywords.update(each)
        if has_files or len(lent) > 1:
            self.timing = None

    def _series_frame(self, table: Any, transpose: bool | None,
                      is_alone: bool) -> tuple[Frame, dict[str, Any]]:
        keywords = self._keywords
        needed: dict[str, Any] = {}
        if isinstance(table, np.ndarray):
            frame, has_times = from_array(table), False
            if not frame.names and "time_column" not in keywords:
                needed = {"time_column": "none"}
            shape = len(frame.columns[0][0]), len(frame.columns)
        else:
            from .timing import Timing
            fields = fields_of(table)
            choices = Choices(fields, keywords)
            self.timing = timing = Timing(table, fields, choices, keywords, is_alone)
            if timing.time and not is_alone:
                fields.sort(key=lambda each: each is not timing.time)
            needed = {**choices.words(fields), **timing.told, **timing.moments()}
            if timing.time and timing.must_name:
                needed["time_column"] = f"0{fields.index(timing.time) + 1}"
            frame, has_times, shape = from_fields(table, fields), timing.is_evident, table.shape
        if shape[1] > shape[0] and not has_times and transpose is None:
            raise InputError(f"it has {shape[0]} rows and {shape[1]} columns, and a row is one "
                             "time. Give transpose=True if its rows are the channels, or else "
                             "transpose=False")
        return frame, needed

    def _lend(self, setting: Setting, name: str, value: Any) -> None:
        keywords, is_network = self._keywords, setting.name == "network"
        if is_network and (graph := to_graph(value, keywords.get("weight_column"),
                                             keywords.get("network_format"))):
            self._call.lend_graph(name, *graph)
            for role in ("defector_nodes", "committed_nodes"):
                chosen = keywords.get(role)
                if graph.names and isinstance(chosen, Iterable) and not isinstance(chosen, str):
                    keywords[role] = [
                        str(node) for node in ([chosen] if chosen in value else chosen)]
            return
        if setting.name == "channel-map" and (
                isinstance(value, Mapping) or is_a(value, "pandas", "Series")):
            value = {"id": list(value.keys()), "channel": [each for _, each in value.items()]}
        if setting.name == "names":
            value = _names_in(value)
        named_by = keywords if setting is self._command.data else {}
        self._lend_frame(name, _plain_frame(to_table(value), named_by, is_network))
