"""More mistakes with messages, enums, extensions and options, beyond the thirty."""

from collections.abc import Sequence
from datetime import timedelta
from typing import assert_never, assert_type

from retired import Letter, Telex

from generated.gallery import Grade, Parcel, Season, Stamp, Tree, handlers, insured_cents, unit
from generated.shop import Card, Customer, Order, OrderOrBuilder, Status
from orbuilder.runtime import Message, MessageBuilder, MessageOrBuilder, options_of
from orbuilder.runtime.wkt import Any, Duration, FieldMask, FieldOptions, Timestamp

PARCEL = Parcel(id="p")
TREE = Tree(season=Season.AUTUMN, counts={"nests": 2})


def mistake_alias_stands_for_its_member() -> None:
    match TREE.season:
        case Season.WINTER | Season.SPRING | Season.MONSOON | Season.UNRECOGNIZED:
            windy = False
        case _ as other:
            # error: Argument 1 to "assert_never" has incompatible type "Literal[Season.AUTUMN]";
            #   expected "Never" [arg-type]
            assert_never(other)
    assert windy


def twin_alias_stands_for_its_member() -> None:
    match TREE.season:
        case Season.WINTER | Season.SPRING | Season.MONSOON | Season.UNRECOGNIZED:
            windy = False
        case Season.FALL:
            windy = True
        case _ as other:
            assert_never(other)
    assert windy


def mistake_member_stands_for_its_alias() -> None:
    match TREE.season:
        case Season.WINTER | Season.SPRING | Season.UNRECOGNIZED:
            windy = False
        case Season.AUTUMN:
            windy = True
        case _ as other:
            # error: Argument 1 to "assert_never" has incompatible type "Literal[Season.MONSOON]";
            #   expected "Never" [arg-type]
            assert_never(other)
    assert windy


def twin_member_stands_for_its_alias() -> None:
    match TREE.season:
        case Season.WINTER | Season.SPRING | Season.MONSOON | Season.UNRECOGNIZED:
            windy = False
        case Season.AUTUMN:
            windy = True
        case _ as other:
            assert_never(other)
    assert windy


def mistake_closed_enum_has_no_unrecognized() -> None:
    match PARCEL.get_grade():
        # error: "type[Grade]" has no attribute "UNRECOGNIZED" [attr-defined]
        case Grade.GOOD | Grade.POOR | Grade.UNRECOGNIZED:
            known = True
        case _ as other:
            assert_never(other)
    assert known


def twin_closed_enum_has_no_unrecognized() -> None:
    match PARCEL.get_grade():
        case Grade.GOOD | Grade.POOR:
            known = True
        case _ as other:
            assert_never(other)
    assert known


def mistake_missed_member_of_a_case_enum() -> None:
    match Order(points=1).get_payment_case():
        case Order.PaymentCase.CARD | Order.PaymentCase.VOUCHER | Order.PaymentCase.POINTS:
            paid = True
        case _ as other:
            # error: Argument 1 to "assert_never" has incompatible type
            #   "Literal[PaymentCase.PAYMENT_NOT_SET]"; expected "Never" [arg-type]
            assert_never(other)
    assert paid


def twin_missed_member_of_a_case_enum() -> None:
    match Order(points=1).get_payment_case():
        case Order.PaymentCase.CARD | Order.PaymentCase.VOUCHER | Order.PaymentCase.POINTS:
            paid = True
        case Order.PaymentCase.PAYMENT_NOT_SET:
            paid = False
        case _ as other:
            assert_never(other)
    assert paid


def mistake_number_that_may_have_no_member() -> None:
    status = Status.for_number(1)
    # error: Item "None" of "Status | None" has no attribute "get_number" [union-attr]
    assert status.get_number() == Status.OPEN_VALUE


def twin_number_that_may_have_no_member() -> None:
    assert Status.for_number(9) is None
    status = Status.value_of(1)
    assert status.get_number() == Status.OPEN_VALUE


def mistake_required_keyword_left_out() -> None:
    # error: Missing named argument "office" for "Stamp" [call-arg]
    assert Stamp().is_initialized()


def twin_required_keyword_left_out() -> None:
    assert Stamp(office="north").is_initialized()


