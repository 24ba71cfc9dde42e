"""Every reader of the five types that define what "Java-style" means here."""

import pytest

from generated import ml
from generated.ml import (
    AutoShardPolicy,
    AutotuneAlgorithm,
    AutotuneOptions,
    BoundedTensorSpecProto,
    DataType,
    DistributeOptions,
    GraphTransferConstNodeInfo,
    GraphTransferNodeInput,
    GraphTransferNodeInputInfo,
    TensorProto,
    TensorShapeProto,
)
from orbuilder.runtime import MessageOrBuilder

SHAPE = TensorShapeProto(dim=[TensorShapeProto.Dim(size=2)])
LOW, HIGH = TensorProto(float_val=[0.0]), TensorProto(float_val=[1.0])
INPUTS = [GraphTransferNodeInput(node_id=1), GraphTransferNodeInput(output_port=2)]


def in_own_oneof(cls, name, default, value):
    cases = getattr(cls, f"Optional{name.title().replace('_', '')}Case")
    return {
        f"has_{name}": (False, True),
        f"get_{name}": (default, value),
        f"get_optional_{name}_case": (
            cases[f"OPTIONAL_{name.upper()}_NOT_SET"],
            cases[name.upper()],
        ),
    }


def of_message(name, value):
    return {
        f"has_{name}": (False, True),
        f"get_{name}": (type(value)(), value),
        f"get_{name}_or_builder": (type(value)(), value),
    }


# A full message, and what each reader gives on an empty one and on it. IndexError marks a
# reader that takes an index; it is given 1.
REFERENCE = {
    AutotuneOptions(
        enabled=False,
        cpu_budget=4,
        ram_budget=2**40,
        autotune_algorithm=AutotuneAlgorithm.STAGE_BASED,
        initial_parallelism=0,
    ): {
        **in_own_oneof(AutotuneOptions, "enabled", False, False),
        **in_own_oneof(AutotuneOptions, "cpu_budget", 0, 4),
        **in_own_oneof(AutotuneOptions, "ram_budget", 0, 2**40),
        **in_own_oneof(AutotuneOptions, "initial_parallelism", 0, 0),
        **in_own_oneof(
            AutotuneOptions,
            "autotune_algorithm",
            AutotuneAlgorithm.DEFAULT,
            AutotuneAlgorithm.STAGE_BASED,
        ),
        "get_autotune_algorithm_value": (0, 4),
    },
    DistributeOptions(auto_shard_policy=AutoShardPolicy.OFF, num_devices=8): {
        "get_auto_shard_policy": (AutoShardPolicy.AUTO, AutoShardPolicy.OFF),
        "get_auto_shard_policy_value": (0, -1),
        **in_own_oneof(DistributeOptions, "num_devices", 0, 8),
    },
    BoundedTensorSpecProto(
        name="ä", shape=SHAPE, dtype=DataType.DT_FLOAT_REF, minimum=LOW, maximum=HIGH
    ): {
        "get_name": ("", "ä"),
        "get_name_bytes": (b"", b"\xc3\xa4"),
        "get_dtype": (DataType.DT_INVALID, DataType.DT_FLOAT_REF),
        "get_dtype_value": (0, 101),
        **of_message("shape", SHAPE),
        **of_message("minimum", LOW),
        **of_message("maximum", HIGH),
    },
    GraphTransferNodeInputInfo(node_id=3, node_input=INPUTS): {
        "get_node_id": (0, 3),
        "get_node_input": (IndexError, INPUTS[1]),
        "get_node_input_count": (0, 2),
        "get_node_input_list": ([], INPUTS),
        "get_node_input_or_builder": (IndexError, INPUTS[1]),
        "get_node_input_or_builder_list": ([], INPUTS),
    },
    GraphTransferConstNodeInfo(
        name="c", node_id=5, shape=[2, 2**40], data=b"\xff", dtype=DataType.DT_UINT8
    ): {
        "get_name": ("", "c"),
        "get_name_bytes": (b"", b"c"),
        "get_node_id": (0, 5),
        "get_shape": (IndexError, 2**40),
        "get_shape_count": (0, 2),
        "get_shape_list": ([], [2, 2**40]),
        "get_data": (b"", b"\xff"),
        "get_dtype": (DataType.DT_INVALID, DataType.DT_UINT8),
        "get_dtype_value": (0, 4),
    },
}

pytestmark = pytest.mark.parametrize("full", REFERENCE, ids=lambda full: type(full).__name__)


def test_the_view_has_exactly_these_readers(full):
    view_class = getattr(ml, f"{type(full).__name__}OrBuilder")
    own = set(dir(view_class)) - set(dir(MessageOrBuilder))
    methods = {name for name in own if name[0] != "_" and callable(getattr(view_class, name))}
    assert methods == set(REFERENCE[full])


def test_readers_when_nothing_is_set(full, view):
    empty = view(type(full)())
    for name, (expected, _) in REFERENCE[full].items():
        if expected is IndexError:
            with pytest.raises(IndexError):
                getattr(empty, name)(0)
        else:
            assert getattr(empty, name)() == expected, name


def test_readers_when_everything_is_set(full, view):
    parsed = view(type(full).parse_from(full.to_bytes()))
    for name, (when_empty, expected) in REFERENCE[full].items():
        found = getattr(parsed, name)(*([1] if when_empty is IndexError else []))
        assert found == expected, name
        is_view = isinstance(expected, list) or name.endswith("_or_builder")
        assert is_view or type(found) is type(expected), name
