"""A network of flows as GraphML."""

import re
from xml.etree import ElementTree

from ...sources import Array

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_graphml(names: list[str], source: Array, target: Array, values: dict[str, Array]) -> bytes:
    """Arcs point the way of the influence, and the graph says so: a network of crowdspin's
    otherwise has them point from who senses to who is sensed."""
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    keys = [("arcs", "graph", "string"), ("name", "node", "string"),
            *((key, "edge", "double" if column.dtype.kind == "f" else "long")
              for key, column in values.items())]
    for key, owner, kind in keys:
        ElementTree.SubElement(root, "key", {"id": key, "for": owner, "attr.name": key,
                                             "attr.type": kind})

    def add(parent: ElementTree.Element, key: str, value: object) -> None:
        ElementTree.SubElement(parent, "data", key=key).text = _NOT_IN_XML.sub("?", str(value))

    graph = ElementTree.SubElement(root, "graph", edgedefault="directed")
    add(graph, "arcs", "influence")
    ids = [_NOT_IN_XML.sub("?", name) for name in names]
    if len(set(ids)) < len(ids):
        ids = [f"n{index}" for index in range(len(names))]
    for node, name in zip(ids, names):
        add(ElementTree.SubElement(graph, "node", id=node), "name", name)
    for flow, (first, second) in enumerate(zip(source, target)):
        edge = ElementTree.SubElement(graph, "edge", source=ids[first], target=ids[second])
        for key, column in values.items():
            add(edge, key, column[flow])
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, "utf-8", xml_declaration=True))
