"""The table of groups, which `timeline` makes and `groups` reads."""

from ..result import Result
from ..sources import Array

_COLUMNS = ("clip", "group", "size", "max_fighters", "lag", "burst", "turmoil", "synchrony",
            "defectors")


def group_columns(result: Result, path: str) -> dict[str, Array]:
    """The headers are those of the input of `groups`, so that it reads the report's CSV."""
    columns = {name: result.array(f"{path}/{name}") for name in _COLUMNS}
    columns["burst"] = columns["burst"].astype(bool)
    return columns
