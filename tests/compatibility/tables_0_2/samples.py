"""The messages that release 0.2 wrote as Parquet files, built with that release's API alone."""

from generated.gallery import Grade, Leaf, Parcel, Season, Stamp, Tree
from generated.ml import DataType, TensorProto, VariantTensorDataProto
from generated.shop import Address, Card, Customer, Order, Status
from orbuilder.runtime.wkt import Any, Duration, Struct, Timestamp

_ORDER = Order(
    id="A-1",
    status=Status.OPEN,
    customer=Customer(name="Zoë", address=Address()),
    items=[Order.Item(sku="tea", quantity=2), Order.Item()],
    total_cents=2**63 - 1,
    discount_percent=0,
    labels={"gift": "yes", "": ""},
    returns={-1: Order.Item(sku="cup")},
    card=Card(last_four="4242"),
    signature=b"\xff\x00",
    created_at=Timestamp(seconds=-1, nanos=123_456_789),
    details=Any.pack(Address(city="Oslo")),
)
_TREE = Tree(
    large_count=2**64 - 1,
    rough=-0.0,
    exact=0.1,
    season=Season.MONSOON,
    leaf=Leaf(),
    graft=Tree(graft=Tree(rings=[1, 2])),
    seasons=[Season.FALL, Season.WINTER],
    branches=[Tree(name="low"), Tree.parse_from(b"\xf8\x07\x01")],  # an unknown field
    harvests={1999: Season.FALL},
    named={"twin": Tree(alive=True)},
    answers={False: "no"},
    top=Tree(),
    lifetime=Duration(seconds=-5, nanos=-1),
    notes=Struct.from_python({"k": [1.0, None, {"deep": "er"}]}),
)
_PARCEL = Parcel(
    id="p",
    weight=500,
    grade=Grade.POOR,
    stamp=Stamp(office="Oslo"),
    contents=[Parcel(id="q", route=Parcel.Route(stops=2))],
    checks=[Grade.GOOD, Grade.POOR],
)
_TENSOR = TensorProto(
    dtype=DataType.DT_VARIANT,
    variant_val=[VariantTensorDataProto(tensors=[TensorProto(float_val=[1.5])])],
)

# The name of each file, its `time_unit` and its messages.
SAMPLES = {
    "orders": ("ns", [_ORDER, Order(), Order(points=0), Order.parse_from(b"\x10\x63")]),
    "far_orders": ("us", [Order(created_at=Timestamp(seconds=253_402_300_799, nanos=1000))]),
    "trees": ("ns", [_TREE, Tree()]),
    "old_trees": ("s", [Tree(lifetime=Duration(seconds=315_576_000_000))]),
    "parcels": ("ns", [_PARCEL, Parcel(id="")]),
    "tensors": ("ns", [_TENSOR]),
    "structs": ("ns", [Struct.from_python({"a": {"b": True}}), Struct()]),
}

# For newer_parcels.parquet: a `grade` of 99, `checks` of 2 and -7, and a parcel with neither.
NEWER_PARCELS = [
    Parcel.parse_from(b"\x0a\x01p\x20\x63"),
    Parcel.parse_from(b"\x0a\x01q\x48\x02\x48\xf9" + b"\xff" * 8 + b"\x01"),
    Parcel(id="r", grade=Grade.GOOD),
]
