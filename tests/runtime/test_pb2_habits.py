"""What someone who is used to `_pb2` writes keeps its meaning or fails loudly."""

import inspect
from unittest import mock

import pytest
from google.protobuf import json_format
from google.protobuf.internal import well_known_types
from google.protobuf.message import Message as Pb2Message

from generated.gallery import Awkward
from generated.shop import Order, Status
from orbuilder.runtime import pb2_class, wkt

PB2_MEMBERS = [name for name in vars(Pb2Message) if name[0].isupper()]


@pytest.mark.parametrize("name", [*PB2_MEMBERS, "Extensions"])
@pytest.mark.parametrize("owner", [Order, Order(), Order.new_builder(), wkt.Timestamp()])
def test_each_member_of_pb2_names_our_equivalent(owner, name):
    with pytest.raises(AttributeError, match=rf"'{name}', as it is not a _pb2 message\. Use \S"):
        getattr(owner, name)


def test_tools_that_list_members_do_not_trip_over_them():
    assert "HasField" not in dir(Order()) and "id" in dict(inspect.getmembers(Order()))
    assert mock.create_autospec(Order).to_json and inspect.getmembers(Order)


def test_a_field_of_such_a_name_is_a_field():
    message = Awkward(HasField=True, DESCRIPTOR="d")
    assert (message.HasField, message.DESCRIPTOR) == (True, "d") and "HasField" in dir(message)


@pytest.mark.parametrize(
    "habit",
    [
        lambda order: setattr(order, "id", "a"),
        lambda order: setattr(order.to_builder(), "id", "a"),
        lambda order: order.customer.name,
        lambda order: order.tags.append("a"),
        lambda order: order.items.add(),
        lambda order: order.labels.update(a="b"),
        lambda order: order.labels["missing"],
        lambda order: order.replace(status=1),
        lambda order: order.replace(status="OPEN"),
        lambda order: order.replace(customer={"name": "n"}),
        lambda order: order.status < Status.OPEN,
        lambda order: int(order.status),
        lambda order: Status.Name(1),
        lambda order: json_format.MessageToJson(order),
    ],
)
def test_what_fails_loudly(habit):
    with pytest.raises((AttributeError, TypeError, KeyError)):
        habit(Order())


def test_what_keeps_its_meaning():
    ours = Order(tags=["a"], labels={"k": "v"})
    for order in (ours, ours.to_pb2()):
        assert (bool(order.status), bool(order.items), bool(order.tags)) == (False, False, True)
        assert order.tags == ["a"] and order.tags[-1:] == ["a"] and dict(order.labels) == {"k": "v"}
        assert str(order).startswith('tags: "a"')


def test_pb2_class_is_the_class_of_to_pb2():
    assert pb2_class(Order) is type(Order().to_pb2())
    assert pb2_class(Order).FromString(Order(id="a").to_bytes()).id == "a"
    with pytest.raises(TypeError, match="a message class"):
        pb2_class(Order())


@pytest.mark.parametrize("cls", [wkt.Timestamp, wkt.Duration, wkt.Any])
def test_the_helpers_of_well_known_types_name_ours(cls):
    helpers = [name for name in dir(getattr(well_known_types, cls.__name__)) if name[0].isupper()]
    assert len(helpers) >= 4 and not set(helpers) & set(dir(cls()))
    for name in helpers:
        with pytest.raises(AttributeError, match=r"not a _pb2 message\. Use \S"):
            getattr(cls(), name)
