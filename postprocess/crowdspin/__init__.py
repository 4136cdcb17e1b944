"""Statistical physics of crowds: bursts of cooperation, rhythms, and flows of information.

Each command of the program is a function here, and each of its options a keyword:

    result = crowdspin.rhythms(frame, surrogates=999)
    result["bands/p_value"]
    result.save("rhythms.h5")

`open` reads a result's file. `wavelet`, `locking`, `surrogate`, `fit`, `sample`,
`log_likelihood` and `transfer_entropy` are single steps of the commands.
"""

import importlib
import importlib.util
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .blocks import *  # noqa: F401, F403
    from .commands import *  # noqa: F401, F403
    from .errors import *  # noqa: F401, F403
    from .result import *  # noqa: F401, F403

_HOMES = ("errors", "result", "commands", "blocks")


def __dir__() -> list[str]:
    return [name for home in _HOMES for name in __getattr__(home).__all__]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that the package's programs start quickly."""
    if name == "__all__":
        return __dir__()
    if name == "__version__":
        return __getattr__("_native").version
    if name.isidentifier() and not name.startswith("__"):
        if importlib.util.find_spec(f"{__name__}.{name}"):
            return importlib.import_module(f"{__name__}.{name}")
        for module in map(__getattr__, _HOMES):
            if name in module.__all__:
                return globals().setdefault(name, getattr(module, name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
