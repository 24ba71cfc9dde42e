"""protobuf-py's output."""

from typing import Any

import numpy
from protobuf import Oneof
from tf_protobuf_py.tensorflow.core.framework.attr_value_pb import AttrValue
from tf_protobuf_py.tensorflow.core.framework.graph_pb import GraphDef
from tf_protobuf_py.tensorflow.core.framework.node_def_pb import NodeDef
from tf_protobuf_py.tensorflow.core.framework.tensor_pb import TensorProto
from tf_protobuf_py.tensorflow.core.framework.tensor_shape_pb import TensorShapeProto
from tf_protobuf_py.tensorflow.core.framework.types_pb import DataType

from . import Node

DT_FLOAT = DataType(1)


def parse(data: bytes) -> Any:
    return GraphDef.from_binary(data)


def serialize(graph: Any) -> Any:
    return graph.to_binary()


def read(data: bytes) -> int:
    total = 0
    for node in GraphDef.from_binary(data).node:
        total += len(node.name) + len(node.op)
        for name in node.input:
            total += len(name)
        for key, value in node.attr.items():
            if key == "T":
                total += value.value.value == DT_FLOAT
            else:
                for dim in value.value.value.dim:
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
                    "T": AttrValue(value=Oneof("type", DT_FLOAT)),
                    "shape": AttrValue(
                        value=Oneof("shape", TensorShapeProto(dim=[dim(size=size), dim(size=3)]))
                    ),
                },
            )
            for name, op, inputs, size in nodes
        ]
    ).to_binary()


def edit_in_place(nodes: list[Node]) -> Any:
    graph = GraphDef()
    for name, op, inputs, size in nodes:
        node, shape = NodeDef(), TensorShapeProto()
        graph.node.append(node)
        node.name = name
        node.op = op
        node.input.extend(inputs)
        node.attr["T"] = AttrValue(value=Oneof("type", DT_FLOAT))
        node.attr["shape"] = AttrValue(value=Oneof("shape", shape))
        shape.dim.append(TensorShapeProto.Dim(size=size))
        shape.dim.append(TensorShapeProto.Dim(size=3))
    return graph.to_binary()


def edit_one(data: bytes) -> Any:
    graph = GraphDef.from_binary(data)
    graph.node[500].name = "edited"
    return graph.to_binary()


def floats(values: list[float]) -> Any:
    return numpy.asarray(TensorProto(float_val=values).float_val, numpy.float32)
