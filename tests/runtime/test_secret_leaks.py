"""A marked secret, or what may be one, is in no repr, str, error or test report."""

import json
import random
import traceback

import pytest
from google.protobuf.message import DecodeError
from IPython.lib.pretty import pretty
from rich.pretty import pretty_repr

from generated.gallery import Leaf, Parcel, Tree, insured_cents
from orbuilder.runtime import (
    changed_fields,
    discard_unknown_fields,
    from_python,
    redacted,
    to_python,
)
from orbuilder.runtime.wkt import Any
from orbuilder.testing import assert_equal
from tests.support.samples import record

DIGITS = "73313370"
SECRET = f"s{DIGITS}"


def marked(bank):
    """A message for each way to mark a field."""
    return [
        bank.Login(password=SECRET),
        bank.Login(pin=int(DIGITS)),
        bank.Login(codes={SECRET: SECRET}),
        bank.Login(answers=[SECRET, SECRET]),
        bank.Login(backup=bank.Login(user=SECRET)),
        bank.Login(claims={SECRET: [SECRET]}),
        bank.Login.new_builder().set_extension(bank.hint, SECRET).build(),
    ]


def unreadable(bank):
    """Messages with what a newer schema may mark."""
    url, newer = Any.pack(Leaf()).type_url, record(77, SECRET.encode())
    return [
        bank.Login.parse_from(newer + record(78, int(DIGITS))),
        bank.Login(extra=Any(type_url=url, value=newer)),
        bank.Login(extra=Any(type_url="odd/" + url, value=newer)),
        bank.Login(extra=Any(type_url=url, value=b"\xff" + newer)),
        bank.Login(extra=Any(type_url="example.com/not.Found", value=newer)),
        bank.Login(extra=Any(value=newer)),
    ]


def nested(bank, rng, message):
    cls = bank.Login
    for _ in range(rng.randrange(4)):
        message = rng.choice(
            [
                cls(user="ann", next=message),
                cls(earlier=[cls(user="bo"), message]),
                cls(others={"k": message}),
                cls(extra=Any.pack(message)),
                cls.new_builder().add_extension(bank.linked, message).build(),
            ]
        )
    return message


def error_of(attempt, *arguments):
    """All that a log or a debugger would show of the error, or nothing if there is none."""
    try:
        attempt(*arguments)
    except (AssertionError, DecodeError, TypeError, ValueError) as error:
        return f"{''.join(traceback.format_exception(error, limit=0))} {error!r} {vars(error)}"
    return ""


@pytest.mark.parametrize("seed", range(8))
def test_nothing_that_people_read_shows_it(bank, seed):
    for inner in marked(bank) + unreadable(bank):
        message, other = (nested(bank, random.Random(seed), m) for m in (inner, bank.Login()))
        shown = [show(message) for show in (repr, str, pretty, pretty_repr)]
        shown += [repr(message.to_builder()), repr(message.get_unknown_fields())]
        shown += [repr(bytes(redacted(message))), redacted(message).to_text(True)]
        for pair in ((message, other), (other, message), (message, bank.Login(user="x"))):
            shown.append(report := error_of(assert_equal, *pair))
            assert report
        assert [text for text in shown if DIGITS in text] == []


def damaged(text, rng):
    """The text with a slip in its punctuation, which leaves the names of its fields whole."""
    places = [index for index, char in enumerate(text) if char in '"{}[]:, \n']
    at, slip = rng.choice(places), rng.choice(['"', "{", "}", "[", "]", ",", ":", "\\", "'", ""])
    return rng.choice(
        [
            text[:at] + slip + text[at:],
            text[:at] + slip + text[at + 1 :],
            text[:at],
            text[at:],
            text.replace(DIGITS, DIGITS + slip + DIGITS),
            text.replace(DIGITS, DIGITS * 5 + "x"),
            text + text,
            json.dumps(text),
        ]
    )


