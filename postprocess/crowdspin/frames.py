"""Arrays and tables in memory, as the typed columns that the library's table reader takes."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from .columns import Field, text_of
from .errors import InputError

Column = tuple[Any, ...]

_LARGEST_EXACT = 2 ** 53
_SECONDS = ("s", "sec", "secs", "second", "seconds")


@dataclass
class Frame:
    names: list[str]
    columns: list[Column]
    synthetic: bool = False


def is_a(value: Any, module: str, name: str) -> bool:
    """Without importing a library that the caller has not."""
    # Another thread may be half-way through importing it.
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _texts(values: Any) -> Column:
    import pandas as pd
    codes, labels = pd.factorize(values)
    return codes, list(map(text_of, labels))


def _are_ids(values: Any) -> bool:
    """Whether a float would merge some of these whole numbers."""
    return bool(len(values)) and max(int(values.max()), -int(values.min())) > _LARGEST_EXACT


def _array_column(values: np.ndarray[Any, Any]) -> Column:
    kind = values.dtype.kind
    if kind == "c":
        raise InputError("it holds complex numbers. Give their real part or their size")
    if kind == "M":
        return values.astype("datetime64[us]").view(np.int64), False
    if kind == "m":
        return (values / np.timedelta64(1, "s"),)
    if kind in "iu" and _are_ids(values):
        return _texts(values)
    return (np.ascontiguousarray(values, dtype=float),) if kind in "biuf" else _texts(
        values.astype(object))


def _column(values: Any) -> Column:
    """Of a pandas Series or Index."""
    import pandas as pd
    if isinstance(values.dtype, pd.PeriodDtype):
        values = pd.PeriodIndex(values).to_timestamp()
    if isinstance(values.dtype, pd.DatetimeTZDtype):
        return _column(pd.DatetimeIndex(values).tz_convert(None))[0], True
    if isinstance(values.dtype, np.dtype):
        return _array_column(values.to_numpy())
    if values.dtype.kind in "bf" or values.dtype.kind in "iu" and not _are_ids(values.dropna()):
        return (values.to_numpy(float, na_value=np.nan),)
    return _texts(values)


def from_fields(table: Any, fields: list[Field], has_header: bool = True) -> Frame:
    return Frame([each.name for each in fields] if has_header else [],
                 [_column(each.values) for each in fields], bool(table.attrs.get("synthetic")))


def from_array(values: Any) -> Frame:
    if values.dtype.names:
        return Frame(list(values.dtype.names),
                     [_array_column(np.ravel(values[name])) for name in values.dtype.names])
    if values.ndim not in (1, 2):
        raise InputError(f"it has the shape {values.shape}, and a table has one or two axes")
    if is_a(values, "numpy.ma", "MaskedArray"):
        values = values.astype(float).filled(np.nan)
    columns = np.atleast_2d(np.asarray(values).T)
    return Frame([], [_array_column(column) for column in columns])


def _is_time_axis(values: Any) -> bool:
    name = str(values.name)
    return values.dtype.kind in "mM" or name.lower() == "times" or _native.is_time_name(name)


def _labelled_table(values: Any, transpose: bool) -> Any:
    """A DataArray's table. Its times go down the rows, unless it is yet to be transposed."""
    if values.ndim not in (1, 2):
        raise InputError(f"it has the axes {values.dims}; choose one series of it with .sel()")
    times = [axis for axis in values.dims if _is_time_axis(values[axis])]
    times.sort(key=lambda axis: values[axis].dtype.kind not in "mM")
    values = values.T if transpose else values.transpose(*times[:1], ...)
    table = values.to_pandas().copy(deep=False)
    table.attrs = {"synthetic": values.attrs.get("synthetic")}
    rows = values[values.dims[0]]
    unit = str(rows.attrs.get("units", rows.attrs.get("unit", "s"))).partition(" since ")[0]
    if rows.name not in values.coords or unit == "samples":
        return table.reset_index(drop=True)
    if rows.dtype.kind not in "iuf" or unit in _SECONDS:
        return table
    if not _native.names_other_unit(unit):
        raise InputError(f"its axis {rows.name} has the unknown unit {unit!r}. Convert it to "
                         "seconds, or remove the attribute and give `time_unit`")
    return table.rename_axis(f"{rows.name} ({unit})")


def to_table(value: Any, transpose: bool = False) -> Any:
    """A DataFrame or an array, from these, a DataArray, a Series, a dict of columns, or rows."""
    if is_a(value, "xarray", "Dataset"):
        value = value.to_array()
    if is_a(value, "xarray", "DataArray"):
        value, transpose = _labelled_table(value, transpose), False
    if is_a(value, "pandas", "Series") and value.name is None and value.index.nlevels > 1:
        value = value.rename("value")
    if isinstance(value, Mapping) or is_a(value, "pandas", "Series"):
        import pandas as pd
        attributes, value = getattr(value, "attrs", {}), pd.DataFrame(value)
        value.attrs = attributes
    if not is_a(value, "pandas", "DataFrame"):
        value = np.asanyarray(value.toarray() if hasattr(value, "toarray") else value)
        if value.ndim == 0:
            raise InputError("give a path, an array or a DataFrame")
    if value.size == 0:
        raise InputError(f"it is empty, with the shape {value.shape}")
    return value.T if transpose else value
