"""Compare today's codecs with those of release 0.1, whose runtime is the package `released`."""

import json
import sys

from fuzzed import Edition, New, Old
from google.protobuf.message import DecodeError, EncodeError
from released import formats as old

from orbuilder.runtime import formats as new
from tests.fuzzing.inputs import FORMS, inputs

CLASSES = [type(cls.get_default_instance().to_pb2()) for cls in (Old, Edition, New)]
OPTIONS = ("preserve_field_names", "enums_as_numbers", "include_defaults")


def outcome(function, *arguments, **options):
    try:
        return function(*arguments, **options)
    except (DecodeError, EncodeError) as error:
        return error


def compare(name, *arguments, view=lambda result: result, **options):
    """Today's result, which must look like the released one, or be an error as that is."""
    was, now = (outcome(getattr(each, name), *arguments, **options) for each in (old, new))
    seen = [None if isinstance(each, Exception) else view(each) for each in (was, now)]
    assert seen[0] == seen[1], (name, arguments, options, was, now)
    return None if isinstance(now, Exception) else now


def contents(raw):
    """Text would show the bytes of an `Any` with an odd URL, whose maps 0.1 wrote in any order."""
    data = outcome(new.to_dict, raw)
    return new.to_text(raw) if isinstance(data, Exception) else data


def check(cls, form, data):
    if form == "bytes":
        raw = outcome(cls.FromString, data)
    elif form == "json":
        raw = compare("from_json", cls, data, view=contents, ignore_unknown_fields=len(data) % 2)
    elif b"\r" not in data:  # 0.1 took the rest of the text for a comment
        raw = compare("from_text", cls, data.decode(errors="replace"), view=contents)
    else:
        raw = None
    if not isinstance(raw, cls):
        return False
    for option in OPTIONS:
        compare("to_json", raw, view=json.loads, **{option: True})
    compare("to_dict", raw, view=list)
    if "\ufffd" not in str(outcome(new.to_dict, raw)):  # 0.1 then escaped every other string too
        text = compare("to_text", raw)
        if text and "type_url:" not in text:  # 0.1 left out the unknown fields of such an Any
            compare("to_text", raw, print_unknown_fields=True)
    return True


if __name__ == "__main__":
    cases = inputs(CLASSES, int(sys.argv[1]), int(sys.argv[2]))
    print(sum(check(CLASSES[kind], FORMS[form], data) for kind, form, data in cases))
