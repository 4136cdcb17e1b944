"""Which part of a pandas table holds its times, and what they mean."""

import datetime
import numbers
import re
from typing import Any

import numpy as np
import pandas as pd

from . import _native
from .columns import Choices, Field, has_default_labels, is_counter
from .errors import InputError

_MOMENTS = ("from_", "to", "split")
_UNIX_SECONDS = 1e8  # The library takes more seconds than these for a date.
_FIRST_SERIAL_DAY = 25_569  # It takes no smaller number for one.
_YEARS = (1500, 2200)
_STEADY_ROWS = 20


def _are_dates(values: Any) -> bool:
    return values.dtype.kind == "M" or isinstance(values.dtype, pd.PeriodDtype)


def _kind(field: Field) -> str:
    """One of "date", "duration", "clock" and ""."""
    if _are_dates(field.values):
        return "date"
    if field.values.dtype.kind in "biufcm":
        return "duration" if field.values.dtype.kind == "m" else ""
    first = pd.Series(field.values).iloc[:1000].dropna().iloc[:1]
    return "".join(_native.time_kind(str(cell).encode(errors="replace")) for cell in first)


def _has_time_name(field: Field) -> bool:
    return _native.is_time_name(field.name)


def _may_be_a_channel(field: Field, is_first: bool) -> bool:
    """T may be a temperature, and t one of many letters, unless it rises."""
    return len(field.name) == 1 and not field.is_level and field.holds_numbers and not (
        field.values.is_monotonic_increasing or is_first and field.name == "t")


def _evident_times(fields: list[Field], is_plain: bool) -> Field | None:
    """As in a file: dates, then other times, then a name. The index comes first in each."""
    kinds = [_kind(each) for each in fields]
    for kind in ("date", "duration", "clock"):
        if found := [each for each, own in zip(fields, kinds) if own == kind]:
            return min(found, key=lambda each: (not each.is_level, not _has_time_name(each)))
    named = [each for each in fields if _has_time_name(each)
             and not (is_plain and _may_be_a_channel(each, each is fields[0]))]
    if sum(each.is_level for each in named) > 1:
        raise _several_levels([each for each in named if each.is_level])
    return named[0] if named else None


def _several_levels(levels: list[Field]) -> InputError:
    return InputError(
        f"its index has the levels {[each.label for each in levels]}, and times need one. Make "
        "one index of dates, as with pandas.to_datetime, or say what each level is with keywords "
        "such as `time_column` and `channel_column`")


def _refuse_calendar_numbers(time: Field) -> None:
    """groupby(index.year) leaves the index its old name, and years would pass for seconds."""
    low, high = time.values.min(), time.values.max()
    if time.values.dtype.kind in "iu" and not _native.names_other_unit(time.name) and (
            _YEARS[0] <= low and high <= _YEARS[1]
            or time.name.lower().startswith("dat") and high < _FIRST_SERIAL_DAY):
        raise InputError(f"its index {time.name!r} runs from {low} to {high}, in an unknown unit. "
                         "Name it after its unit, as with .rename_axis('year'), or give "
                         "`time_unit`")


def _sample_numbers(index: Any, keywords: dict[str, Any], is_alone: bool) -> Any:
    """Of an unnamed index of numbers, from 1. None if they only count the rows."""
    values = index.to_numpy(float, na_value=np.nan)
    if not (np.isfinite(values) & (values == np.floor(values))).all():
        raise InputError("its index has no name, and numbers that are not whole. Give `time_unit` "
                         "if they are times, or else time_column='none'")
    if not index.is_unique and "segment_column" not in keywords:
        raise InputError("its index repeats a number. Give time_column='none' to take the rows "
                         "as they stand")
    if is_alone:
        values = values - values.min()
        values /= max(np.gcd.reduce(values.astype(np.int64)), 1)
    return None if is_alone and (values == np.arange(len(values))).all() else pd.Index(values + 1)


