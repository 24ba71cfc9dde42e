"""`merge_text`, beside `text_format.Merge` on a `_pb2` message."""

import random

import pytest
from google.protobuf import text_format

from generated.gallery import Parcel, Tree
from generated.shop import Address, Card, Customer, Order, Status
from orbuilder.runtime import FieldDecodeError, merge_text
from tests.support.random_messages import fill

ORDER = Order(
    id="A",
    status=Status.OPEN,
    total_cents=5,
    tags=["a"],
    labels={"k": "1", "kept": "2"},
    card=Card(last_four="42"),
    customer=Customer(name="Kari", address=Address(city="Oslo")),
)


@pytest.mark.parametrize(
    "text",
    [
        "",
        'id: "" total_cents: 0 status: STATUS_UNSPECIFIED',
        'customer { address { city: "" } }',
        'tags: "b" labels { key: "k" }',
        'voucher: ""',
        'id: "B" id: "C" customer { name: "" } customer { address {} }',
        'voucher: "a" card {}',
    ],
)
def test_it_gives_what_protobuf_gives(text):
    builder = ORDER.to_builder()
    assert merge_text(builder, text) is builder
    assert builder.build() == Order.from_pb2(text_format.Merge(text, ORDER.to_pb2()))


@pytest.mark.parametrize("cls", [Order, Tree])
def test_random_messages_merge_as_in_protobuf(cls):
    rng = random.Random(3)
    for _ in range(20):
        old, new = (cls.from_pb2(fill(cls().to_pb2(), rng)) for _ in range(2))
        expected = old.to_builder().merge_from(new).build()
        assert merge_text(old.to_builder(), new.to_text()).build() == expected


def test_required_fields_may_be_missing():
    assert not merge_text(Parcel.new_builder(), "[examples.gallery.transit] {}").is_initialized()


def test_a_failure_changes_nothing():
    builder = ORDER.to_builder()
    with pytest.raises(FieldDecodeError, match="colour"):
        merge_text(builder, 'id: "" tags: "b" customer { name: colour }')
    assert builder.build() == ORDER
    assert merge_text(builder, 'colour: 1 id: ""', ignore_unknown_fields=True).get_id() == ""


def test_sub_builders_stay_attached():
    builder = ORDER.to_builder()
    customer = builder.get_customer_builder()
    merge_text(builder, 'customer { name: "" }')
    assert customer.get_name() == ""
    merge_text(customer, 'address { city: "Bergen" }')
    assert builder.build().customer == Customer(address=Address(city="Bergen"))


@pytest.mark.parametrize(("target", "text"), [(ORDER, ""), (None, ""), (Order.new_builder(), b"")])
def test_it_takes_only_a_builder_and_text(target, text):
    with pytest.raises(TypeError):
        merge_text(target, text)
