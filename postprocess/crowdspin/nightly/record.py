"""A night's report page and JUnit file."""

from pathlib import Path
from xml.etree import ElementTree

import jinja2

from .checks import Check, Night


def _junit(checks: list[Check], counts: dict[str, int]) -> ElementTree.ElementTree:
    suite = ElementTree.Element(
        "testsuite", name="crowdspin-nightly", tests=str(len(checks)), errors="0",
        failures=str(counts["failed"]), skipped=str(counts["skipped"]))
    for check in checks:
        case = ElementTree.SubElement(suite, "testcase", classname=check.configuration,
                                      name=check.name, time=f"{check.seconds:.3f}")
        tag = {"failed": "failure", "skipped": "skipped"}.get(check.state, "system-out")
        lines = ("".join(filter(str.isprintable, line)) for line in check.details)
        ElementTree.SubElement(case, tag).text = "\n".join(lines)
    return ElementTree.ElementTree(suite)


def write_record(night: Night, checks: list[Check]) -> Path:
    counts = {state: sum(check.state == state for check in checks)
              for state in ("passed", "failed", "slower", "skipped")}
    _junit(checks, counts).write(night.folder / "junit.xml", "utf-8", xml_declaration=True)
    template = jinja2.Template(Path(__file__).with_name("checks.html").read_text(), autoescape=True)
    page = night.folder / "checks.html"
    page.write_text(template.render(night=night, checks=checks, counts=counts), "utf-8")
    return page
