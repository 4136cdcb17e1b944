"""A result's datasets as xarray's labelled arrays, and as pandas tables."""

from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from .datasets import Datasets, absolute, parent

_TICKS = {"seconds": "datetime64[s]", "microseconds": "datetime64[us]"}
_MOST_SECONDS = 9e9  # In a Timedelta.
_DAY = 86_400
_SHOWN_ATTRIBUTES = ("unit", "description")


def _axes(result: Datasets, path: str) -> tuple[str, ...]:
    declared = tuple(result.declaration(path).get("axes", "").split())
    return declared or tuple(f"axis_{k}" for k in range(len(result.shape(path))))


def _attributes(declaration: dict[str, Any]) -> dict[str, Any]:
    return {name: declaration[name] for name in _SHOWN_ATTRIBUTES if name in declaration}


def _coordinates(result: Datasets, group: str, axis: str) -> dict[str, Any]:
    declaration = result.declaration(group + axis)
    if not declaration:
        return {}
    values, attributes = result.coordinates(group + axis), _attributes(declaration)
    if "units" in declaration:
        dates = values.astype(_TICKS[declaration["units"].split()[0]])
        fine = dates.astype("datetime64[ns]")  # All that older pandas takes, if the dates fit.
        return {axis: (axis, fine if (fine.astype(dates.dtype) == dates).all() else dates)}
    coordinates = {axis: (axis, values, attributes)}
    is_length = attributes.get("unit") == "samples" and not axis.endswith("time")
    if is_length and result.attributes("/series")["has_clock"]:
        seconds = values * result.number("/series/step")
        coordinates[f"{axis}_seconds"] = (axis, seconds, {"unit": "s"})
    return coordinates


def _together(result: Datasets, paths: list[str]) -> xr.Dataset:
    """Of datasets in one group."""
    variables, coordinates = {}, {}
    for path in paths:
        name, axes = path.removeprefix(parent(path)), _axes(result, path)
        for axis in axes:
            if axis not in coordinates:
                coordinates.update(_coordinates(result, parent(path), axis))
        if name not in coordinates:
            variables[name] = (axes, result.array(path), _attributes(result.declaration(path)))
    return xr.Dataset(variables, coordinates)


def _datasets_in(result: Datasets, group: str) -> list[str]:
    paths = [absolute(f"{group}/{name}") for name in result.children(group)]
    return [path for path in paths if result.is_dataset(path)]


def labelled(result: Datasets, path: str) -> Any:
    """A DataArray for a dataset, and a Dataset for a group."""
    with result.kept_open():
        if not result.is_dataset(path):
            return _together(result, _datasets_in(result, path))
        values = _together(result, [path])[path.removeprefix(parent(path))]
    return values.assign_attrs(synthetic=1) if result.synthetic else values


def tidy(result: Datasets, path: str) -> pd.DataFrame:
    with result.kept_open():
        paths = [path] if result.is_dataset(path) else [
            each for each in _datasets_in(result, path)
            if result.declaration(each).get("drift") != "label"]
        axes = {each: _axes(result, each) for each in paths}
        if not any(axes.values()):
            return pd.DataFrame({each.removeprefix(parent(each)): [result.array(each).item()]
                                 for each in paths})
        counts = Counter(filter(None, axes.values()))
        commonest = max(counts, key=lambda each: (counts[each], len(each)))
        chosen = _together(result, [each for each in paths if axes[each] == commonest])
    labels = [name for axis in commonest for name in (axis, f"{axis}_seconds") if name in chosen]
    sizes = {axis: chosen.sizes[axis] for axis in commonest}
    return pd.DataFrame({name: np.ravel(chosen[name].variable.set_dims(sizes))
                         for name in (*labels, *chosen.data_vars)})


def times_of(result: Datasets) -> Any:
    """The index of a result's series."""
    with result.kept_open():
        times = xr.Dataset(coords=_coordinates(result, "/series/", "time"))["time"]
    index = times.to_index()
    if times.attrs.get("unit") == "samples":
        return pd.RangeIndex(len(index))
    if index.dtype.kind != "f":
        return index
    if np.abs(index).max() >= _MOST_SECONDS:
        return pd.Index(index / _DAY, name="time (d)")
    return pd.to_timedelta(index, unit="s").rename("time")


def series(result: Datasets, times: Any = None) -> pd.DataFrame:
    table = labelled(result, "/series/values").T.to_pandas().copy()
    table.index = times_of(result) if times is None else times
    table.attrs["synthetic"] = result.synthetic
    return table
