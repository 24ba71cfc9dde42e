"""`__getstate__` and `__setstate__`, as Apache Beam calls them to encode and decode a key."""

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet

from generated.gallery import Parcel, Tree
from generated.shop import Order
from orbuilder.runtime import UninitializedMessageError, load_types
from orbuilder.runtime.wkt import Empty


def loaded_class():
    files = FileDescriptorSet()
    message = files.file.add(name="tag.proto").message_type.add(name="Tag")
    message.field.add(name="id", number=1, type="TYPE_STRING", label="LABEL_REQUIRED")
    return load_types(files.SerializeToString())["Tag"]


@pytest.mark.parametrize("cls", [Order, Parcel, Empty, loaded_class()])
def test_state_gives_an_equal_message(cls):
    message = cls.parse_from(b"\x0a\x01a")
    assert cls.__reduce__ is object.__reduce__
    copy = cls.__new__(cls)
    copy.__setstate__(message.__getstate__())
    assert copy == message and hash(copy) == hash(message)
    assert cls.get_default_instance().to_bytes() == b""


def test_constructors_still_need_their_required_fields():
    with pytest.raises(TypeError, match="required keyword-only argument: 'id'"):
        Parcel()
    with pytest.raises(TypeError, match="positional"):
        Parcel("p")
    with pytest.raises(UninitializedMessageError):
        loaded_class()()


def test_message_in_use_keeps_its_state():
    hash(hashed := Tree())
    for message in (Tree(name="a"), Tree.get_default_instance(), hashed):
        with pytest.raises(TypeError, match="immutable"):
            message.__setstate__(Tree(name="b").__getstate__())
