"""The thirty mistakes that docs/type-checking.md scores, each followed by its corrected twin."""

from datetime import UTC, datetime
from typing import assert_never

from generated.shop import Address, Card, Customer, Order, OrderOrBuilder, Speed, Status
from orbuilder.runtime.wkt import Any, Timestamp

ORDER = Order(
    status=Status.OPEN,
    customer=Customer(name="shopper", fax="555"),
    total_cents=1250,
    discount_percent=10,
    tags=["gift"],
    labels={"shelf": "top"},
    returns={7: Order.Item(sku="pen")},
    points=40,
    created_at=Timestamp(seconds=0),
    details=Any.pack(Card(last_four="4242")),
)


def received() -> OrderOrBuilder:
    return ORDER


def mistake_01_misspelt_field() -> None:
    # error: "Order" has no attribute "total_cent" [attr-defined]
    assert ORDER.total_cent == 1250


def twin_01_misspelt_field() -> None:
    assert ORDER.total_cents == 1250


def mistake_02_wrong_scalar_type() -> None:
    # error: Argument 1 to "set_total_cents" of "Builder" has incompatible type "float"; expected
    #   "int" [arg-type]
    assert Order.new_builder().set_total_cents(12.5).get_total_cents()


def twin_02_wrong_scalar_type() -> None:
    assert Order.new_builder().set_total_cents(1250).get_total_cents()


def mistake_03_str_for_bytes() -> None:
    # error: Argument 1 to "set_signature" of "Builder" has incompatible type "str"; expected
    #   "bytes" [arg-type]
    assert Order.new_builder().set_signature("signed").get_signature()


def twin_03_str_for_bytes() -> None:
    assert Order.new_builder().set_signature(b"signed").get_signature()


def mistake_04_int_for_an_enum() -> None:
    # error: Argument 1 to "set_status" of "Builder" has incompatible type "int"; expected "Status"
    #   [arg-type]
    assert Order.new_builder().set_status(2).get_status_value() == 2


def twin_04_int_for_an_enum() -> None:
    assert Order.new_builder().set_status(Status.SHIPPED).get_status_value() == 2


def mistake_05_member_of_the_wrong_enum() -> None:
    # error: Argument "status" to "Order" has incompatible type "Speed"; expected "Status"
    #   [arg-type]
    assert Order(status=Speed.OVERNIGHT).get_status_value() == 2


def twin_05_member_of_the_wrong_enum() -> None:
    assert Order(status=Status.SHIPPED).get_status_value() == 2


def mistake_06_wrong_message_type() -> None:
    # error: Argument 1 to "set_customer" of "Builder" has incompatible type "Address"; expected
    #   "CustomerOrBuilder" [arg-type]
    assert Order.new_builder().set_customer(Address()).has_customer()


def twin_06_wrong_message_type() -> None:
    assert Order.new_builder().set_customer(Customer()).has_customer()


def mistake_07_wrong_element_type() -> None:
    # error: List item 0 has incompatible type "str"; expected "Item" [list-item]
    assert Order(items=["pen"]).get_items_count() == 1


def twin_07_wrong_element_type() -> None:
    assert Order(items=[Order.Item(sku="pen")]).get_items_count() == 1


def mistake_08_wrong_map_key_type() -> None:
    # error: Invalid index type "str" for "Mapping[int, Item]"; expected type "int" [index]
    assert ORDER.returns["7"].sku == "pen"


def twin_08_wrong_map_key_type() -> None:
    assert ORDER.returns[7].sku == "pen"


def mistake_09_misspelt_constructor_keyword() -> None:
    # error: Unexpected keyword argument "vouchre" for "Order" [call-arg]
    assert Order(vouchre="SPRING").has_voucher()


def twin_09_misspelt_constructor_keyword() -> None:
    assert Order(voucher="SPRING").has_voucher()


def mistake_10_presence_test_without_presence() -> None:
    # error: "Order" has no attribute "has_total_cents" [attr-defined]
    assert ORDER.has_total_cents()


def twin_10_presence_test_without_presence() -> None:
    assert ORDER.get_total_cents() != 0


def mistake_11_misspelt_oneof_name() -> None:
    # error: "Order" has no attribute "get_paymnt_case" [attr-defined]
    assert ORDER.get_paymnt_case() is Order.PaymentCase.POINTS


def twin_11_misspelt_oneof_name() -> None:
    assert ORDER.get_payment_case() is Order.PaymentCase.POINTS


