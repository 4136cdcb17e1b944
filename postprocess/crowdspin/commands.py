"""A function for each command of the program. The build writes their type stubs."""

from collections.abc import Callable
from typing import Any

from . import _native, calling, signatures
from .declarations import declared
from .errors import UnknownKeyword
from .result import Result

__all__ = _native.command_names()


def _function(name: str) -> Callable[..., Result]:
    command = declared(name)

    def function(*data: Any, comm: Any = None, **keywords: Any) -> Result:
        if len(data) > (command.data is not None and command.data.keyword not in keywords):
            raise UnknownKeyword(f"{name}() takes its data once, and all else by keyword.")
        if data and command.data:
            keywords = {command.data.keyword: data[0], **keywords}
        return calling.run(command, keywords, comm)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = signatures.docstring(command)
    setattr(function, "__signature__", signatures.signature(command))
    return function


globals().update({name: _function(name) for name in __all__})
