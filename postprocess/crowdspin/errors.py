"""The one error path of the Python commands."""

import sys
from collections.abc import Callable


class InputError(Exception):
    """Bad usage or input. The message names the file and the remedy."""


def exit_status(program: str, work: Callable[[], int]) -> int:
    """Run a command: status 2 for bad input, 1 for a failure of the system such as a full disk."""
    try:
        return work()
    except (InputError, OSError) as error:
        print(f"{program}: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
