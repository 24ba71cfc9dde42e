"""betterproto2's output."""

from typing import Any

import numpy
from tf_betterproto2.tensorflow import (
    AttrValue,
    DataType,
    GraphDef,
    NodeDef,
    TensorProto,
    TensorShapeProto,
    TensorShapeProtoDim,
)

from . import Node

DT_FLOAT = DataType(1)


def parse(data: bytes) -> Any:
    return GraphDef.parse(data)


def serialize(graph: Any) -> Any:
    return bytes(graph)


def read(data: bytes) -> int:
    total = 0
    for node in GraphDef.parse(data).node:
        total += len(node.name) + len(node.op)
        for name in node.input:
            total += len(name)
        for key, value in node.attr.items():
            if key == "T":
                total += value.type == DT_FLOAT
            else:
                for dim in value.shape.dim:
                    total += dim.size
    return total


def construct(nodes: list[Node]) -> Any:
    dim = TensorShapeProtoDim
    graph = GraphDef(
        node=[
            NodeDef(
                name=name,
                op=op,
                input=inputs,
                attr={
                    "T": AttrValue(type=DT_FLOAT),
                    "shape": AttrValue(shape=TensorShapeProto(dim=[dim(size=size), dim(size=3)])),
                },
            )
            for name, op, inputs, size in nodes
        ]
    )
    return bytes(graph)


def edit_in_place(nodes: list[Node]) -> Any:
    graph = GraphDef()
    for name, op, inputs, size in nodes:
        node, shape = NodeDef(), TensorShapeProto()
        graph.node.append(node)
        node.name = name
        node.op = op
        node.input.extend(inputs)
        node.attr["T"] = AttrValue(type=DT_FLOAT)
        node.attr["shape"] = AttrValue(shape=shape)
        shape.dim.append(TensorShapeProtoDim(size=size))
        shape.dim.append(TensorShapeProtoDim(size=3))
    return bytes(graph)


def edit_one(data: bytes) -> Any:
    graph = GraphDef.parse(data)
    graph.node[500].name = "edited"
    return bytes(graph)


def floats(values: list[float]) -> Any:
    return numpy.asarray(TensorProto(float_val=values).float_val, numpy.float32)
