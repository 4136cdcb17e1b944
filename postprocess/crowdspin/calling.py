"""One call of a command: its keywords, its ranks, and the wait for its result."""

import os
import sys
import threading
import time
import warnings
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING, Any

from . import _native
from .declarations import Command
from .errors import InputError, Note, Stopped, UnknownKeyword
from .files import refuse_hdf5_name
from .frames import is_a
from .keywords import words_of
from .lending import Lender
from .result import Result
from .sources import MemorySource

if TYPE_CHECKING:
    from .timing import Timing

_POLL_SECONDS = 0.1
_SILENT_SECONDS = 1.0  # A call that ends sooner shows no progress.
_LOG_SECONDS = 30.0
_STOP_SECONDS = 0.5
_OWN_TO_A_RANK = ("quiet", "threads")


class _ProgressLine:
    """On a terminal or in a notebook it is rewritten and then erased. A log gets a few lines."""

    def __init__(self) -> None:
        self._rewrites = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._next = time.monotonic() + _SILENT_SECONDS
        self._shown = ""

    def show(self, text: str) -> None:
        if time.monotonic() < self._next or text == self._shown:
            return
        if self._rewrites:
            print(f"\r{text:{len(self._shown)}}", end="", file=sys.stderr, flush=True)
        else:
            print(text, file=sys.stderr, flush=True)
            self._next = time.monotonic() + _LOG_SECONDS
        self._shown = text

    def erase(self) -> None:
        if self._rewrites and self._shown:
            print(f"\r{'':{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
            self._shown = ""


def _refuse_unknown(command: Command, keywords: dict[str, Any]) -> None:
    for name in keywords.keys() - command.settings.keys():
        import difflib
        near = difflib.get_close_matches(name, command.settings, 1)
        raise UnknownKeyword(f"{command.name}() has no keyword `{name}`. " + (
            f"Did you mean `{near[0]}`?" if near else f"See help(crowdspin.{command.name})."))


def _assign(call: _native.Call, command: Command,
            given: dict[str, Any]) -> tuple[dict[str, list[bytes]], "Timing | None"]:
    _refuse_unknown(command, given)
    keywords = {name: value for name, value in given.items() if value is not None}
    lender = Lender(call, command, keywords)
    lender.lend_all()
    words = {name: words_of(command.settings[name], value) for name, value in keywords.items()}
    if words.get("defector_nodes") == []:
        del words["defector_nodes"]
    for name in words:
        call.assign(command.settings[name].name, words[name])
    return words, lender.timing


def _check_communicator(comm: Any) -> None:
    if not is_a(comm, "mpi4py.MPI", "Intracomm") or not comm:
        raise InputError("`comm` must be an mpi4py communicator, such as MPI.COMM_WORLD.")
    mpi = sys.modules["mpi4py.MPI"]
    if not mpi.Is_initialized() or mpi.Is_finalized() or (
            mpi.Query_thread() < mpi.THREAD_SERIALIZED):
        raise InputError("`comm` needs MPI to be running, with mpi4py's default thread level.")


def _agree(comm: Any, own: Any) -> None:
    """Ranks that went on with different calls would wait for each other forever."""
    every = comm.allgather(own)
    for each in every:
        if isinstance(each, Exception):
            raise each
    if any(each != own for each in every):
        raise InputError("`comm`: every rank must pass the same data and keywords.")


def _execute(call: _native.Call, command: Command, comm: Any, caller: bytes, quiet: bool) -> Any:
    """The work gets a thread of its own, so that this one can hear Ctrl-C whatever it does."""
    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            outcome.set_result(call.execute(None if comm is None else comm.py2f(), caller))
        except Exception as error:
            outcome.set_exception(error)

    line, done = _ProgressLine(), False
    try:
        threading.Thread(target=work, name=f"crowdspin.{command.name}", daemon=False).start()
        while not done:
            done = bool(wait([outcome], _POLL_SECONDS).done)
            bar, notes = ("", []) if quiet else call.news()
            for note in notes:
                line.erase()
                warnings.warn(command.respell(note.decode(errors="replace")), Note, stacklevel=5)
            if bar and not done:
                line.show(bar)
    except BaseException:
        call.stop()
        wait([outcome], _STOP_SECONDS)
        raise
    finally:
        line.erase()
    return outcome.result()


def _run(command: Command, keywords: dict[str, Any], comm: Any) -> Result:
    call = _native.Call(command.name)
    if comm is not None:
        _check_communicator(comm)
    try:
        words, timing = _assign(call, command, keywords)
        output, quiet = call.complete()
        if command.writes_table:
            refuse_hdf5_name(os.fsdecode(output), "`output`", command.name)
    except InputError as error:
        if comm is not None:
            _agree(comm, error)
        raise
    if comm is not None:
        shared = {name: value for name, value in words.items() if name not in _OWN_TO_A_RANK}
        _agree(comm, (command.name, shared, call.lent_checksums()))
    shown = (f"{name}={os.fsdecode(b','.join(value))!r}" for name, value in words.items())
    caller = os.fsencode(f"crowdspin.{command.name}({', '.join(shown)})")
    contents = _execute(call, command, comm, caller, quiet or comm is not None and comm.rank > 0)
    is_stored = output and not command.writes_table
    result = Result(os.fsdecode(output) if is_stored else MemorySource(*contents))
    if timing and "/series/values" in result:
        from .labelled import times_of
        result.own_times = timing.own_index(times_of(result), result.number("/series/step"))
    return result


def run(command: Command, keywords: dict[str, Any], comm: Any = None) -> Result:
    try:
        return _run(command, keywords, comm)
    except (InputError, Stopped) as error:
        raise type(error)(command.respell(str(error))) from error.__cause__
