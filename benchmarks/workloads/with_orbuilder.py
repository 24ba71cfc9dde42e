"""orbuilder's output."""

from typing import Any

import numpy
from tf_orbuilder.tensorflow.core.framework import (
    AttrValue,
    DataType,
    GraphDef,
    NodeDef,
    TensorProto,
    TensorShapeProto,
)

from . import Node

DT_FLOAT = DataType.DT_FLOAT


def parse(data: bytes) -> Any:
    return GraphDef.parse_from(data)


def serialize(graph: Any) -> Any:
    return graph.to_bytes()


def read(data: bytes) -> int:
    total = 0
    for node in GraphDef.parse_from(data).node:
        total += len(node.name) + len(node.op)
        for name in node.input:
            total += len(name)
        for key, value in node.attr.items():
            if key == "T":
                total += value.get_type() == DT_FLOAT
            else:
                for dim in value.get_shape().dim:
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
    ).to_bytes()


def edit_in_place(nodes: list[Node]) -> Any:
    graph = GraphDef.new_builder()
    for name, op, inputs, size in nodes:
        node = graph.add_node_builder().set_name(name).set_op(op).add_all_input(inputs)
        node.put_attr_builder_if_absent("T").set_type(DT_FLOAT)
        shape = node.put_attr_builder_if_absent("shape").get_shape_builder()
        shape.add_dim_builder().set_size(size)
        shape.add_dim_builder().set_size(3)
    return graph.build().to_bytes()


def edit_one(data: bytes) -> Any:
    graph = GraphDef.parse_from(data).to_builder()
    graph.get_node_builder(500).set_name("edited")
    return graph.build().to_bytes()


def floats(values: list[float]) -> Any:
    return numpy.asarray(TensorProto(float_val=values).float_val)
