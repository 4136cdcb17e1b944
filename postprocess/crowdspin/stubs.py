"""`python -m crowdspin.stubs FILE` writes the type stubs of crowdspin.commands."""

import sys
import textwrap
from pathlib import Path

from . import _native, signatures
from .declarations import declared

_HEAD = """\
import datetime
import os
from collections.abc import Iterable
from typing import Any, Literal

from .result import Result

Path = str | os.PathLike[str]
Input = Any
Duration = str | float | datetime.timedelta
Grid = Duration | Iterable[Duration]
Text = Grid | datetime.date
Texts = str | int | Iterable[str | int]
"""


def _stub(name: str) -> str:
    command = declared(name)
    return (f"def {name}{signatures.signature(command)}:\n"
            + textwrap.indent(f'"""{signatures.docstring(command)}"""\n', "    "))


if __name__ == "__main__":
    names = _native.command_names()
    Path(sys.argv[1]).write_text("\n".join([_HEAD, f"__all__ = {names}\n", *map(_stub, names)]))