def mistake_none_for_a_field_without_presence() -> None:
    # error: Argument "total_cents" to "Order" has incompatible type "None"; expected "int"
    #   [arg-type]
    assert Order(total_cents=None) == Order()


def twin_none_for_a_field_without_presence() -> None:
    assert Order(discount_percent=None) == Order()


def mistake_bare_str_for_add_all() -> None:
    # error: Argument 1 to "add_all_tags" of "Builder" has incompatible type "str"; expected
    #   "Items[str] | Iterator[str]" [arg-type]
    assert Order.new_builder().add_all_tags("gift").get_tags_count() == 1


def twin_bare_str_for_add_all() -> None:
    assert Order.new_builder().add_all_tags(iter(["gift"])).get_tags_count() == 1


def mistake_extension_read_at_the_wrong_type() -> None:
    # error: Incompatible types in assignment (expression has type "int", variable has type "str")
    #   [assignment]
    cents: str = PARCEL.get_extension(insured_cents)
    assert cents


def twin_extension_read_at_the_wrong_type() -> None:
    cents: int = PARCEL.get_extension(insured_cents)
    assert cents


def mistake_extension_set_to_the_wrong_type() -> None:
    # error: Cannot infer value of type parameter "T" of "set_extension" of "MessageBuilder" [misc]
    builder = PARCEL.to_builder().set_extension(insured_cents, "5")
    assert builder.has_extension(insured_cents)


def twin_extension_set_to_the_wrong_type() -> None:
    builder = PARCEL.to_builder().set_extension(insured_cents, 5)
    assert builder.has_extension(insured_cents)


def mistake_wrong_item_for_a_repeated_extension() -> None:
    # error: Cannot infer value of type parameter "T" of "add_extension" of "MessageBuilder" [misc]
    builder = PARCEL.to_builder().add_extension(handlers, 5)
    assert list(assert_type(builder.get_extension(handlers), Sequence[str])) == ["depot"]


def twin_wrong_item_for_a_repeated_extension() -> None:
    builder = PARCEL.to_builder().add_extension(handlers, "depot")
    assert list(assert_type(builder.get_extension(handlers), Sequence[str])) == ["depot"]


def mistake_bare_str_for_a_repeated_extension() -> None:
    # error: No overload variant of "set_extension" of "MessageBuilder" matches argument types
    #   "RepeatedExtension[ParcelOrBuilder, str]", "str" [call-overload]
    builder = PARCEL.to_builder().set_extension(handlers, "depot")
    assert builder.get_extension_count(handlers) == 1


def twin_bare_str_for_a_repeated_extension() -> None:
    builder = PARCEL.to_builder().set_extension(handlers, ["depot"])
    assert builder.get_extension_count(handlers) == 1


def mistake_extension_of_another_message() -> None:
    # error: Argument 1 to "has_extension" of "MessageOrBuilder" has incompatible type
    #   "Extension[ParcelOrBuilder, int]"; expected "Extension[Tree, int]" [arg-type]
    assert not TREE.has_extension(insured_cents)


def twin_extension_of_another_message() -> None:
    assert not PARCEL.has_extension(insured_cents)


def mistake_reading_an_extension_of_another_message() -> None:
    # error: Argument 1 to "get_extension" of "MessageOrBuilder" has incompatible type
    #   "Extension[ParcelOrBuilder, int]"; expected "Extension[Tree, int]" [arg-type]
    assert TREE.get_extension(insured_cents) == 100


def twin_reading_an_extension_of_another_message() -> None:
    assert PARCEL.get_extension(insured_cents) == 100


def mistake_setting_an_extension_of_another_message() -> None:
    # error: Argument 1 to "set_extension" of "MessageBuilder" has incompatible type
    #   "Extension[ParcelOrBuilder, int]"; expected "Extension[Builder, int]" [arg-type]
    assert TREE.to_builder().set_extension(insured_cents, 5).is_initialized()


def twin_setting_an_extension_of_another_message() -> None:
    assert PARCEL.to_builder().set_extension(insured_cents, 5).is_initialized()


def mistake_presence_of_a_repeated_extension() -> None:
    # error: Argument 1 to "has_extension" of "MessageOrBuilder" has incompatible type
    #   "RepeatedExtension[ParcelOrBuilder, str]"; expected "Extension[Parcel, Never]" [arg-type]
    assert not PARCEL.has_extension(handlers)


