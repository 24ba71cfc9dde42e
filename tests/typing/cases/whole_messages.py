"""Mistakes with the functions that work on a whole message, and with well-known types."""

from collections.abc import Mapping, Sequence
from typing import Any, assert_type

from generated.shop import Customer, Order
from orbuilder.runtime import Message, apply_update, find_all, rewrite, trim
from orbuilder.runtime.wkt import Duration, FieldMask, ListValue, Struct, Timestamp

ORDER = Order(id="A", items=[Order.Item(sku="tea")])


def to_customer(message: Message) -> Customer:
    return Customer()


def mistake_lambda_of_another_type() -> None:
    # error: Argument 3 to "rewrite" has incompatible type "Callable[[Item], Customer]"; expected
    #   "Callable[[Item], Item]" [arg-type]
    # error: Incompatible return value type (got "Customer", expected "Item") [return-value]
    rewrite(ORDER, Order.Item, lambda item: Customer(name=item.sku))


def twin_lambda_of_another_type() -> None:
    result = rewrite(ORDER, Order.Item, lambda item: item.replace(sku=item.sku.upper()))
    assert assert_type(result, Order).items[0].sku == "TEA"


def mistake_function_of_another_type() -> None:
    # error: Argument 3 to "rewrite" has incompatible type "Callable[[Message], Customer]";
    #   expected "Callable[[Item], Item]" [arg-type]
    rewrite(ORDER, Order.Item, to_customer)


def twin_function_of_another_type() -> None:
    assert rewrite(ORDER, Customer, to_customer) == ORDER


def mistake_field_of_what_is_found() -> None:
    for _, item in find_all(ORDER, Order.Item):
        # error: "Item" has no attribute "name" [attr-defined]
        print(item.name)


def twin_field_of_what_is_found() -> None:
    assert [item.sku for _, item in find_all(ORDER.to_builder(), Order.Item)] == ["tea"]


def mistake_paths_for_a_mask() -> None:
    # error: Argument 2 to "trim" has incompatible type "list[str]"; expected "FieldMaskOrBuilder"
    #   [arg-type]
    trim(ORDER, ["id"])


def twin_paths_for_a_mask() -> None:
    patch = assert_type(trim(ORDER, FieldMask.parse("id")), Order)
    assert assert_type(apply_update(ORDER, patch), Order) == ORDER


def mistake_constant_of_the_other_type() -> None:
    # error: Argument "created_at" to "Order" has incompatible type "Duration"; expected
    #   "Timestamp | datetime | None" [arg-type]
    Order(created_at=Duration.MAX_VALUE)


def twin_constant_of_the_other_type() -> None:
    assert Order(created_at=assert_type(Timestamp.EPOCH, Timestamp)).has_created_at()


def mistake_writing_to_a_struct() -> None:
    # error: Unsupported target for indexed assignment ("Struct") [index]
    Struct()["a"] = 1


def twin_writing_to_a_struct() -> None:
    mapping: Mapping[str, Any] = Struct.from_python({"a": 1})
    sequence: Sequence[Any] = ListValue.from_python([1])
    assert mapping["a"] == sequence[0]
