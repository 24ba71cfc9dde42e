"""What the jobs send to their workers, and the keys that they group by."""

from google.protobuf.descriptor_pb2 import FileDescriptorSet

from generated import gallery
from generated.shop import Address, Customer, Order, Status
from orbuilder.runtime import load_types
from orbuilder.runtime.wkt import Empty, Timestamp

COPIES = 6


def loaded_types():
    """A schema that no module has, so a worker can learn of it only from a pickle."""
    files = FileDescriptorSet()
    file = files.file.add(name="sensor.proto", package="farm")
    sensor = file.message_type.add(name="Sensor")
    sensor.field.add(name="name", number=1, type="TYPE_STRING", label="LABEL_REQUIRED")
    sensor.field.add(name="kind", number=2, type="TYPE_ENUM", type_name=".farm.Sensor.Kind")
    sensor.field.add(name="spot", number=3, type="TYPE_MESSAGE", type_name=".farm.Sensor.Spot")
    sensor.nested_type.add(name="Spot").field.add(name="row", number=1, type="TYPE_INT32")
    kind = sensor.enum_type.add(name="Kind")
    kind.value.add(name="RAIN", number=0)
    kind.value.add(name="WIND", number=1)
    return load_types(files.SerializeToString())


def travellers():
    """One of each kind of object, by name."""
    sensor = loaded_types()["farm.Sensor"]
    order = Order(id="A-1", customer=Customer(address=Address(city="Oslo")), tags=["t"])
    return {
        "message": order,
        "inner message": order.customer,
        "message class": Order.Item,
        "builder": order.to_builder(),
        "builder class": Order.Builder,
        "enum member": Status.OPEN,
        "unrecognized": Status.UNRECOGNIZED,
        "oneof case": Order.PaymentCase.CARD,
        "extension": gallery.insured_cents,
        "repeated extension": gallery.transit,
        "loaded class": sensor,
        "loaded inner class": sensor.Spot,
        "loaded message": sensor(name="s", kind=sensor.Kind.WIND, spot=sensor.Spot(row=1)),
        "loaded builder": sensor(name="s").to_builder(),
        "loaded enum member": sensor.Kind.WIND,
        "loaded types": loaded_types(),
    }


def assert_arrived(arrived):
    """Each is the same as it left, and of the very same class."""
    sent = travellers()
    assert set(arrived) == set(sent)
    for name, value in arrived.items():
        assert type(value) is type(sent[name]), name
        if name.endswith("builder"):
            assert value.build() == sent[name].build(), name
        elif name.endswith("extension"):
            assert value.get_descriptor() is sent[name].get_descriptor(), name
        else:
            assert value == sent[name], name


def keys(copy):
    """Keys that are equal for each `copy`, though their maps and unknown fields are reordered."""
    names = [f"label {number}" for number in range(30)]
    labels = dict.fromkeys(names[copy:] + names[:copy], "")
    unknown = [b"\xf8\x07\x01", b"\xf0\x07\x02"][:: 1 if copy % 2 else -1]
    sensor = loaded_types()["farm.Sensor"]
    return [
        Order(labels=labels),
        Order(labels=labels, id="other"),
        Order.parse_from(b"".join(unknown)),
        Order(),
        gallery.Stamp(office="required"),
        Empty.parse_from(unknown[copy % 2]),
        Empty(),
        Address(),  # the same bytes, of another type
        Order(created_at=Timestamp(seconds=1)).created_at if copy % 2 else Timestamp(seconds=1),
        (Status.OPEN, Order.Item(sku="tea")),
        Status.SHIPPED,
        sensor(name="s"),
        sensor.Kind.WIND,
    ]


def assert_grouped(groups):
    """`groups` has each key with the copies that gave it."""
    assert len(groups) == len(keys(0)), groups
    assert {key: sorted(copies) for key, copies in groups} == {
        key: list(range(COPIES)) for key in keys(0)
    }
