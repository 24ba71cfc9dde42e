"""TensorFlow's and Google's own schemas, and every kind of field, beside their `_pb2` modules."""

import subprocess
import sys

import pytest

from tests.support.packages import assert_type_checks, generate, run
from tests.support.shared import shared_path


def write_pb2(root, out):
    names = [path.relative_to(root).as_posix() for path in root.rglob("*.proto")]
    command = [sys.executable, "-m", "grpc_tools.protoc", f"-I{root}", f"--python_out={out}"]
    subprocess.run([*command, *names], check=True, capture_output=True)
    return [name.removesuffix(".proto").replace("/", ".") + "_pb2" for name in sorted(names)]


@pytest.fixture(scope="module")
def tensorflow(tmp_path_factory):
    root, folder = shared_path("protos", "tensorflow"), tmp_path_factory.mktemp("tensorflow")
    generate(root, folder / "out")
    return root, folder, write_pb2(root, folder)


@pytest.mark.slow
def test_tensorflow_passes_mypy(tensorflow):
    _, folder, _ = tensorflow
    assert len(list((folder / "out").rglob("*_proto.py"))) == 83
    assert_type_checks(folder / "out")


@pytest.mark.parametrize("first", ["_pb2", "orbuilder"])
def test_tensorflow_agrees_with_pb2_whichever_loads_first(tensorflow, first):
    root, folder, pb2_modules = tensorflow
    imports = [f"import {', '.join(pb2_modules)}", "packages.import_all('out')"]
    messages = run(
        folder,
        f"""
        import pickle
        from tests.support import exercise, packages
        {"; ".join(imports if first == "_pb2" else imports[::-1])}
        from out.tensorflow.core.framework import TensorShapeProto
        pb2 = tensorflow.core.framework.tensor_shape_pb2.TensorShapeProto
        dim = TensorShapeProto.Dim(size=3).to_pb2()
        assert type(dim) is pb2.Dim
        assert pickle.loads(pickle.dumps(dim)) == dim
        print(exercise.exercise({str(root)!r}, "out"))
        """,
    )
    assert messages == "283"


def test_the_examples_are_wire_compatible_with_tensorflow(tensorflow):
    _, folder, pb2_modules = tensorflow
    compared = run(
        folder,
        f"""
        import random
        import {", ".join(pb2_modules)}
        from google.protobuf import descriptor_pool, json_format, message_factory
        from generated import ml
        from tests.support.random_messages import fill

        names = ["data.AutotuneOptions", "data.DistributeOptions", "BoundedTensorSpecProto",
                 "GraphTransferNodeInputInfo", "GraphTransferConstNodeInfo"]
        compared = 0
        for name in names:
            theirs = descriptor_pool.Default().FindMessageTypeByName("tensorflow." + name)
            ours = getattr(ml, theirs.name)
            for seed in range(30):
                raw = fill(message_factory.GetMessageClass(theirs)(), random.Random(seed), 3)
                message = ours.parse_from(raw.SerializeToString())
                assert message.to_dict() == json_format.MessageToDict(raw)
                assert type(raw).FromString(message.to_bytes()) == raw
                compared += 1
        print(compared)
        """,
    )
    assert compared == "150"


@pytest.mark.parametrize("naming", ["python", "java"])
def test_every_kind_of_field_agrees_with_pb2(naming, tmp_path):
    root = shared_path("protos", "kinds")
    package = generate(root, tmp_path / "out", "--naming", naming)
    messages = run(
        tmp_path,
        f"""
        from tests.support import exercise, packages
        packages.import_all("out")
        import {", ".join(write_pb2(root, tmp_path))}
        print(exercise.exercise({str(root)!r}, "out", {naming!r}))
        """,
    )
    assert messages == "13"
    assert_type_checks(package)


@pytest.mark.slow
def test_googleapis_with_services(tmp_path):
    root = shared_path("protos", "googleapis")
    package = generate(root, tmp_path / "out", "--grpc")
    messages = run(
        tmp_path,
        f"""
        from tests.support import exercise, packages
        packages.import_all("out")
        print(exercise.exercise({str(root)!r}, "out"))
        """,
    )
    assert messages == "3659"
    assert_type_checks(package)
