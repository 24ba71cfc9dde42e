"""A program written against release 0.1. It runs beside freshly generated packages."""

import io
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest
from java_named import shop as java_shop
from pickled_samples import samples
from python_named import gallery, shop

from orbuilder.runtime import (
    FieldDecodeError,
    MessageBuilder,
    UninitializedMessageError,
    WrongTypeError,
    options_of,
    to_python,
)


def check_pickles(folder: str) -> dict[str, object]:
    stored = {path.stem: pickle.loads(path.read_bytes()) for path in Path(folder).iterdir()}
    assert stored.keys() >= samples().keys()
    for name, expected in samples().items():
        found = stored[name]
        assert type(found) is type(expected), name
        if isinstance(expected, MessageBuilder):
            assert found.build() == expected.build(), name
        elif isinstance(expected, UninitializedMessageError):
            assert (str(found), found.missing_fields) == (str(expected), ("id",))
        else:
            assert found == expected, name
    return stored


def check_what_only_0_2_pickled(stored: dict[str, object]) -> None:
    assert stored["field_error"].path == ("items", 0, "quantity")
    assert isinstance(stored["field_error"], FieldDecodeError)
    assert isinstance(stored["wrong_type_error"], WrongTypeError)
    assert isinstance(stored["missing_fields_error"], UninitializedMessageError)
    assert stored["missing_fields_error"].missing_fields == ("id",)
    assert stored["python_values"] == to_python(samples()["nested_message"])
    assert stored["isolated_message"] == samples()["message"]


def check_python_naming() -> None:
    builder = shop.Order(id="A-1", tags=["gift"], voucher="v").to_builder()
    builder.add_items_builder().set_sku("tea").set_quantity(2)
    builder.get_customer_builder().get_address_builder().set_city("Oslo")
    order = builder.put_returns(1, shop.Order.Item(sku="cup")).set_points(3).build()
    assert order.to_dict() == {
        "id": "A-1",
        "customer": {"address": {"city": "Oslo"}},
        "items": [{"sku": "tea", "quantity": 2}],
        "tags": ["gift"],
        "returns": {"1": {"sku": "cup"}},
        "points": "3",
    }
    assert order.payment == ("points", 3) and order.discount_percent is None
    assert order == shop.Order.from_json(order.to_json()) == shop.Order.from_text(str(order))
    assert order == shop.Order.parse_from(io.BytesIO(bytes(order)))
    assert order == shop.Order.from_pb2(order.to_pb2())
    mask = shop.Order.mask_of(lambda m: [m.id])
    assert shop.Order.new_builder().merge_from(order, mask=mask).build() == shop.Order(id="A-1")
    with pytest.raises(ValueError, match="quantity"):
        shop.Order.Item(quantity=2**31)


def check_proto2() -> None:
    with pytest.raises(UninitializedMessageError, match=r"stamp\.office"):
        gallery.Parcel.parse_from(b"\x0a\x01p\x2a\x00")
    parcel = gallery.Parcel(id="p").to_builder().add_extension(gallery.handlers, "Ann").build()
    assert parcel.get_extension(gallery.handlers) == ["Ann"] and parcel.get_weight() == 500
    weight = gallery.Parcel.get_descriptor().fields_by_name["weight"]
    assert options_of(weight).get_extension(gallery.unit) == "g"
    tree = gallery.Tree(named={"a": gallery.Tree(leaf=gallery.Leaf(size=1))}, heights=[0.5])
    assert tree.named["a"].get_leaf().size == 1 and tree.heights == [0.5]
    assert gallery.Awkward(build_="b", in_=[1]).to_dict() == {"build": "b", "in": [1]}


class Orders(shop.OrdersServicer):
    def get_order(self, request: shop.OrderQuery, context: grpc.ServicerContext) -> shop.Order:
        return shop.Order(id=request.id, status=shop.Status.SHIPPED)


def check_a_java_client_of_a_python_server() -> None:
    server = grpc.server(ThreadPoolExecutor(1))
    Orders().add_to_server(server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    with grpc.insecure_channel(f"127.0.0.1:{port}") as channel:
        query = java_shop.OrderQuery.newBuilder().setId("A-1").build()
        order = java_shop.OrdersClient(channel).getOrder(query, timeout=60)
    server.stop(None)
    assert (order.getId(), order.getStatus()) == ("A-1", java_shop.Status.SHIPPED)


if __name__ == "__main__":
    check_pickles("pickles_0_1")
    check_what_only_0_2_pickled(check_pickles("pickles_0_2"))
    check_python_naming()
    check_proto2()
    check_a_java_client_of_a_python_server()
    print("done")