def twin_presence_of_a_repeated_extension() -> None:
    assert not PARCEL.get_extension_count(handlers)


def mistake_option_of_another_kind_of_descriptor() -> None:
    descriptor = Parcel.get_descriptor()
    # error: Argument 1 to "has_extension" of "MessageOrBuilder" has incompatible type
    #   "Extension[FieldOptionsOrBuilder, str]"; expected "Extension[MessageOptions, str]"
    #   [arg-type]
    assert options_of(descriptor).has_extension(unit)


def twin_option_of_another_kind_of_descriptor() -> None:
    descriptor = Parcel.get_descriptor().fields_by_name["weight"]
    assert options_of(descriptor).has_extension(unit)


def mistake_option_read_at_the_wrong_type() -> None:
    options = assert_type(
        options_of(Parcel.get_descriptor().fields_by_name["weight"]), FieldOptions
    )
    # error: Incompatible types in assignment (expression has type "str", variable has type "bytes")
    #   [assignment]
    symbol: bytes = options.get_extension(unit)
    assert symbol


def twin_option_read_at_the_wrong_type() -> None:
    options = assert_type(
        options_of(Parcel.get_descriptor().fields_by_name["weight"]), FieldOptions
    )
    symbol: str = options.get_extension(unit)
    assert symbol


def mistake_unpacking_into_an_instance() -> None:
    # error: No overload variant of "unpack" of "AnyMethods" matches argument type "Card"
    #   [call-overload]
    assert Any.pack(Card()).unpack(Card()).is_initialized()


def twin_unpacking_into_an_instance() -> None:
    assert Any.pack(Card()).unpack(Card).is_initialized()


def mistake_unpacked_message_at_the_wrong_type() -> None:
    # error: Incompatible types in assignment (expression has type "Customer", variable has type
    #   "Card") [assignment]
    card: Card = Any.pack(Card()).unpack(Customer)
    assert card == Card()


def twin_unpacked_message_at_the_wrong_type() -> None:
    card: Card = Any.pack(Card()).unpack(Card)
    assert card == Card()


def mistake_packing_a_builder() -> None:
    # error: Argument 1 to "pack" of "AnyMethods" has incompatible type "Builder"; expected
    #   "Message" [arg-type]
    assert Any.pack(Card.new_builder()).is_(Card)


def twin_packing_a_builder() -> None:
    assert Any.pack(Card.new_builder().build()).is_(Card)


def mistake_mask_of_a_list_of_paths() -> None:
    # error: No overload variant of "mask_of" of "Message" matches argument type "list[str]"
    #   [call-overload]
    mask = Order.mask_of(["id", "tags"])
    assert mask == FieldMask(paths=["id", "tags"])


def twin_mask_of_a_list_of_paths() -> None:
    mask = Order.mask_of("id", "tags")
    assert mask == FieldMask(paths=["id", "tags"])


def mistake_mask_through_a_message_that_may_be_unset() -> None:
    # error: Item "None" of "Customer | None" has no attribute "name" [union-attr]
    mask = Order.mask_of(lambda order: [order.customer.name])
    assert assert_type(mask, FieldMask).get_paths(0) == "customer.name"


def twin_mask_through_a_message_that_may_be_unset() -> None:
    mask = Order.mask_of(lambda order: [order.get_customer().name])
    assert assert_type(mask, FieldMask).get_paths(0) == "customer.name"


def mistake_default_of_none_forgotten() -> None:
    # error: Unsupported operand types for + ("None" and "int") [operator]
    assert TREE.get_counts_or_default("nests", None) + 1 == 3


def twin_default_of_none_forgotten() -> None:
    assert TREE.get_counts_or_default("nests", 0) + 1 == 3


def mistake_default_of_another_type() -> None:
    # error: Argument 2 to "get_counts_or_default" of "TreeOrBuilder" has incompatible type "str";
    #   expected "int" [arg-type]
    count: int = TREE.get_counts_or_default("owls", "none")
    assert count


def twin_default_of_another_type() -> None:
    count: int | str = TREE.get_counts_or_default("owls", "none")
    assert count


def mistake_comparing_a_message_with_a_builder() -> None:
    # error: Non-overlapping equality check (left operand type: "Order", right operand type:
    #   "Builder") [comparison-overlap]
    assert Order() == Order.new_builder()


