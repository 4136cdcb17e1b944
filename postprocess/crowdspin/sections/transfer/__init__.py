"""`transfer`: which series drives which."""

from ...result import Result
from ...section import Section
from . import direct, pairs, undelayed


def describe(result: Result, section: Section) -> None:
    has_direct = "/direct/p_value" in result
    section.title = "Which series drives which" if has_direct else "Transfer entropy"
    each_pair = pairs.Pairs(result)
    if has_direct:
        network = direct.Network(result)
        direct.verdict(result, network, section)
    else:
        pairs.verdict(result, each_pair, section)
    undelayed.verdict(result, section)
    if has_direct:
        direct.show(result, network, section)
    undelayed.show(result, section)
    if has_direct:
        section.heading("Each pair by itself")
        section.paragraph(pairs.beside_direct(each_pair))
    pairs.show(result, each_pair, section)
