"""Messages of the example schemas, and wire data that no builder would write."""

from generated.gallery import (
    Grade,
    Leaf,
    Parcel,
    Season,
    Stamp,
    Tree,
    customs,
    handlers,
    insured_cents,
    transit,
    wrapping,
)
from orbuilder.runtime.wkt import Duration, Struct


def full_tree():
    """A tree with every field set, as far as its oneof allows."""
    return Tree(
        small=-1,
        large=-(2**40),
        small_count=2**31,
        large_count=2**63,
        rough=0.5,
        exact=0.1,
        alive=True,
        name="Eiche ä",
        seed=b"\x00\xff",
        season=Season.MONSOON,
        age=0,
        leaf=Leaf(size=1, note="green"),
        graft=Tree(name="graft", rings=[9]),
        rings=[1, 2, 3],
        heights=[1.5, 2.5],
        flags=[True, False],
        words=["a", "b"],
        blobs=[b"x", b""],
        seasons=[Season.SPRING, Season.WINTER],
        branches=[Tree(small=1), Tree(small=2)],
        counts={"a": 1, "b": 0},
        harvests={1999: Season.AUTUMN},
        named={"left": Tree(small=3)},
        answers={True: "yes"},
        top=Tree(small=4),
        lifetime=Duration(seconds=5),
        notes=Struct.from_python({"k": [1.0]}),
    )


def full_parcel():
    """A parcel with every field and extension set."""
    parcel = Parcel(
        id="p",
        weight=500,
        note="",
        grade=Grade.POOR,
        stamp=Stamp(office="Bern"),
        contents=[Parcel(id="inner")],
        remarks=["r"],
        forms={"f": "v"},
        checks=[Grade.GOOD],
        route=Parcel.Route(stops=2),
    )
    return (
        parcel.to_builder()
        .set_extension(insured_cents, 7)
        .set_extension(handlers, ["Ann", "Bo"])
        .set_extension(customs, Stamp(office="Basel"))
        .add_extension(transit, Stamp(office="Chur"))
        .set_extension(wrapping, Grade.POOR)
        .build()
    )


def varint(number):
    number %= 2**64
    digits = [number >> shift & 0x7F for shift in range(0, number.bit_length() or 1, 7)]
    return bytes([*(digit | 0x80 for digit in digits[:-1]), digits[-1]])


def record(field_number, value):
    """One field on the wire: a varint for an int, and length-delimited for bytes."""
    if isinstance(value, int):
        return varint(field_number << 3) + varint(value)
    return varint(field_number << 3 | 2) + varint(len(value)) + value


def grafted(depth, innermost=b""):
    """The wire format of a tree whose grafts nest that deep."""
    for _ in range(depth):
        innermost = record(Tree.GRAFT_FIELD_NUMBER, innermost)
    return innermost
