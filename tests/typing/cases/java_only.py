"""Mistakes that only `--naming java` allows. The other cases are translated to it as well."""

from typing import assert_type

from generated_java.shop import Order, Speed, Status

from orbuilder.runtime import Message, java
from orbuilder.runtime.wkt import Timestamp


def mistake_python_name_of_an_accessor() -> None:
    # error: "Order" has no attribute "get_total_cents" [attr-defined]
    assert Order(total_cents=5).get_total_cents() == 5


def twin_python_name_of_an_accessor() -> None:
    assert Order(total_cents=5).getTotalCents() == 5


def mistake_python_name_of_a_built_in_method_keeps_its_type() -> None:
    builder = assert_type(Order().toBuilder(), Order.Builder)
    # error: Incompatible types in assignment (expression has type "Order", variable has type
    #   "Timestamp") [assignment]
    order: Timestamp = Order.parse_from(builder.build_partial().to_bytes())
    assert order.equals(Order())


def twin_python_name_of_a_built_in_method_keeps_its_type() -> None:
    builder = assert_type(Order().toBuilder(), Order.Builder)
    order: Order = Order.parse_from(builder.build_partial().to_bytes())
    assert order.equals(Order())


def mistake_python_name_of_the_builder_factory_builds_the_message() -> None:
    builder = Order.new_builder().merge_from(Order(id="a").to_builder())
    # error: "Order" has no attribute "idd" [attr-defined]
    assert builder.build().idd == "a"


def twin_python_name_of_the_builder_factory_builds_the_message() -> None:
    builder = Order.new_builder().merge_from(Order(id="a").to_builder())
    assert builder.build().id == "a"


def mistake_java_method_on_any_message() -> None:
    def size(message: Message) -> int:
        # error: "Message" has no attribute "getSerializedSize" [attr-defined]
        # error: Returning Any from function declared to return "int" [no-any-return]
        return message.getSerializedSize()

    assert size(Order()) == size(Timestamp())


def twin_java_method_on_any_message() -> None:
    def size(message: java.Message) -> int:
        return message.getSerializedSize()

    assert size(Order()) == size(Timestamp())


def mistake_parser_of_another_message() -> None:
    # error: Incompatible types in assignment (expression has type "Timestamp", variable has type
    #   "Order") [assignment]
    order: Order = Timestamp.parser().parseFrom(b"")
    assert order.equals(Order.getDefaultInstance())


def twin_parser_of_another_message() -> None:
    order: Order = Order.parser().parseFrom(b"")
    assert order.equals(Order.getDefaultInstance())


def mistake_comparing_with_another_enum() -> None:
    # error: Argument 1 to "compareTo" of "_Numbered" has incompatible type "Speed"; expected
    #   "Status" [arg-type]
    assert Status.OPEN.compareTo(Speed.OVERNIGHT) < 0


def twin_comparing_with_another_enum() -> None:
    assert Status.OPEN.compareTo(Status.SHIPPED) < 0


def mistake_name_as_a_method() -> None:
    # error: "str" not callable [operator]
    assert Status.OPEN.name() == "OPEN"


def twin_name_as_a_method() -> None:
    assert Status.OPEN.name == "OPEN"


def mistake_well_known_type_in_both_spellings() -> None:
    # error: Argument 1 to "setSeconds" of "Builder" has incompatible type "str"; expected "int"
    #   [arg-type]
    moment = Order(created_at=Timestamp.newBuilder().setSeconds("7").build()).getCreatedAt()
    assert moment.getSeconds() == moment.get_seconds() == 7


def twin_well_known_type_in_both_spellings() -> None:
    moment = Order(created_at=Timestamp.newBuilder().setSeconds(7).build()).getCreatedAt()
    assert moment.getSeconds() == moment.get_seconds() == 7
