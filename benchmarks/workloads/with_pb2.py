"""protoc's own Python output."""

from typing import Any

import numpy
from tensorflow.core.framework.attr_value_pb2 import AttrValue
from tensorflow.core.framework.graph_pb2 import GraphDef
from tensorflow.core.framework.node_def_pb2 import NodeDef
from tensorflow.core.framework.tensor_pb2 import TensorProto
from tensorflow.core.framework.tensor_shape_pb2 import TensorShapeProto
from tensorflow.core.framework.types_pb2 import DT_FLOAT

from . import Node


def parse(data: bytes) -> Any:
    return GraphDef.FromString(data)


def serialize(graph: Any) -> Any:
    return graph.SerializeToString()


def read(data: bytes) -> int:
    total = 0
    for node in GraphDef.FromString(data).node:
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
    dim = TensorShapeProto.Dim
    return GraphDef(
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
    ).SerializeToString()


def edit_in_place(nodes: list[Node]) -> Any:
    graph = GraphDef()
    for name, op, inputs, size in nodes:
        node = graph.node.add()
        node.name = name
        node.op = op
        node.input.extend(inputs)
        node.attr["T"].type = DT_FLOAT
        shape = node.attr["shape"].shape
        shape.dim.add().size = size
        shape.dim.add().size = 3
    return graph.SerializeToString()


def edit_one(data: bytes) -> Any:
    graph = GraphDef.FromString(data)
    graph.node[500].name = "edited"
    return graph.SerializeToString()


def floats(values: list[float]) -> Any:
    return numpy.asarray(TensorProto(float_val=values).float_val)
