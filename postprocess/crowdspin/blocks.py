"""Single steps of the commands, for those who build their own analysis."""

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from .calling import run
from .declarations import declared
from .errors import InputError
from .frames import is_a, to_table
from .keywords import is_on
from .result import Result

if TYPE_CHECKING:
    import xarray as xr

__all__ = ["fit", "locking", "log_likelihood", "sample", "surrogate", "transfer_entropy", "wavelet"]


def _step(command: str, keywords: dict[str, Any], **called: str) -> Result:
    """`called` has the caller's own names for the command's keywords."""
    if is_on("dry_run", keywords.get("dry_run") or False):
        raise InputError("`dry_run` applies to the commands, and not to their single steps.")
    try:
        return run(declared(command), keywords)
    except InputError as error:
        message = re.sub(r"(?<=`)\w+(?=`)|\b\w+(?==)",
                         lambda found: called.get(found[0], found[0]), str(error))
        raise type(error)(message) from error.__cause__


def _timed(result: Result, path: str) -> "xr.DataArray":
    """A dataset with the caller's own times."""
    values: xr.DataArray = result[path]
    times = result.own_times
    return values if times is None else values.assign_coords(time=times.rename("time"))


def _like(input: Any, values: "xr.DataArray") -> "xr.DataArray":
    """A single series has no axis of channels."""
    is_single = getattr(input, "ndim", 2) == 1 and values.sizes["channel"] == 1
    return values.squeeze("channel", drop=True) if is_single else values


def wavelet(input: Any, periods: Any, **keywords: Any) -> "xr.DataArray":
    """Complex Morlet coefficients by channel, period and time; their angles are the phases.

    `input` is a series in any form that `rhythms` takes. `periods` count samples, unless they are
    durations such as "45min". The keywords are `wavelet_width` and those for reading a series.

    A straight line bridges each gap, and a gap at an end is level. The coefficients there are
    not NaN, so mask them if you need only what was observed.
    """
    parts = _timed(_step("wavelet", {"input": input, "periods": periods, **keywords}),
                   "phases/wavelet")
    coefficients = parts.isel(part=0, drop=True).copy(data=parts.values.view(complex)[..., 0])
    return _like(input, coefficients)


def locking(input: Any, periods: Any, **keywords: Any) -> "xr.DataArray":
    """The phase-locking of each pair, from 0 to 1, by period, channel, partner and time.

    It is NaN where the window leaves the record or either channel is inactive, and for a channel
    with itself. The keywords are those of `rhythms`: `window_cycles`, `wavelet_width`,
    `activity_level`, `activity_window`, and those for reading a series.
    """
    return _timed(_step("locking", {"input": input, "periods": periods, **keywords}),
                  "phases/locking")


def surrogate(input: Any, method: str = "aaft", **keywords: Any) -> "xr.DataArray":
    """One randomized version of a series, by time and channel.

    It is the first that `surrogates` makes with the same keywords; another `seed` gives another.
    """
    made = _step("surrogates",
                 {"input": input, "surrogate_method": method, **keywords, "surrogates": 1},
                 surrogate_method="method")
    return _like(input, _timed(made, "surrogates/values").isel(surrogate=0, drop=True).T)


def fit(input: Any, **keywords: Any) -> "xr.Dataset":
    """The fields `h` and couplings `J` of a pairwise model of binary data, and how the fit ended.

    The keywords are those of `maxent`, such as `threshold`, `solver` and `penalty`.
    """
    model: xr.Dataset = _step("maxent", {"input": input, **keywords, "until": "fit"})["maxent"]
    if not model["converged"]:
        raise InputError("The fit did not converge. Raise `max_iterations` or `penalty`.")
    return model


def sample(model: Any, draws: int, **keywords: Any) -> "xr.DataArray":
    """States drawn from a fitted model, as -1 and 1 by draw and channel.

    `model` is what `fit` or `maxent` returns, or the file of a result. Another `seed` gives other
    states. They are in no order of time, and as good as independent.
    """
    if draws == 0:
        raise InputError("`draws` must be at least 1.")
    made = _step("maxent", {"fitted": model, "draws": draws, **keywords}, fitted="model")
    states: xr.DataArray = made["draws/spins"].T
    return states


def log_likelihood(model: Any, input: Any, **keywords: Any) -> "xr.DataArray":
    """The logarithm of each sample's probability under a fitted model, in bits.

    `model` is as for `sample`, and a sample with a missing value gives NaN. The keywords are
    `threshold` and those for reading a series. What `fit` returns has no thresholds of its own, so
    with it, input that is not binary needs `threshold`.
    """
    judged = _step("maxent", {"input": input, "fitted": model, **keywords}, fitted="model")
    return _timed(judged, "maxent/sample_log_likelihood")


def _pair(source: Any, target: Any) -> Any:
    """A table of two series. If both have an index, they are aligned by it."""
    shapes = np.shape(source), np.shape(target)
    indexed = [is_a(each, "pandas", "Series") or is_a(each, "xarray", "DataArray")
               for each in (source, target)]
    if len(shapes[0]) != 1 or len(shapes[1]) != 1 or shapes[0] != shapes[1] and not all(indexed):
        raise InputError("`source` and `target` must each be one series, of the same length, but "
                         f"have the shapes {shapes[0]} and {shapes[1]}.")
    if not any(indexed):
        return np.ma.column_stack([source, target]) if any(
            map(np.ma.isMaskedArray, (source, target))) else np.column_stack([source, target])
    import pandas as pd
    try:
        pair = [to_table(each).iloc[:, 0] if has_index else each
                for each, has_index in zip((source, target), indexed)]
        if all(indexed) and len({each.index.dtype.kind in "iuf" for each in pair}) > 1:
            raise InputError("one has times, and the other numbers")
        return pd.DataFrame({"source": pair[0], "target": pair[1]})
    except (ValueError, TypeError) as error:
        raise InputError(f"`source` and `target` cannot be aligned by their indexes: {error}."
                         ) from error


def transfer_entropy(source: Any, target: Any, lag: Any = 1, **keywords: Any) -> float:
    """The transfer entropy from one series to another, in bits, at a lag in samples or a duration.

    It is raw, and so biased upwards; `transfer` tests it. Unless the series are classes already, it
    is that of their residuals, and prepare="none" takes them as they are.
    Series with an index are aligned by it. The keywords are those of `transfer`, such as
    `estimator`, `classes` and `history`.
    """
    if np.ndim(lag) > 0 or isinstance(lag, str) and re.search("[,:]", lag):
        raise InputError("`lag` is one number. For several, call transfer(..., lags=...).")
    found = _step("transfer",
                  {"input": _pair(source, target), **keywords, "lags": lag, "surrogates": 0},
                  lags="lag", input="source` and `target")
    return float(found.array("/transfer/entropy")[0, 1, 0])