@pytest.mark.parametrize("seed", range(8))
def test_no_error_about_damaged_input_shows_it(bank, seed):
    rng, cls, errors = random.Random(seed), bank.Login, []
    for inner in marked(bank):
        message = nested(bank, rng, inner)
        for _ in range(40):
            text = damaged(message.to_json(indent=None), rng)
            errors.append(error_of(cls.from_json, text))
            errors.append(error_of(cls.from_text, damaged(message.to_text(), rng)))
        data = bytes(message)
        errors += [error_of(cls.parse_from, data[:size]) for size in range(len(data))]
        for parse, value in ((cls.from_dict, message.to_dict()), (from_python, to_python(message))):
            arguments = [cls] if parse is from_python else []
            for wrong in ([value], str(value), {"next": str(value)}, {"earlier": value}):
                errors.append(error_of(parse, *arguments, wrong))
    assert sum(map(bool, errors)) > len(errors) / 2
    assert [error for error in errors if DIGITS in error] == []


def test_no_error_about_a_bad_value_shows_it(bank):
    huge, cls = int(DIGITS) * 10**20, bank.Login
    errors = [
        error_of(lambda: cls(pin=huge)),
        error_of(lambda: cls().replace(pin=huge)),
        error_of(cls.new_builder().set_pin, huge),
        error_of(cls.new_builder().set_field, "pin", huge),
        error_of(cls.new_builder().put_codes, SECRET, 1),
        error_of(cls.new_builder().add_answers, SECRET + "\ud800"),
        error_of(cls.new_builder().set_extension, bank.hint, SECRET + "\ud800"),
        error_of(cls.new_builder().set_claims, {SECRET: object()}),
        error_of(cls.new_builder().set_claims, {"k": huge + 1}),
        error_of(from_python, cls, {"codes": {SECRET: 1}}),
    ]
    assert all(errors)
    assert [error for error in errors if DIGITS in error] == []


def test_what_is_not_marked_is_shown(bank):
    login = bank.Login(user="ann", pin=1, extra=Any.pack(bank.Login(user="bo", pin=2)))
    assert repr(login) == (
        "Login(user='ann', pin=[REDACTED], extra=Any(type_url='type.googleapis.com/bank.Login', "
        "value=bytes(Login(user='bo', pin=[REDACTED]))))"
    )
    assert redacted(login) == bank.Login(user="ann", extra=Any.pack(bank.Login(user="bo")))


def test_unknown_fields_show_their_numbers_and_sizes():
    group, fixed = b"\x2b\x08\x01\x2c", b"\x35abcd"
    leaf = Leaf.parse_from(record(1, 7) + record(3, b"abc") + record(4, 300) + group + fixed)
    sizes = "3 (3 bytes), 4 (2 bytes), 5 (1 field), 6 (4 bytes)"
    assert repr(leaf) == f"Leaf(size=7, <unknown fields: {sizes}>)"
    assert repr(leaf.get_unknown_fields()) == f"<UnknownFields: {sizes}>"
    assert repr(Any(type_url="x/y", value=b"abc")) == "Any(type_url='x/y', value=<3 bytes>)"


@pytest.mark.parametrize("drop", [discard_unknown_fields, redacted])
def test_unknown_fields_are_dropped_at_any_depth(drop):
    def holding(inner):
        return Tree(graft=inner, branches=[inner], named={"k": inner})

    newer = holding(holding(Tree.parse_from(record(1, 5) + record(99, 1))))
    assert drop(newer) == holding(holding(Tree(small=5))) != newer
    parcel = Parcel.new_builder().set_id("p").set_extension(insured_cents, 1).build()
    assert drop(Parcel.parse_from(bytes(parcel) + record(150, 1))) == parcel


def test_changed_fields_names_a_secret_field_whole(bank):
    def login(value):
        inner = bank.Login(others={SECRET: bank.Login(user=value)})
        return bank.Login(codes={SECRET: value}, backup=inner, claims={SECRET: value})

    before, after = (bank.Login(next=login(value)) for value in "ab")
    changes = changed_fields(before, after)
    assert changes.paths == ["next.backup", "next.claims", "next.codes"]
    assert before.to_builder().merge_from(after, mask=changes, replace=True).build() == after
    assert changed_fields(login("a"), login("a").replace(user="ann")).paths == ["user"]
