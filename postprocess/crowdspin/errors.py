"""What the package raises, and the one error path of its programs."""

import sys
from collections.abc import Callable

__all__ = ["InputError", "Note", "Stopped"]

_BAD_INPUT = 2
_STOPPED = 75


class InputError(ValueError):
    """Bad usage or input. The message names the keyword or the file, and the remedy."""


class UnknownKeyword(InputError, TypeError):
    """It is a TypeError too, as for any Python function."""


class Stopped(RuntimeError):
    """A run with an `output` ended early, as at its `time_limit`. The same call resumes it."""


class Note(UserWarning):
    """A run's remark, which the program would print beside its progress."""


def failure(status: int, message: bytes) -> Exception:
    """For what would end the program with this status."""
    kind = {_BAD_INPUT: InputError, _STOPPED: Stopped}.get(status, RuntimeError)
    return kind(message.decode(errors="replace"))


def exit_status(program: str, work: Callable[[], int]) -> int:
    """Run a command: status 2 for bad input, 1 for a failure of the system such as a full disk."""
    try:
        return work()
    except (InputError, OSError) as error:
        print(f"{program}: {error}", file=sys.stderr)
        return _BAD_INPUT if isinstance(error, InputError) else 1
