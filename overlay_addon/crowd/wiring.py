"""Writing a node tree as arithmetic."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partialmethod
from typing import Any

import bpy

_COLUMN, _ROW = 220, 200


@dataclass(frozen=True)
class Wire:
    """A node's output."""

    socket: Any

    def math(self, operation: str, *others: Wire | float) -> Wire:
        return node(self.socket.id_data, "ShaderNodeMath", dict(enumerate((self, *others))), operation=operation)[0]

    __add__ = partialmethod(math, "ADD")
    __sub__ = partialmethod(math, "SUBTRACT")
    __mul__ = partialmethod(math, "MULTIPLY")
    __truediv__ = partialmethod(math, "DIVIDE")
    __lt__ = partialmethod(math, "LESS_THAN")
    __gt__ = partialmethod(math, "GREATER_THAN")

    def within(self, low: Wire | float, high: Wire | float) -> Wire:
        return self.math("MAXIMUM", low).math("MINIMUM", high)

    def towards(self, other: Wire, share: Wire) -> Wire:
        """Exactly the one at share 0, and the other at 1."""
        return self * (share * -1 + 1) + other * share


@dataclass(frozen=True)
class Outputs:
    node: Any

    def __getitem__(self, key: str | int) -> Wire:
        return Wire(self.node.outputs[key])


def node(tree: Any, kind: str, inputs: dict[Any, Any] | None = None, **properties: Any) -> Outputs:
    made = tree.nodes.new(kind)
    for name, value in properties.items():
        setattr(made, name, value)
    connect(made, inputs or {})
    return Outputs(made)


def connect(target: Any, inputs: dict[Any, Any]) -> None:
    for key, value in inputs.items():
        if isinstance(value, Wire):
            target.id_data.links.new(value.socket, target.inputs[key])
        else:
            target.inputs[key].default_value = value


def new_tree(name: str) -> tuple[Any, Wire]:
    """With the geometry that comes in."""
    tree: Any = bpy.data.node_groups.new(name, "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    return tree, node(tree, "NodeGroupInput")[0]


def finish(tree: Any, geometry: Wire) -> None:
    """Give the tree its output, and lay each node out to the right of those that feed it."""
    node(tree, "NodeGroupOutput", {0: geometry})
    columns = dict.fromkeys(tree.nodes, 0)
    for link in [(link.from_node, link.to_node) for link in tree.links] * 2:  # they were made nearly in order
        columns[link[1]] = max(columns[link[1]], columns[link[0]] + 1)
    filled = [0] * (max(columns.values()) + 1)
    for each, column in columns.items():
        each.location, each.select = (_COLUMN * column, -_ROW * filled[column]), False
        filled[column] += 1