def mistake_12_result_used_at_the_wrong_type() -> None:
    moments: list[datetime] = []
    # error: Argument 1 to "append" of "list" has incompatible type "Timestamp"; expected "datetime"
    #   [arg-type]
    moments.append(ORDER.get_created_at())
    assert moments == [datetime(1970, 1, 1, tzinfo=UTC)]


def twin_12_result_used_at_the_wrong_type() -> None:
    moments: list[datetime] = []
    moments.append(ORDER.get_created_at().to_datetime())
    assert moments == [datetime(1970, 1, 1, tzinfo=UTC)]


def mistake_13_parsing_a_str() -> None:
    data = Order(id="a").to_bytes()
    # error: Argument 1 to "parse_from" of "Message" has incompatible type "str"; expected "bytes |
    #   bytearray | memoryview[int] | Reader" [arg-type]
    assert Order.parse_from(data.decode()).id == "a"


def twin_13_parsing_a_str() -> None:
    data = Order(id="a").to_bytes()
    assert Order.parse_from(data).id == "a"


def mistake_14_wrong_type_after_unpacking() -> None:
    card = ORDER.get_details().unpack(Card)
    # error: "Card" has no attribute "postcode" [attr-defined]
    assert card.postcode == "4242"


def twin_14_wrong_type_after_unpacking() -> None:
    card = ORDER.get_details().unpack(Card)
    assert card.last_four == "4242"


def mistake_15_unset_optional_used_as_a_number() -> None:
    # error: Unsupported operand types for * ("int" and "None") [operator]
    assert ORDER.total_cents * ORDER.discount_percent == 12500


def twin_15_unset_optional_used_as_a_number() -> None:
    assert ORDER.discount_percent is not None
    assert ORDER.total_cents * ORDER.discount_percent == 12500


def mistake_16_bare_str_for_a_repeated_string() -> None:
    # error: Argument "tags" to "Order" has incompatible type "str"; expected "Items[str] |
    #   Iterator[str]" [arg-type]
    assert Order(tags="gift").get_tags_count() == 1


def twin_16_bare_str_for_a_repeated_string() -> None:
    assert Order(tags=["gift"]).get_tags_count() == 1


def mistake_17_changing_a_read_only_message() -> None:
    order = received()
    # error: Property "total_cents" defined in "OrderOrBuilder" is read-only [misc]
    order.total_cents = 0
    assert order.total_cents == 0


def twin_17_changing_a_read_only_message() -> None:
    order = Order.new_builder().merge_from(received())
    order.set_total_cents(0)
    assert order.total_cents == 0


def mistake_18_changing_a_read_only_list() -> None:
    order = received()
    # error: "Sequence[str]" has no attribute "append" [attr-defined]
    order.tags.append("urgent")
    assert order.get_tags_count() == 2


def twin_18_changing_a_read_only_list() -> None:
    order = Order.new_builder().merge_from(received())
    order.add_tags("urgent")
    assert order.get_tags_count() == 2


def mistake_19_changing_a_read_only_map() -> None:
    order = received()
    # error: Unsupported target for indexed assignment ("Mapping[str, str]") [index]
    order.labels["aisle"] = "3"
    assert order.get_labels_count() == 2


def twin_19_changing_a_read_only_map() -> None:
    order = Order.new_builder().merge_from(received())
    order.put_labels("aisle", "3")
    assert order.get_labels_count() == 2


def mistake_20_missed_oneof_case() -> None:
    match ORDER.payment:
        case ("card", card):
            paid = card.last_four
        case ("points", points):
            paid = str(points)
        case None:
            paid = "nothing"
        case _ as other:
            # error: Argument 1 to "assert_never" has incompatible type "tuple[Literal['voucher'],
            #   str]"; expected "Never" [arg-type]
            assert_never(other)
    assert paid == "40"


def twin_20_missed_oneof_case() -> None:
    match ORDER.payment:
        case ("card", card):
            paid = card.last_four
        case ("voucher", code):
            paid = code
        case ("points", points):
            paid = str(points)
        case None:
            paid = "nothing"
        case _ as other:
            assert_never(other)
    assert paid == "40"


def mistake_21_missed_enum_member() -> None:
    match ORDER.status:
        case Status.OPEN:
            waiting = True
        case Status.STATUS_UNSPECIFIED | Status.UNRECOGNIZED:
            waiting = False
        case _ as other:
            # error: Argument 1 to "assert_never" has incompatible type "Literal[Status.SHIPPED]";
            #   expected "Never" [arg-type]
            assert_never(other)
    assert waiting


