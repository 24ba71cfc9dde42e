"""Parse an input, then read, print, hash and merge the result. Only documented errors may come out.

It needs the package `fuzzed`: orbuilder generate tests/fuzzing/schemas --out SOMEWHERE/fuzzed

    python -m tests.fuzzing.target seeded COUNT
    python -m tests.fuzzing.target atheris CORPUS_FOLDER -max_total_time=600
"""

import pickle
import sys
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

from google.protobuf.message import DecodeError, EncodeError

if sys.argv[1:2] == ["atheris"]:
    import atheris

with atheris.instrument_imports(["orbuilder"]) if "atheris" in sys.modules else nullcontext():
    from fuzzed import Edition, New, Old, Scalars

    import orbuilder.runtime._formats.python_codec  # noqa: F401
    from orbuilder import runtime
    from tests.fuzzing.inputs import FORMS, inputs

CLASSES = (Old, Edition, New, Scalars)


def parse(cls, form, data):
    if form == "json":
        return cls.from_json(data, ignore_unknown_fields=len(data) % 2)
    if form == "text":
        return cls.from_text(data.decode(errors="replace"), ignore_unknown_fields=len(data) % 2)
    with suppress(runtime.UninitializedMessageError):
        cls.parse_from(data)
    return cls.new_builder().merge_from(data).build_partial()


def read_all(value):
    if isinstance(value, runtime.MessageOrBuilder):
        bytes(value.get_unknown_fields())
        value = value.get_all_fields()
    if isinstance(value, Mapping):
        value = [value[key] for key in value]
    if isinstance(value, Sequence) and not isinstance(value, str | bytes):
        for item in value:
            read_all(item)


def use(message):
    cls, builder = type(message), message.to_builder()
    for each in (message, builder):
        read_all(each)
        repr(each)
        assert bool(each.find_initialization_errors()) != each.is_initialized()
    copy = pickle.loads(pickle.dumps(message))
    if copy == message:
        assert hash(copy) == hash(message)
    else:  # upb keeps a map entry with a stray field as unknown bytes, which each parse reorders
        assert "unknown fields" in repr(copy) and sorted(bytes(copy)) == sorted(bytes(message))
    assert not runtime.changed_fields(message, copy).paths
    runtime.redacted(message)

    with suppress(EncodeError):
        str(message)
        message.to_text(print_unknown_fields=True, single_line=True)
        with suppress(runtime.UninitializedMessageError):
            cls.from_text(message.to_text())
    with suppress(EncodeError, runtime.UninitializedMessageError):
        cls.from_json(message.to_json(include_defaults=True))
    with suppress(ValueError):
        runtime.from_python(cls, runtime.to_python(message))

    builder.merge_from(builder).merge_from(message, mask=cls.mask_of("*"))
    for before, after in ((builder.build_partial(), message), (message, cls.new_builder())):
        mask = runtime.changed_fields(before, after)
        merged = before.to_builder().merge_from(after, mask=mask, replace=True)
        assert not runtime.changed_fields(merged, after).paths


def try_input(kind, form, data):
    """Whether the input was accepted."""
    try:
        message = parse(CLASSES[kind % len(CLASSES)], FORMS[form % 3], data)
    except DecodeError:
        return False
    use(message)
    return True


def main(mode, argument, *flags):
    raw_classes = [type(cls.get_default_instance().to_pb2()) for cls in CLASSES]
    if mode == "seeded":
        print(sum(try_input(*each) for each in inputs(raw_classes, 1, int(argument))))
        return
    Path(argument).mkdir(exist_ok=True)
    for index, (kind, form, data) in enumerate(inputs(raw_classes, 2, 300)):
        Path(argument, f"seed-{index}").write_bytes(bytes([kind, form]) + data)
    atheris.Setup(
        [sys.argv[0], argument, *flags], lambda d: len(d) > 1 and try_input(*d[:2], d[2:])
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
