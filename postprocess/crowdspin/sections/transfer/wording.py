"""Lags and p-values in words."""

from ...result import Result

_UNITS = (("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1),
          ("milliseconds", 1e-3))


def lag_unit(result: Result, longest: float) -> tuple[str, float]:
    """A unit that suits lags of up to so many samples, and a sample's length in it."""
    if not result.attributes("/series")["has_clock"]:
        return "samples", 1
    step = result.number("/series/step")
    unit, seconds = next((each for each in _UNITS if each[1] <= max(step, step * longest / 3)),
                         _UNITS[-1])
    return unit, step / seconds


def describe_lag(result: Result, lag: float) -> str:
    unit, size = lag_unit(result, lag)
    return f"{lag * size:.3g} {unit[:-1] if lag * size == 1 else unit}"


def describe_p(p_value: float, surrogates: int) -> str:
    """The least that the surrogates can give is only a bound."""
    return f"p {'≤' if p_value * (1 + surrogates) < 1 + 1e-9 else '='} {p_value:.2g}"
