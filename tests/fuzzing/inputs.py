"""Seeded inputs for every parser: valid ones, and the same with random damage."""

import random

from google.protobuf import json_format, text_format
from google.protobuf.message_factory import GetMessageClass

from tests.support.random_messages import fill

FORMS = ("bytes", "json", "text")
_SPLINTERS = [
    *(b"\xff", b"\x00", b"\x0a\x00", b"\x1a\x00", b"\xa0\x06\x05", b"\xf8\x07\x01", b"\x53\x54"),
    *(b"null", b"[]", b"{}", b'""', b"1e3", b"-1", b"0x1", b".0", b"\\", b"\\377", b"true", b"#"),
    *(b"retired: 1 ", b'"@type": "x/fuzzed.Old", ', b"[a.b.c/fuzzed.Person] {}", b",", b"\n"),
]


def valid_message(raw_class, rng):
    """Random fields, and sometimes extensions and an `Any` that holds something."""
    raw = fill(raw_class(), rng, chance=rng.choice([0.2, 0.6]))
    pool = raw_class.DESCRIPTOR.file.pool
    for field in sorted(pool.FindAllExtensions(raw_class.DESCRIPTOR), key=lambda f: f.number):
        if rng.random() < 0.3 and field.message_type:
            held = raw.Extensions[field]
            fill(held.add() if field.is_repeated else held, rng, depth=1, chance=0.2)
        elif rng.random() < 0.3 and field.name == "level":
            raw.Extensions[field] = rng.randrange(-5, 5)
    if hasattr(raw, "bag") and rng.random() < 0.3:
        raw.bag.Extensions[pool.FindExtensionByName("fuzzed.Thing.item")].weight = 3
    if hasattr(raw, "extra") and rng.random() < 0.5:
        name = rng.choice(["fuzzed.Old", "google.protobuf.Duration", "google.protobuf.Struct"])
        payload = fill(GetMessageClass(pool.FindMessageTypeByName(name))(), rng, 1, 0.2)
        raw.extra.Pack(payload, deterministic=True)
    if raw_class.DESCRIPTOR.name == "New":
        _vary_well_known(raw, rng)
    if raw_class.DESCRIPTOR.name == "Scalars":
        _lengthen(raw, rng)
    return raw


def _json_value(rng, depth=2):
    kind = rng.randrange(6 if depth else 4)
    if kind == 4:
        return [_json_value(rng, depth - 1) for _ in range(rng.randrange(3))]
    if kind == 5:
        return {key: _json_value(rng, depth - 1) for key in rng.sample(["a", "a b", '"', ""], 2)}
    return [None, rng.random() < 0.5, "é\n", rng.choice([0.0, 0.1, 2.0**70, -1e300])][kind]


def _vary_well_known(raw, rng):
    unit = rng.choice([1, 10**3, 10**6, 10**9])
    if rng.random() < 0.5:
        raw.at.FromNanoseconds(rng.randrange(-62 * 10**18, 253 * 10**18) // unit * unit)
        raw.span.FromNanoseconds(rng.randrange(-(10**20), 10**20) // 10 ** rng.choice([0, 11]))
    if rng.random() < 0.5:
        json_format.ParseDict(_json_value(rng), raw.value)
        raw.data.update({"key": _json_value(rng)})
    raw.weights.extend(rng.uniform(-10, 10) * 10.0 ** rng.randint(-9, 9) for _ in range(3))


def _lengthen(raw, rng):
    """Long lists and maps take another path than short ones."""
    repeated = [field.name for field in raw.DESCRIPTOR.fields if field.is_repeated]
    names = rng.sample(repeated, 3)
    for _ in range(rng.choice([0, 16, 120])):
        fill(raw, rng, only=names)
    offsets = raw.DESCRIPTOR.file.pool.FindExtensionByName("fuzzed.offsets")
    raw.Extensions[offsets].extend(range(-5, rng.choice([-4, 0, 40])))


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([0, 1, 1, 2, 4])):
        at = rng.randrange(len(data) + 1)
        patch = rng.choice([b"", rng.randbytes(1), rng.choice(_SPLINTERS), data[at // 2 : at][:20]])
        data[at : at + rng.choice([0, 1, 1, 3])] = patch
    return bytes(data)


def inputs(raw_classes, seed, count):
    """Each is the index of a class, the index of a form, and the data."""
    rng = random.Random(seed)
    for _ in range(count):
        kind, form = rng.randrange(len(raw_classes)), rng.randrange(len(FORMS))
        raw = valid_message(raw_classes[kind], rng)
        pool = raw.DESCRIPTOR.file.pool
        if FORMS[form] == "bytes":
            data = raw.SerializePartialToString(deterministic=True)
        elif FORMS[form] == "json":
            data = json_format.MessageToJson(raw, indent=None, sort_keys=True, descriptor_pool=pool)
            data = data.encode()
        else:
            data = text_format.MessageToString(raw, as_one_line=True, descriptor_pool=pool).encode()
        yield kind, form, damaged(data, rng)
