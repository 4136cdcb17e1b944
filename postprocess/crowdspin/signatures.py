"""A command's signature and docstring, for its function and for the type stubs."""

import inspect
import textwrap

from .declarations import Command

_INPUT_FORMS = {
    "series": "Instead of files, give a DataFrame with its times as the index, a DataArray, an "
              "array with a row for each time, or a Result",
    "network": "Instead of a file, give a NetworkX graph, a dense or sparse adjacency matrix, or "
               "a DataFrame of edges",
    "table": "A DataFrame may stand for a file"}
_OUTPUT = ("Also write the result to this file, as the program does, with checkpoints. Without "
           "it nothing is written")
_COMM = "Its ranks share the work. Each makes the same call, and each gets the result"


class _Written(str):
    """An annotation that shows as it is written."""

    def __repr__(self) -> str:
        return str(self)


def signature(command: Command) -> inspect.Signature:
    parameter = inspect.Parameter
    parameters = [
        parameter(each.keyword,
                  parameter.POSITIONAL_OR_KEYWORD if each is command.data
                  else parameter.KEYWORD_ONLY,
                  default=each.default,
                  annotation=_Written(each.annotation + " | None" * (each.default is None)))
        for each in command.settings.values()]
    parameters.append(parameter("comm", parameter.KEYWORD_ONLY, default=None,
                                annotation=_Written("Any")))
    return inspect.Signature(sorted(parameters, key=lambda each: each.kind),
                             return_annotation=_Written("Result"))


def _meaning(command: Command, keyword: str) -> str:
    if keyword not in command.settings:
        return _COMM
    setting = command.settings[keyword]
    text = _OUTPUT if keyword == "output" else command.respell(setting.description)
    if not setting.is_file:
        return text
    form = ("network" if keyword == "network" else "series"
            if keyword == "input" and "time_column" in command.settings else "table")
    return f"{text}. {_INPUT_FORMS[form]}"


def docstring(command: Command) -> str:
    entries = [f"{name} : {parameter.annotation}\n" + textwrap.fill(
        _meaning(command, name) + ".", 88, initial_indent="    ", subsequent_indent="    ")
        for name, parameter in signature(command).parameters.items()]
    return (f"{command.summary}{'.' * command.summary[-1].isalnum()}\n\n"
            "Parameters\n----------\n" + "\n".join(entries)
            + "\n\nReturns\n-------\nResult\n")
