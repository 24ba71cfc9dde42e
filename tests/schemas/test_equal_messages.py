"""On random messages of every kind: equal ones give equal bytes, and those can be read back."""

import io
import pickle
import random
from importlib import import_module

import pytest
from google.protobuf import message_factory
from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from orbuilder.runtime import wkt
from tests.rpc.peers import importable
from tests.support.packages import generate
from tests.support.random_messages import entry_of, fill
from tests.support.samples import record
from tests.support.shared import shared_path


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("equal")
    generate(shared_path("protos", "kinds"), folder / "equal_kinds")
    with importable(folder):
        yield "equal_kinds"


def refill_maps(raw, rng):
    """Put each map's entries in again, in another order and among others that are then removed."""
    for field, value in raw.ListFields():
        entry = entry_of(field)
        if entry and entry[0].type == entry[0].TYPE_STRING and not entry[1].message_type:
            pairs = dict(value) | dict.fromkeys(map(str, range(30)), next(iter(value.values())))
            passing = dict.fromkeys((f"passing {n}" for n in range(rng.randrange(200))), pairs["0"])
            value.clear()
            value.update(dict(rng.sample([*pairs.items(), *passing.items()], len(pairs | passing))))
            for key in passing:
                del value[key]


@pytest.mark.parametrize("syntax", ["proto2", "proto3", "editions"])
def test_equal_messages(package, syntax):
    cls = import_module(f"{package}.kinds.{syntax}_proto").AllKinds
    raw_class, differed = message_factory.GetMessageClass(cls.get_descriptor()), 0
    for seed in range(25):
        rng, twins = random.Random(seed), []
        for _ in range(2):
            raw = fill(raw_class(), random.Random(seed))
            refill_maps(raw, rng)
            twins.append(cls.from_pb2(raw))
        one, other = twins
        differed += one.to_bytes(deterministic=False) != other.to_bytes(deterministic=False)
        assert one == other and bytes(one) == other.to_bytes()
        assert wkt.Any.pack(one) == wkt.Any.pack(other)

        unknown = [record(number, seed) for number in (18001, 18002, 18003)]
        one, other = (
            each.to_builder().merge_from(b"".join(rng.sample(unknown, 3))).build() for each in twins
        )
        assert (one, hash(one), pickle.dumps(one)) == (other, hash(other), pickle.dumps(other))
        assert pickle.dumps(one.to_builder()) == pickle.dumps(other.to_builder())

        stream = io.BytesIO()
        one.write_delimited_to(stream)
        one.write_to(stream)
        stream.seek(0)
        copies = [cls.parse_delimited_from(stream), cls.parse_from(stream)]
        assert [*copies, pickle.loads(pickle.dumps(one))] == [one] * 3
        assert len(UnknownFieldSet(Empty.FromString(bytes(one.get_unknown_fields())))) == 3
        assert cls.from_json(twins[0].to_json()) == cls.from_text(twins[0].to_text()) == twins[0]
    assert differed, "no two maps were in different orders, so this shows nothing"
