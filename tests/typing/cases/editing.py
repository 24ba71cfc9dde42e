"""Mistakes with `replace`, `edit_x`, `set_all_x` and times."""

from datetime import UTC, datetime, timedelta
from typing import assert_type

from generated.shop import Address, Card, Customer, Order, Status
from orbuilder.runtime.wkt import Duration, Timestamp

ORDER = Order(id="A", discount_percent=5, tags=["b", "a"])
NOON = datetime(2026, 1, 2, 12, tzinfo=UTC)


def mistake_misspelt_keyword() -> None:
    # error: Unexpected keyword argument "discount" for "replace" of "Order" [call-arg]
    ORDER.replace(discount=1)


def twin_misspelt_keyword() -> None:
    assert assert_type(ORDER.replace(discount_percent=1), Order).discount_percent == 1


def mistake_wrong_type() -> None:
    # error: Argument "created_at" to "replace" of "Order" has incompatible type "str"; expected
    #   "Timestamp | datetime | None" [arg-type]
    ORDER.replace(created_at="noon")


def twin_wrong_type() -> None:
    assert ORDER.replace(created_at=NOON).created_at == Timestamp.from_datetime(NOON)


def mistake_none_without_presence() -> None:
    # error: Argument "id" to "replace" of "Order" has incompatible type "None"; expected "str"
    #   [arg-type]
    ORDER.replace(id=None)


def twin_none_without_presence() -> None:
    assert ORDER.replace(discount_percent=None).discount_percent is None


def mistake_string_for_a_list() -> None:
    # error: Argument "tags" to "replace" of "Order" has incompatible type "str"; expected
    #   "Items[str] | Iterator[str]" [arg-type]
    ORDER.replace(tags="gift")


def twin_string_for_a_list() -> None:
    assert ORDER.replace(tags=["gift"]).tags == ["gift"]


def mistake_string_for_all_items() -> None:
    # error: Argument 1 to "set_all_tags" of "Builder" has incompatible type "str"; expected
    #   "Items[str] | Iterator[str]" [arg-type]
    ORDER.to_builder().set_all_tags("gift")


def twin_string_for_all_items() -> None:
    assert ORDER.to_builder().set_all_tags(sorted(ORDER.tags)).tags == ["a", "b"]


def move(address: Address.Builder) -> None:
    address.set_city("Oslo")


def mistake_wrong_builder() -> None:
    # error: Argument 1 to "edit_customer" of "Builder" has incompatible type
    #   "Callable[[generated.shop.order_proto.Address.Builder], None]"; expected
    #   "Callable[[generated.shop.order_proto.Customer.Builder], object]" [arg-type]
    ORDER.to_builder().edit_customer(move)


def twin_wrong_builder() -> None:
    order = ORDER.to_builder().edit_customer(lambda c: c.edit_address(move)).build()
    assert assert_type(order, Order).customer == Customer(address=Address(city="Oslo"))


def mistake_method_of_another_builder() -> None:
    # error: "Builder" has no attribute "set_city" [attr-defined]
    ORDER.to_builder().edit_customer(lambda c: c.set_city("Oslo"))


def twin_method_of_another_builder() -> None:
    assert ORDER.to_builder().edit_customer(lambda c: c.set_name("N")).get_customer().name == "N"


def mistake_sum_of_timestamps() -> None:
    # error: Unsupported operand types for + ("Timestamp" and "Timestamp") [operator]
    assert Timestamp.now() + Timestamp.now()


def twin_sum_of_timestamps() -> None:
    start, second = Timestamp.now(), Duration(seconds=1)
    end = assert_type(second + start, Timestamp) + timedelta(seconds=1)
    assert assert_type(end - start, Duration) == assert_type(second + second, Duration)


def mistake_value_of_another_field_of_the_oneof() -> None:
    # error: Argument "payment" to "Order" has incompatible type "tuple[str, int]";
    #   expected "tuple[Literal['card'], Card] | tuple[Literal['voucher'], str] |
    #   tuple[Literal['points'], int] | None" [arg-type]
    Order(payment=("card", 3))


def twin_value_of_another_field_of_the_oneof() -> None:
    paid = Order(payment=("card", Card(last_four="4242")))
    assert ORDER.replace(payment=paid.payment).card == paid.card


def mistake_short_name_of_another_enum() -> None:
    # error: Argument "speed" to "Order" has incompatible type "Literal[Status.STATUS_UNSPECIFIED]";
    #   expected "Speed" [arg-type]
    Order(speed=Status.UNSPECIFIED)


def twin_short_name_of_another_enum() -> None:
    assert Order(status=Status.UNSPECIFIED) == Order()


def mistake_habit_from_pb2() -> None:
    # error: "Order" has no attribute "HasField" [attr-defined]
    ORDER.HasField("customer")


def twin_habit_from_pb2() -> None:
    assert not ORDER.has_customer()