def twin_comparing_a_message_with_a_builder() -> None:
    assert Order() == Order.new_builder().build()


def mistake_comparing_different_messages() -> None:
    # error: Non-overlapping equality check (left operand type: "Order", right operand type:
    #   "Customer") [comparison-overlap]
    assert Order(id="a") != Customer()


def twin_comparing_different_messages() -> None:
    assert Order(id="a") != Order()


def mistake_merging_another_message() -> None:
    # error: Argument 1 to "merge_from" of "MessageBuilder" has incompatible type "Customer";
    #   expected "OrderOrBuilder | bytes | bytearray | memoryview[int] | Reader" [arg-type]
    assert Order.new_builder().merge_from(Customer()).build() == Order()


def twin_merging_another_message() -> None:
    assert Order.new_builder().merge_from(Order()).build() == Order()


def mistake_ordering_a_moment_and_a_span() -> None:
    # error: Unsupported operand types for < ("Timestamp" and "Duration") [operator]
    assert Timestamp(seconds=1) < Duration.from_timedelta(timedelta(seconds=2))


def twin_ordering_a_moment_and_a_span() -> None:
    assert Duration(seconds=1) < Duration.from_timedelta(timedelta(seconds=2))


def mistake_building_a_deprecated_message() -> None:
    # error: function retired.retired_proto.Telex.new_builder is deprecated: the schema marks
    #   typing_cases.Telex as deprecated [deprecated]
    assert Telex.new_builder().set_text("stop").build() != Telex()


def twin_building_a_deprecated_message() -> None:
    assert Letter.new_builder().set_text("stop").build() != Letter()


def mistake_adding_to_a_deprecated_list() -> None:
    # error: function retired.retired_proto.Letter.Builder.add_carbons is deprecated: the schema
    #   marks Letter.carbons as deprecated [deprecated]
    assert Letter.new_builder().add_carbons("copy").build() != Letter(telex=Telex())


def twin_adding_to_a_deprecated_list() -> None:
    assert Letter.new_builder().set_text("copy").build() != Letter(telex=Telex())


def mistake_misspelt_import_from_a_folder() -> None:
    # error: Module "generated.shop" has no attribute "Adress" [attr-defined]
    from generated.shop import Adress

    assert Adress(city="Oslo").city


def twin_misspelt_import_from_a_folder() -> None:
    from generated.shop import Address

    assert Address(city="Oslo").city


def mistake_builder_for_any_message() -> None:
    def size(message: Message) -> int:
        return message.get_serialized_size()

    # error: Argument 1 to "size" has incompatible type "Builder"; expected "Message" [arg-type]
    assert size(Order.new_builder()) == 0


def twin_builder_for_any_message() -> None:
    def size(message: Message) -> int:
        return message.get_serialized_size()

    assert size(Order.new_builder().build()) == 0


def mistake_message_for_any_builder() -> None:
    def finish(builder: MessageBuilder) -> Message:
        return builder.build()

    # error: Argument 1 to "finish" has incompatible type "Order"; expected "MessageBuilder[Message,
    #   Any]" [arg-type]
    assert finish(Order()) == Order()


def twin_message_for_any_builder() -> None:
    def finish(builder: MessageBuilder) -> Message:
        return builder.build()

    assert finish(Order().to_builder()) == Order()


def mistake_writing_any_view() -> None:
    def describe(view: MessageOrBuilder) -> object:
        # error: "MessageOrBuilder" has no attribute "to_bytes" [attr-defined]
        return view.to_bytes()

    assert describe(Order()) == describe(Order.new_builder())


def twin_writing_any_view() -> None:
    def describe(view: MessageOrBuilder) -> object:
        return view.get_descriptor_for_type()

    assert describe(Order()) == describe(Order.new_builder())


def mistake_setter_on_a_view() -> None:
    def clear(order: OrderOrBuilder) -> OrderOrBuilder:
        # error: "OrderOrBuilder" has no attribute "clear_id" [attr-defined]
        order.clear_id()
        return order

    assert clear(Order(id="a").to_builder()).id == ""


def twin_setter_on_a_view() -> None:
    def clear(order: Order.Builder) -> OrderOrBuilder:
        order.clear_id()
        return order

    assert clear(Order(id="a").to_builder()).id == ""
