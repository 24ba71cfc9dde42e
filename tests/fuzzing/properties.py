"""Seeded properties of JSON, dicts and Python values. Each prints a digest of all that it saw.

It needs the package `fuzzed`, as `target` does. Two builds that print the same digests gave the
same results and the same errors.

    python -m tests.fuzzing.properties COUNT [PROPERTY...]
"""

import hashlib
import json
import pickle
import random
import sys
import threading

from fuzzed import Edition, New, Old, Scalars, Vault
from google.protobuf import json_format
from google.protobuf.message import DecodeError, EncodeError

from orbuilder.runtime import changed_fields, from_python, merge_json, to_python
from orbuilder.runtime.wkt import Any, FieldMask
from tests.fuzzing.inputs import damaged, valid_message

CLASSES = (Old, Edition, New, Scalars)
SECRET = "7319"


def random_message(rng, classes=CLASSES):
    """As a plain protobuf message, and as ours."""
    cls = rng.choice(classes)
    plain = valid_message(type(cls.get_default_instance().to_pb2()), rng)
    return plain, cls.from_pb2(plain)


def agrees_with_json_format(rng):
    plain, message = random_message(rng)
    names, numbers, defaults, sort = (rng.random() < 0.3 for _ in range(4))
    options = {
        "preserve_field_names": names,
        "enums_as_numbers": numbers,
        "include_defaults": defaults,
    }
    data, pool = message.to_dict(**options), plain.DESCRIPTOR.file.pool
    theirs = json_format.MessageToDict(plain, defaults, names, numbers, pool)
    assert data == theirs, (data, theirs)
    assert list(data) == list(theirs)
    indent = rng.choice([None, 0, 2, 3])
    text = message.to_json(indent=indent, sort_keys=sort, **options)
    assert text == json.dumps(data, indent=indent, sort_keys=sort, ensure_ascii=False)
    assert (
        type(message).from_json(json_format.MessageToJson(plain, descriptor_pool=pool)) == message
    )
    return text


def reads_what_it_wrote(rng):
    _, message = random_message(rng)
    cls, text = type(message), message.to_json()
    assert cls.from_json(text) == cls.from_dict(message.to_dict()) == message
    assert merge_json(cls.new_builder(), text).build() == message
    try:
        return cls.from_json(damaged(text.encode(), rng), rng.random() < 0.5).to_json()
    except (DecodeError, EncodeError) as error:
        return str(error), getattr(error, "path", None)


def undoes_to_python(rng):
    """The damage gives strings that are not UTF-8, values of no kind, and unknown fields."""
    _, message = random_message(rng)
    cls = type(message)
    try:
        message = cls.parse_from(damaged(message.to_bytes(deterministic=True), rng))
        data = to_python(message)
    except DecodeError:
        return None
    except ValueError as error:
        assert "Timestamp" in str(error) or "Duration" in str(error)
        return str(error)
    known = message.to_pb2()
    known.DiscardUnknownFields()
    assert from_python(cls, pickle.loads(pickle.dumps(data))) == cls.from_pb2(known)
    return repr(data)


def keeps_a_mask(rng):
    def with_keys():
        keys = ("".join(rng.choices("aB_,.`* é", k=rng.randrange(4))) for _ in range(4))
        message = random_message(rng, [New])[1]
        return message.replace(named={key: New(text=rng.choice("xy")) for key in keys})

    before, after = with_keys(), with_keys()
    text = changed_fields(before, after).to_json()
    mask = FieldMask.from_json(text)
    assert before.to_builder().merge_from(after, mask=mask, replace=True).build() == after
    return text


def shows_no_secret(rng):
    inner = Vault(
        password=SECRET, pin=int(SECRET), tokens={SECRET: SECRET}, hidden={SECRET: SECRET}
    )
    vault = inner.replace(earlier=[inner], others={1: inner}, extra=Any.pack(inner))
    data = vault.to_dict()
    key = rng.choice([None, None, None, "earlier", "others", "extra", "tokens"])
    if key:  # a part that was encoded twice
        data[key] = json.dumps(data[key])
    text = json.dumps(data)
    text = rng.choice(
        [
            json.dumps(text),
            text.replace(f'"{SECRET}": ', f'"{SECRET}": "", "{SECRET}": ', 1),
            text.replace('"tokens": {', '"tokens": {}, "earlier": [], "others": {"2": {', 1) + "}",
            *[damaged(text.encode(), rng) for _ in range(5)],
        ]
    )
    try:
        shown = str(Vault.from_json(text))
    except DecodeError as error:
        shown = f"{error} {error!r} {vars(error)}"
    assert SECRET not in shown, (text, shown)
    return shown


def has_a_small_stack(rng):
    """The deepest input, and input far too deep, in a thread with a stack of 1 MiB."""
    results = []

    def work():
        for cls, opener, closer, count in (
            (Old, '{"inner": ', "}", 100),
            (New, '{"others": [', "]}", 100),
            (New, '{"named": {"a": ', "}}", 50),
            (New, '{"extra": {"@type": "x/fuzzed.New", "others": [', "]}}", 33),
        ):
            message = cls.from_json(opener * count + "{}" + closer * count)
            assert cls.from_dict(message.to_dict()) == from_python(cls, to_python(message))
            results.append(message.to_json() + str(message))
            try:
                cls.from_json(opener * 100_000 + "{}" + closer * 100_000)
            except DecodeError as error:
                results.append("deep" in str(error))

    threading.stack_size(2**20)
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert results[1::2] == [True] * 4
    return results


PROPERTIES = {
    each.__name__: each
    for each in (
        agrees_with_json_format,
        reads_what_it_wrote,
        undoes_to_python,
        keeps_a_mask,
        shows_no_secret,
        has_a_small_stack,
    )
}


def main(count, *names):
    for name in names or PROPERTIES:
        rng, digest, check = random.Random(name), hashlib.sha256(), PROPERTIES[name]
        for _ in range(1 if check is has_a_small_stack else int(count)):
            digest.update(ascii(check(rng)).encode())
        print(name, digest.hexdigest())


if __name__ == "__main__":
    main(*sys.argv[1:])