class Timing:
    """Finds the times among `fields`, and changes these so that the library finds the same.

    `told` has the keywords that the library needs for that, apart from `time_column`.
    """

    def __init__(self, table: Any, fields: list[Field], choices: Choices, keywords: dict[str, Any],
                 is_alone: bool) -> None:
        self._keywords, self._fields = dict(keywords), fields
        self.told: dict[str, Any] = {}
        self.must_name = False  # Whether the library needs `time_column` too.
        free = [each for each in fields if each not in choices
                or each in choices.of("columns") and _kind(each)]
        self.time = next(iter(choices.of("time_column")), None)
        if "time_column" not in keywords:
            self.time = _evident_times(
                free, not keywords.keys() & {"channel_column", "segment_column"})
        self.is_evident = self.time is not None
        self._given = None if self.time is None else pd.Index(self.time.values)
        if "time_column" not in keywords:
            self._settle(table, free, is_alone)
        if self.time:
            self._settle_unit(self.time)
        if self.time and not self.time.is_level and "time_column" not in keywords and not _kind(
                self.time) and sum(map(_has_time_name, free)) > 1 and not self.told:
            self._given = None  # The library chooses among the names.
        for each in fields:
            is_clock = each.is_level and _kind(each) == "clock"  # It may complete the dates.
            if each is not self.time and each not in choices and not is_clock and (
                    each.is_level or each.values.dtype.kind == "m"):
                # The library leaves text out and says so, and other columns keep their numbers.
                each.values = pd.CategoricalIndex(pd.Categorical.from_codes(
                    np.zeros(len(table), int), ["unused"]))

    def _settle(self, table: Any, free: list[Field], is_alone: bool) -> None:
        keywords, levels = self._keywords, [each for each in free if each.is_level]
        if self.time:
            kind = _kind(self.time)
            has_rival = any(_kind(each) == kind if kind else _has_time_name(each)
                            for each in free if not each.is_level)
            self.must_name = kind == "duration" or self.time.is_level and has_rival
            return
        if len(levels) > 1:
            raise _several_levels(levels)
        is_wide = "channel_column" not in keywords and keywords.get("value_column") != "none"
        if levels and levels[0].holds_numbers:
            time = levels[0]
        elif is_counter(table.index) and is_wide:
            time = Field(None, "", table.index, True)
            self._refuse_unnamed_times(table, free)
        else:
            return
        self._given = time.values
        if not time.name and "time_unit" not in keywords:
            time.name, time.values = "sample", _sample_numbers(time.values, keywords, is_alone)
            if time.values is None:
                return
            self.told = {"time_unit": "samples"}
        if time not in self._fields:
            self._fields.append(time)
        self.time, self.must_name = time, True

    def _refuse_unnamed_times(self, table: Any, free: list[Field]) -> None:
        """In a file without a header, such a column would hold the times."""
        first = self._fields[0]
        if (has_default_labels(table) and table.shape[1] > 1 and len(table) > _STEADY_ROWS
                and first in free and "columns" not in self._keywords and first.holds_numbers
                and first.values.is_monotonic_increasing and first.values.is_unique):
            raise InputError("its first column rises steadily. Give time_column=0 if it holds the "
                             "times, or else time_column='none'")

    def _settle_unit(self, time: Field) -> None:
        if time.values.dtype.kind != "m":
            has_unit = "time_unit" in self._keywords or self.told
            if time.is_level and time.holds_numbers and not has_unit:
                _refuse_calendar_numbers(time)
            return
        if "time_unit" in self._keywords:
            raise InputError("its times are durations, so `time_unit` does not apply. Remove it")
        is_long = abs(time.values).max() >= pd.Timedelta(seconds=_UNIX_SECONDS)
        time.values = time.values / pd.Timedelta(days=1) if is_long else time.values
        self.told = {"time_unit": "d" if is_long else "s"}

    def moments(self) -> dict[str, Any]:
        """The keywords that name a time, in the terms of the table's own times."""
        return {keyword: _moment(keyword, self._keywords[keyword], self._given)
                for keyword in _MOMENTS if keyword in self._keywords}

    def own_index(self, found: Any, step: float) -> Any:
        """The table's own labels for the times `found`, if it has one for each.

        Otherwise it is `found` in the table's zone, or None.
        """
        given, keywords = self._given, self._keywords
        if given is None or not (_are_dates(given) or given.dtype.kind in "iufm"):
            return None
        if _are_dates(given) != (found.dtype.kind == "M"):
            return None
        given, zone = given.dropna().sort_values(), getattr(given, "tz", None)
        if zone:
            found = found.tz_localize("UTC").tz_convert(zone)
        if _are_dates(given):
            dates = given if given.dtype.kind == "M" else given.to_timestamp()
            slack = pd.Timedelta(seconds=step / 2)
            given = given[(dates >= found[0] - slack) & (dates <= found[-1] + slack)]
        elif self.time and not self.told:  # The bounds are then in the times' own unit.
            low, high = keywords.get("from_", -np.inf), keywords.get("to", np.inf)
            if isinstance(low, numbers.Real) and isinstance(high, numbers.Real):
                given = given[(given >= low) & (given <= high)]
        is_regrouped = keywords.keys() & {"bin_width", "channel_column", "segment_column"} or (
            keywords.get("value_column") == "none")
        if len(given) == len(found) and given.is_unique and not is_regrouped:
            return given
        return found if zone else None


def _moment(keyword: str, value: Any, times: Any) -> Any:
    if isinstance(value, pd.Period):
        value = value.end_time.floor("us") if keyword == "to" else value.start_time
    if times is not None and times.dtype.kind == "m" and isinstance(value, numbers.Real):
        return value if isinstance(value, np.timedelta64) else f"{float(value)!r}s"
    zone, text = getattr(times, "tz", None), str(value)
    if not zone or not isinstance(value, (str, datetime.date, np.datetime64)) or (
            _native.time_kind(text.encode()) != "date" and not text.isdecimal()):
        return value
    if not re.match(r"\d{4}-\d\d", text):
        raise InputError(f"its times have a zone, so write `{keyword}` as 2011-05-18 09:05")
    moment = pd.Timestamp(text)
    if moment.tz:
        return value
    is_whole_day = keyword == "to" and not re.search(r"[T ]\d", text)
    moment = (moment + pd.Timedelta(days=int(is_whole_day))).tz_localize(
        zone, ambiguous="NaT", nonexistent="shift_forward")
    if moment is pd.NaT:
        raise InputError(f"`{keyword}` occurs twice in the zone {zone}. Add its offset from UTC")
    return (moment - pd.Timedelta(microseconds=int(is_whole_day))).tz_convert("UTC")
