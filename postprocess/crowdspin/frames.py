"""Arrays and tables in memory, as the typed columns that the library's table reader takes."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .errors import InputError

Column = tuple[Any, ...]

_LARGEST_EXACT = 2 ** 53
_TIME_AXES = ("time", "times", "t", "date", "datetime", "sample", "samples")


@dataclass
class Frame:
    names: list[str]
    columns: list[Column]
    synthetic: bool = False
    # What its types and index tell of its times, as the keywords of a series.
    times: dict[str, Any] = field(default_factory=dict)


def is_a(value: Any, module: str, name: str) -> bool:
    """Without importing a library that the caller has not."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def text_of(value: Any) -> str:
    """A name or a cell. What is no valid text is refused here, as a ValueError."""
    if isinstance(value, tuple):
        return " ".join(map(text_of, value))
    return (value if isinstance(value, bytes) else str(value).encode()).decode()


def _texts(values: Any) -> Column:
    import pandas as pd
    codes, labels = pd.factorize(values)
    return codes, list(map(text_of, labels))


def _array_column(values: np.ndarray[Any, Any]) -> Column:
    kind = values.dtype.kind
    if kind == "c":
        raise InputError("it holds complex numbers. Give their real part or their size")
    if kind == "M":
        return values.astype("datetime64[us]").view(np.int64), False
    if kind == "m":
        return (values / np.timedelta64(1, "s"),)
    if kind in "iu" and values.size and max(int(values.max()), -int(values.min())) > _LARGEST_EXACT:
        return _texts(values)  # Such numbers are ids, which a float would merge.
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
    if values.dtype.kind in "bf":
        return (values.to_numpy(float, na_value=np.nan),)
    return _texts(values)


def _index_levels(index: Any) -> list[tuple[str, Any]]:
    """The columns that `to_csv` would write for it, but none that only numbers the rows."""
    import pandas as pd
    if isinstance(index, pd.RangeIndex) and index.name is None:
        return []
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    return [("" if level.name is None else str(level.name), level) for level in levels]


def _from_pandas(table: Any) -> Frame:
    levels = _index_levels(table.index)
    named = levels + [(text_of(name), values) for name, values in table.items()]
    frame = Frame([name for name, _ in named], [_column(values) for _, values in named],
                  bool(table.attrs.get("synthetic")))
    # Columns go by their numbers, which a leading 0 tells from names.
    kinds = [getattr(values.dtype, "kind", "O") for _, values in named]
    if len(levels) == 1 and (frame.columns[0][1:] in [(True,), (False,)]
                             or frame.names[0] and kinds[0] in "iuf"):
        frame.times = {"time_column": "01"}
    elif "m" in kinds:
        frame.times = {"time_column": f"0{kinds.index('m') + 1}", "time_unit": "s"}
    return frame


def _from_array(values: Any) -> Frame:
    if values.dtype.names:
        return Frame(list(values.dtype.names),
                     [_array_column(np.ravel(values[name])) for name in values.dtype.names])
    if values.ndim not in (1, 2):
        raise InputError(f"it has the shape {values.shape}, and a table has one or two axes")
    if is_a(values, "numpy.ma", "MaskedArray"):
        values = values.astype(float).filled(np.nan)
    columns = np.atleast_2d(np.asarray(values).T)
    return Frame([], [_array_column(column) for column in columns], times={"time_column": "none"})


def _labelled_table(values: Any) -> Any:
    """A DataArray's table, with its times down the rows."""
    if values.ndim not in (1, 2):
        raise InputError(f"it has the axes {values.dims}; choose one series of it with .sel()")
    times = [axis for axis in values.dims
             if values[axis].dtype.kind in "mM" or str(axis).lower() in _TIME_AXES]
    values = values.transpose(*times[:1], ...)
    table = values.to_pandas()
    table.attrs = {"synthetic": values.attrs.get("synthetic")}
    rows = values[values.dims[0]]
    counts_samples = rows.name not in values.coords or rows.attrs.get("unit") == "samples"
    return table.reset_index(drop=True) if counts_samples else table


def to_frame(value: Any, transpose: bool = False) -> Frame:
    """`value` is an array, a DataArray, a pandas table or column, a dict of columns, or rows."""
    if is_a(value, "xarray", "Dataset"):
        value = value.to_array()
    if is_a(value, "xarray", "DataArray"):
        value = _labelled_table(value)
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
    value = value.T if transpose else value
    return _from_array(value) if isinstance(value, np.ndarray) else _from_pandas(value)
