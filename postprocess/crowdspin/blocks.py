"""Single steps of the commands, for those who build their own analysis."""

from typing import TYPE_CHECKING, Any

import numpy as np

from .calling import run
from .declarations import declared
from .errors import InputError

if TYPE_CHECKING:
    import xarray as xr

__all__ = ["fit", "locking", "surrogate", "transfer_entropy", "wavelet"]


def _like(input: Any, values: "xr.DataArray") -> "xr.DataArray":
    """A single series has no axis of channels."""
    return values.squeeze("channel", drop=True) if getattr(input, "ndim", 2) == 1 else values


def wavelet(input: Any, periods: Any, **keywords: Any) -> "xr.DataArray":
    """Complex Morlet coefficients by channel, period and time; their angles are the phases.

    `input` is a series in any form that `rhythms` takes. `periods` count samples, unless they are
    durations such as "45min". The keywords are `wavelet_width` and those for reading a series.
    """
    parts = run(declared("wavelet"), {"input": input, "periods": periods, **keywords})[
        "phases/wavelet"]
    coefficients = parts.isel(part=0, drop=True).copy(data=parts.values.view(complex)[..., 0])
    return _like(input, coefficients)


def locking(input: Any, periods: Any, **keywords: Any) -> "xr.DataArray":
    """The phase-locking of each pair, from 0 to 1, by period, channel, partner and time.

    It is NaN where the window leaves the record or either channel is inactive, and for a channel
    with itself. The keywords are those of `rhythms`: `window_cycles`, `wavelet_width`,
    `activity_level`, `activity_window`, and those for reading a series.
    """
    values: xr.DataArray = run(declared("locking"),
                               {"input": input, "periods": periods, **keywords})["phases/locking"]
    return values


def surrogate(input: Any, method: str = "aaft", **keywords: Any) -> "xr.DataArray":
    """One randomized version of a series, by time and channel.

    It is the first that `surrogates` makes with the same keywords; another `seed` gives another.
    """
    made = run(declared("surrogates"),
               {"input": input, "surrogate_method": method, **keywords, "surrogates": 1})
    return _like(input, made["surrogates/values"].isel(surrogate=0, drop=True).T)


def fit(input: Any, **keywords: Any) -> "xr.Dataset":
    """The fields `h` and couplings `J` of a pairwise model of binary data, and how the fit ended.

    The keywords are those of `maxent`, such as `threshold`, `solver` and `penalty`.
    """
    model: xr.Dataset = run(declared("maxent"), {"input": input, **keywords, "until": "fit"})[
        "maxent"]
    if not model["converged"]:
        raise InputError("The fit did not converge. Raise `max_iterations` or `penalty`.")
    return model


def transfer_entropy(source: Any, target: Any, lag: int = 1, **keywords: Any) -> float:
    """The transfer entropy from one series to another, in bits, at a lag in samples.

    It is raw, and so biased upwards; `transfer` tests it. The keywords are those of `transfer`,
    such as `classes` and `history`.
    """
    pair = [np.asarray(source), np.asarray(target)]
    if pair[0].ndim != 1 or pair[0].shape != pair[1].shape:
        raise InputError("`source` and `target` must each be one series, of the same length, but "
                         f"have the shapes {pair[0].shape} and {pair[1].shape}.")
    if np.ndim(lag) > 0:
        raise InputError("`lag` is one number. For several, call transfer(..., lags=...).")
    found = run(declared("transfer"),
                {"input": np.column_stack(pair), **keywords, "lags": lag, "surrogates": 0})
    return float(found.array("/transfer/entropy")[0, 1, 0])
