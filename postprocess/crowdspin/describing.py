"""From results to their sections, through the module of each one's command."""

import importlib
import importlib.util
from types import ModuleType

from . import style
from .result import Result
from .section import Section

_PROVENANCE = ("command", "configuration", "inputs", "checksums", "version", "commit", "libraries",
               "cpu_target", "cpu_model", "ranks", "threads")


def _module_of(command: str) -> ModuleType | None:
    name = f"{__package__}.sections.{command}"
    known = command.isalpha() and importlib.util.find_spec(name)
    return importlib.import_module(name) if known else None


def _described(result: Result) -> Section:
    section = Section(f"crowdspin {result.command}", result.name, result.synthetic)
    recorded = {name: result.text(f"/provenance/{name}") for name in result.children("/provenance")
                if name in (*_PROVENANCE, "summary", "notes")}
    section.summary = recorded.get("summary", "")
    section.notes = recorded.get("notes", "").splitlines()
    section.provenance = {name.replace("_", " "): recorded[name]
                          for name in _PROVENANCE if recorded.get(name)}
    section.provenance["seconds"] = ", ".join(
        f"{stage} {style.number(result.number(f'/provenance/seconds/{stage}'), 3)}"
        for stage in result.children("/provenance/seconds"))
    is_dry_run = result.children("/") == ["provenance"]
    if not is_dry_run and (module := _module_of(result.command)):
        module.describe(result, section)
    return section


def section_of(result: Result) -> Section:
    with result.kept_open():
        return _described(result)


def shared_sections(results: list[Result]) -> list[Section]:
    sections = []
    for command in dict.fromkeys(result.command for result in results):
        alike = [result for result in results if result.command == command]
        combine = getattr(_module_of(command), "combine", None)
        if combine and len(alike) > 1:
            sections.append(Section(f"All results of {command}", command,
                                    any(result.synthetic for result in alike)))
            combine(alike, sections[-1])
    return [section for section in sections if section.blocks]
