"""A keyword's value as the words that one would type after its option."""

import datetime
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from .declarations import Setting
from .errors import InputError


def _word(value: Any) -> str | None:
    """None unless it is a single value."""
    if isinstance(value, (str, bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, np.timedelta64):  # NumPy counts this among the integers.
        value = value.astype("timedelta64[us]").item()
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()!r}s"
    if isinstance(value, (datetime.date, np.datetime64)):
        return str(value)
    if isinstance(value, (bool, np.bool_)):
        return "yes" if value else "no"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    return _word(np.asarray(value)[()]) if getattr(value, "shape", None) == () and (
        np.asarray(value).dtype.kind in "biufmMU") else None


def is_on(keyword: str, value: Any) -> bool:
    """A flag's value, as the library reads it."""
    word = str(_word(value)).lower()
    if word not in ("yes", "true", "on", "1", "no", "false", "off", "0"):
        raise InputError(f"`{keyword}` must be True or False")
    return word in ("yes", "true", "on", "1")


def words_of(setting: Setting, value: Any) -> list[bytes]:
    word = _word(value)
    if word is not None:
        items = word.split(",") if setting.is_comma_separated else [word]
        words = [item.strip() for item in items] if len(items) > 1 else items
    else:
        takes_several = setting.type.endswith(("grid", "text", "texts"))
        is_list = isinstance(value, Iterable) and not isinstance(value, Mapping) and (
            getattr(value, "ndim", 1) == 1)
        parts = [_word(item) for item in value] if takes_several and is_list else [None]
        words = [part for part in parts if part is not None]
        if len(words) < len(parts):
            raise InputError(f"`{setting.keyword}` cannot be this {type(value).__name__}. "
                             f"It means: {setting.description}.")
        if setting.type != "texts":
            words = [",".join(words)]
    if setting.type == "choice":
        words = [words[0].replace("_", "-")]
    if any("\0" in each for each in words):
        raise InputError(f"`{setting.keyword}` holds a null character.")
    return [os.fsencode(each) for each in words]
