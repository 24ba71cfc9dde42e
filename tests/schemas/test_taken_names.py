"""A schema may use any name that generated classes carry, as found on loaded classes."""

import pytest

from generated.shop import Order, OrderOrBuilder, Status
from tests.support.descriptors import write_tree
from tests.support.packages import assert_type_checks, generate, run


def _names(*classes):
    found = {name for cls in classes for base in cls.__mro__ for name in vars(base)}
    return sorted(name for name in found if name.startswith("_") or name.islower())


def _schema():
    lines = ['syntax = "proto2";', "package taken;"]
    for i, name in enumerate(_names(Status, Order.PaymentCase)):
        lines += [f"message E{i} {{ enum E {{ {name} = 0; }} optional E e = 1; }}"]
    for i, name in enumerate(_names(Order, OrderOrBuilder, Order.Builder)):
        if name.startswith("_"):  # test_naming.py covers the public ones
            lines += [f"message F{i} {{ optional int32 {name} = 1; }}"]
            lines += [f"message T{i} {{ message {name} {{}} optional {name} t = 1; }}"]
    return lines


@pytest.mark.parametrize("naming", ["python", "java"])
def test_as_an_enum_member_a_field_and_a_nested_type(naming, tmp_path):
    lines = _schema()
    protos = write_tree(tmp_path / "protos", {"taken.proto": "\n".join(lines)})
    package = generate(protos, tmp_path / "out", "--naming", naming)
    code = f"""
        from tests.support import exercise
        print(exercise.exercise("protos", "out", {naming!r}))
        """
    assert int(run(tmp_path, code)) == "".join(lines).count("message ") > 100
    assert_type_checks(package)
