"""The objects that releases 0.1 and 0.2 pickled, built with the API of 0.1 alone."""

from java_named import shop as java_shop
from python_named import gallery, shop

from orbuilder.runtime import UninitializedMessageError
from orbuilder.runtime.wkt import Any, Duration, Struct, Timestamp


def samples() -> dict[str, object]:
    """Each sample, under the name of its file in each folder of pickles."""
    order = shop.Order(
        id="A-1",
        status=shop.Status.OPEN,
        customer=shop.Customer(name="Zoë"),
        items=[shop.Order.Item(sku="tea", quantity=2)],
        discount_percent=0,
        labels={"gift": "yes"},
        card=shop.Card(last_four="4242"),
        created_at=Timestamp(seconds=1, nanos=2),
        details=Any.pack(shop.Address(city="Oslo")),
    )
    tree = gallery.Tree(
        graft=gallery.Tree(rings=[1, 2]),
        harvests={1999: gallery.Season.FALL},
        lifetime=Duration(seconds=5),
        notes=Struct.from_python({"k": [1.0]}),
    )
    parcel = gallery.Parcel(id="p", route=gallery.Parcel.Route(stops=2)).to_builder()
    newer = shop.Card.parse_from(b"\x0a\x011\x10\x05")
    return {
        "message": order,
        "nested_message": order.items[0],
        "java_message": java_shop.Order.newBuilder().setId("B-2").addTags("t").build(),
        "split_message": tree,
        "extended_message": parcel.set_extension(gallery.insured_cents, 7).build(),
        "partial_message": gallery.Parcel.new_builder().set_weight(1).build_partial(),
        "newer_message": newer,
        "unknown_fields": newer.get_unknown_fields(),
        "well_known": Timestamp(seconds=-1),
        "builder": order.to_builder(),
        "java_builder": java_shop.Order.newBuilder().setPoints(3),
        "enums": [shop.Status.OPEN, shop.Status.UNRECOGNIZED, gallery.Season.FALL],
        "oneof_case": shop.Order.PaymentCase.CARD,
        "collections": [order.items, order.labels],
        "error": UninitializedMessageError("examples.gallery.Parcel", ["id"]),
    }
