"""Hands a call the input that is in memory. The library then knows it by a name, as a file."""

import os
from collections.abc import Mapping
from typing import Any

from . import _native
from .declarations import Command, Setting
from .errors import InputError
from .frames import Frame, is_a, to_frame
from .graphs import to_graph
from .result import Result


def _is_path(value: Any) -> bool:
    return isinstance(value, (str, bytes, os.PathLike))


def _is_one_input(value: Any) -> bool:
    return _is_path(value) or isinstance(value, Result) or is_a(value, "pandas", "DataFrame")


def _table_in(result: Result) -> Any:
    if result.command != "timeline":
        if "/series/segment_start" in result:
            raise InputError("this result's series has segments. Give the table that it came from")
        return result.series
    table = result.to_dataframe("timeline")
    table.attrs["synthetic"] = result.synthetic
    return table


def _series_frame(value: Any, keywords: dict[str, Any]) -> Frame:
    frame = to_frame(value, bool(keywords.get("transpose")))
    rows, columns = len(frame.columns[0][0]), len(frame.columns)
    has_times = frame.times.get("time_column", "none") != "none"
    if columns > rows and not has_times and "transpose" not in keywords:
        raise InputError(f"it has {rows} rows and {columns} columns, and a row is one time. Give "
                         "transpose=True if its rows are the channels, or else transpose=False")
    keywords.pop("transpose", None)
    if "time_column" not in keywords:
        keywords.update({**frame.times, **keywords})
    return frame


class Lender:
    """`keywords` are those of the call. What the input says of itself is added to them."""

    def __init__(self, call: _native.Call, command: Command, keywords: dict[str, Any]) -> None:
        self._call, self._command, self._keywords = call, command, keywords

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
        if not (setting.type == "texts" and isinstance(value, (list, tuple))
                and all(map(_is_one_input, value))):
            return [self._lend(setting, f"<{setting.keyword}>", value)]
        return [each if _is_path(each) else self._lend(setting, f"<{setting.keyword} {k}>", each)
                for k, each in enumerate(value, 1)]

    def _lend(self, setting: Setting, name: str, value: Any) -> str:
        keywords = self._keywords
        if setting.name == "network" and (
                graph := to_graph(value, keywords.get("weight_column"),
                                  keywords.get("network_format"))):
            self._call.lend_graph(name, *graph)
            return name
        if isinstance(value, Result):
            value = _table_in(value)
        if setting.name == "channel-map" and isinstance(value, Mapping):
            value = {"id": list(value), "channel": list(value.values())}
        if setting.name == "names":
            value = [str(each) for each in value]
        is_series = setting.name == "input" and "time_column" in self._command.settings
        frame = _series_frame(value, keywords) if is_series else to_frame(value)
        self._call.lend_frame(name, frame.names, frame.columns, frame.synthetic)
        return name