def twin_21_missed_enum_member() -> None:
    match ORDER.status:
        case Status.OPEN:
            waiting = True
        case Status.STATUS_UNSPECIFIED | Status.SHIPPED | Status.UNRECOGNIZED:
            waiting = False
        case _ as other:
            assert_never(other)
    assert waiting


def mistake_22_unknown_numbers_forgotten() -> None:
    match ORDER.status:
        case Status.OPEN:
            waiting = True
        case Status.STATUS_UNSPECIFIED | Status.SHIPPED:
            waiting = False
        case _ as other:
            # error: Argument 1 to "assert_never" has incompatible type
            #   "Literal[Status.UNRECOGNIZED]"; expected "Never" [arg-type]
            assert_never(other)
    assert waiting


def twin_22_unknown_numbers_forgotten() -> None:
    match ORDER.status:
        case Status.OPEN:
            waiting = True
        case Status.STATUS_UNSPECIFIED | Status.SHIPPED | Status.UNRECOGNIZED:
            waiting = False
        case _ as other:
            assert_never(other)
    assert waiting


def mistake_23_oneof_value_at_another_type() -> None:
    match ORDER.payment:
        case ("points", value):
            # error: "int" has no attribute "upper" [attr-defined]
            text = value.upper()
        case _:
            text = ""
    assert text == "40"


def twin_23_oneof_value_at_another_type() -> None:
    match ORDER.payment:
        case ("points", value):
            text = str(value).upper()
        case _:
            text = ""
    assert text == "40"


def mistake_24_reading_a_deprecated_field() -> None:
    # error: function generated.shop.order_proto.CustomerOrBuilder.fax is deprecated: the schema
    #   marks Customer.fax as deprecated [deprecated]
    assert ORDER.get_customer().fax


def twin_24_reading_a_deprecated_field() -> None:
    assert ORDER.get_customer().name


def mistake_25_misspelt_mask_path() -> None:
    # error: "Order" has no attribute "total" [attr-defined]
    assert Order.mask_of(lambda order: [order.total]).get_paths(0) == "total_cents"


def twin_25_misspelt_mask_path() -> None:
    assert Order.mask_of(lambda order: [order.total_cents]).get_paths(0) == "total_cents"


def mistake_26_misspelt_nested_mask_path() -> None:
    # error: "Address" has no attribute "cty" [attr-defined]
    mask = Order.mask_of(lambda order: [order.get_customer().get_address().cty])
    assert mask.get_paths(0) == "customer.address.city"


def twin_26_misspelt_nested_mask_path() -> None:
    mask = Order.mask_of(lambda order: [order.get_customer().get_address().city])
    assert mask.get_paths(0) == "customer.address.city"


def mistake_27_comparing_different_enums() -> None:
    # error: Non-overlapping equality check (left operand type: "Status", right operand type:
    #   "Literal[Speed.STANDARD]") [comparison-overlap]
    is_open = ORDER.status == Speed.STANDARD
    assert is_open


def twin_27_comparing_different_enums() -> None:
    is_open = ORDER.status == Status.OPEN
    assert is_open


def mistake_28_builder_where_a_message_is_promised() -> None:
    archive: list[Order] = []
    draft = Order.new_builder().set_id("first")
    # error: Argument 1 to "append" of "list" has incompatible type "Builder"; expected "Order"
    #   [arg-type]
    archive.append(draft)
    draft.set_id("second")
    assert archive[0].id == "first"


def twin_28_builder_where_a_message_is_promised() -> None:
    archive: list[Order] = []
    draft = Order.new_builder().set_id("first")
    archive.append(draft.build())
    draft.set_id("second")
    assert archive[0].id == "first"


def mistake_29_two_members_of_one_oneof() -> None:
    assert Order(voucher="SPRING", points=40).has_voucher()


def twin_29_two_members_of_one_oneof() -> None:
    assert Order(voucher="SPRING").has_voucher()


def mistake_30_setting_a_deprecated_field() -> None:
    # error: function generated.shop.order_proto.Customer.Builder.set_fax is deprecated: the schema
    #   marks Customer.fax as deprecated [deprecated]
    assert Customer.new_builder().set_fax("555").build() != Customer()


def twin_30_setting_a_deprecated_field() -> None:
    assert Customer.new_builder().set_name("555").build() != Customer()
