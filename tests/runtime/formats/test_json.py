import copy
import json
import pickle
import random
import struct
from types import MappingProxyType

import pytest
from google.protobuf import json_format
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.duration_pb2 import Duration
from google.protobuf.field_mask_pb2 import FieldMask
from google.protobuf.message import DecodeError, EncodeError
from google.protobuf.struct_pb2 import ListValue, Struct, Value
from google.protobuf.timestamp_pb2 import Timestamp

from generated.gallery import Season, Tree
from orbuilder.runtime import FieldDecodeError
from orbuilder.runtime._formats import from_dict, from_json, to_dict, to_json
from tests.runtime.formats.schemas import Node, Plain, packed, record


def test_a_real_message_agrees_with_json_format():
    raw = FileDescriptorProto.FromString(FileDescriptorProto.DESCRIPTOR.file.serialized_pb)
    assert to_json(raw) == json_format.MessageToJson(raw)
    assert from_json(FileDescriptorProto, to_json(raw)) == raw


def test_minus_zero_keeps_its_sign_without_a_point():
    raw = from_json(Plain, '{"itemCount": -0, "ratio": -0, "precise": -0, "color": -0}')
    assert to_json(raw, indent=None) == '{"ratio": -0.0, "precise": -0.0}'
    assert to_json(from_json(Value, "-0")) == "-0.0"


@pytest.mark.parametrize("count", [1, 15, 16, 17, 40])
@pytest.mark.parametrize("text", ["", "é", "x" * 127, "x" * 128])
def test_lists_and_maps_of_any_size_agree_with_json_format(count, text):
    names = [f"{text}{index or ''}" for index in range(count)]
    node = Node(tags=names, labels=dict.fromkeys(names, text), display_name=text)
    node = Node(list=[node] * 2, children=dict.fromkeys(names[:2], node), child=node)
    mask = FieldMask(paths=[text.replace("é", "e") + "a"] * count)
    for raw in (node, mask, Struct(fields=dict.fromkeys(names, Value(string_value=text)))):
        assert to_dict(raw) == json.loads(to_json(raw)) == json_format.MessageToDict(raw)
        assert from_dict(type(raw), to_dict(raw)) == raw


def test_options():
    raw = Plain(item_count=2, color=1, text="né €")
    assert to_json(raw, indent=None) == '{"itemCount": 2, "text": "né €", "color": "RED"}'
    assert list(json.loads(to_json(raw, sort_keys=True))) == ["color", "itemCount", "text"]
    assert to_json(Plain(flag=True), indent=4) == '{\n    "flag": true\n}'
    assert to_dict(raw, preserve_field_names=True)["item_count"] == 2
    assert to_dict(raw, enums_as_numbers=True)["color"] == 1
    assert to_dict(raw, include_defaults=True)["big"] == "0"


@pytest.mark.parametrize(
    ("raw", "data"),
    [
        (Timestamp(seconds=1), "1970-01-01T00:00:01Z"),
        (Value(null_value=0), None),
        (Value(number_value=3), 3),
        (ListValue(values=[Value(bool_value=True)]), [True]),
        (Struct(), {}),
    ],
)
def test_well_known_types_keep_their_own_forms(raw, data):
    assert to_dict(raw) == data
    assert from_dict(type(raw), data) == raw
    assert from_json(type(raw), json.dumps(data)) == raw


@pytest.mark.parametrize("encode", [str, str.encode, lambda text: memoryview(text.encode())])
def test_bom_and_crlf_change_nothing(encode):
    assert from_json(Plain, encode('\ufeff{\r\n"text": "é"\r\n}\r\n')) == Plain(text="é")


@pytest.mark.parametrize(
    "raw",
    [
        Plain(ratio=3.4028234663852886e38),
        Plain(ratio=-3.4028234663852886e38),
        Plain(ratio=1e-45, precise=float("-inf")),
        Plain(nulls=[0, 0]),
        Plain(data=b"\xfb\xff", big=-(2**63), color=7),
    ],
)
def test_what_is_written_can_be_read(raw):
    assert from_json(Plain, to_json(raw)) == raw


def test_lenient_forms_of_the_mapping_are_read():
    text = '{"item_count": "1e2", "big": 3.0, "ratio": "0.5", "data": "-_8", "when": null}'
    assert from_json(Plain, text) == Plain(item_count=100, big=3, ratio=0.5, data=b"\xfb\xff")


@pytest.mark.parametrize(
    ("raw_class", "text", "cause"),
    [
        *[(Plain, text, "expected an object") for text in ("[]", '""', "null", "3", "true")],
        (Node, '{"child": {"child": []}}', "child.child: expected an object"),
        (Node, '{"list": [""]}', "list[0]: expected an object"),
        (Node, '{"children": {"a": []}}', 'children["a"]: expected an object'),
        (Node, '{"[t.next]": ""}', "expected an object"),
        (Node, '{"tags": "abc"}', "expected an array"),
        (Node, '{"tags": [null]}', "expected a string, not null"),
        (Node, '{"displayName": "a", "display_name": "b"}', "the same field"),
        (Node, '{"child": {"display_name": null, "displayName": "b"}}', "the same field"),
        (Node, '{"labels": {"a": "1", "a": "2"}}', '"a" is given twice'),
        (Node, '{"[t.note.more]": "a"}', "no field named"),
        (Node, '{"any": {"@type": 3}}', "@type"),
        (Node, '{"any": {"@type": "x/t.Absent"}}', "not loaded"),
        (Node, '{"any": {"@type": "x/google.protobuf.Timestamp"}}', 'needs a "value"'),
        (Node, '{"any": {"@type": "x/google.protobuf.Value", "value": 1, "a": 2}}', '"a"'),
        (Node, '{"any": {"@type": "x/t.Form"}}', "required"),
        (Node, '{"value": NaN}', "quotes"),
        (Node, '{"value": 1e999}', "finite"),
        (Node, '{"value": 1' + "0" * 400 + "}", "Cannot parse"),
        (Node, r'{"value": {"\ud800": 1}}', "Cannot parse"),
        (Plain, "", "Expecting value"),
        (Plain, b'{"text": "\xff"}', "utf-8"),
        (Plain, r'{"text": "\ud800"}', "unpaired surrogate at 0"),
        (Plain, r'{"\ud800": 1}', r"\ud800"),
        (Plain, '{"nope": 1}', 't.Plain has no field named "nope"'),
        (Plain, '{"itemCount": 2147483648}', "range"),
        (Plain, '{"itemCount": "1_0"}', "expected an integer"),
        (Plain, '{"itemCount": "\u0663"}', "expected an integer"),
        (Plain, '{"itemCount": 1.5}', "expected an integer"),
        (Plain, '{"boxed": "1_0"}', "expected an integer"),
        (Plain, '{"ratio": true}', "expected a number"),
        (Plain, '{"ratio": "1e39"}', "too large"),
        (Plain, '{"precise": "inf"}', "expected a number"),
        (Plain, '{"precise": "1e999"}', "finite"),
        (Plain, '{"color": true}', "enum"),
        (Plain, '{"color": 1.5}', "enum"),
        (Plain, '{"color": "BLUE"}', "BLUE"),
        (Plain, '{"data": "!!!"}', "base64"),
        (Plain, '{"data": "abcde"}', "expected a base64 string"),
        (Plain, '{"when": 3}', "expected a string"),
        (Plain, '{"onlyChoice": 1, "otherChoice": 2}', "oneof"),
    ],
)
def test_bad_input_is_a_decode_error_with_its_cause(raw_class, text, cause):
    with pytest.raises(DecodeError) as caught:
        from_json(raw_class, text)
    assert cause in str(caught.value)
    assert raw_class.DESCRIPTOR.full_name.encode() in str(caught.value).encode()


def test_an_error_quotes_little_of_a_huge_input():
    with pytest.raises(DecodeError) as caught:
        from_dict(Plain, {"data": "!" * 100_000})
    assert len(str(caught.value)) < 2000


def test_unknown_fields_can_be_ignored():
    text = '{"nope": [{}], "[t.absent]": 1, "color": "BLUE", "flag": true}'
    assert from_json(Plain, text, ignore_unknown_fields=True) == Plain(flag=True)


def test_any_mapping_is_read_at_any_level_and_left_alone():
    data = {
        "any": {"@type": "x/t.Plain", "flag": True},
        "labels": {"a": "b"},
        "list": ({"value": {"k": [{}]}},),
    }
    before = copy.deepcopy(data)
    expected = from_dict(Node, data)
    assert repr(data) == repr(before)

    def frozen(item):
        if isinstance(item, dict):
            return MappingProxyType({key: frozen(value) for key, value in item.items()})
        return type(item)(map(frozen, item)) if isinstance(item, list | tuple) else item

    assert from_dict(Node, frozen(data)) == expected
    assert expected.labels["a"] == "b"


@pytest.mark.parametrize(
    "data", [{1: 2}, {"value": {1: 2}}, {"value": object()}, {"displayName": b"a"}, {"tags": {"a"}}]
)
def test_a_dict_that_is_not_json_is_a_decode_error(data):
    with pytest.raises(DecodeError):
        from_dict(Node, data)


@pytest.mark.parametrize(
    "call",
    [
        lambda: from_json(Plain, None),
        lambda: from_json(Plain, {}),
        lambda: from_dict(Plain, "{}"),
        lambda: from_dict(Struct, []),
        lambda: to_json(Plain(), indent=1.5),
    ],
)
def test_an_argument_of_the_wrong_type_is_a_type_error(call):
    with pytest.raises(TypeError):
        call()


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (Timestamp(seconds=2**60), "Timestamp"),
        (Value(number_value=float("nan")), "NaN"),
        (Node.FromString(record(6, packed("t.Absent", b""))), "not loaded"),
        (Node.FromString(record(6, packed("t.Plain", b"\xff"))), "t.Plain"),
        (Node.FromString(record(6, packed("t.Form", b""))), "required"),
    ],
)
def test_a_message_without_a_json_form_is_an_encode_error(raw, cause):
    with pytest.raises(EncodeError, match=cause):
        to_json(raw)


@pytest.mark.parametrize(
    "written", ['"1234567890123456789.0"', '"12345678901234567.89e2"', "1234567890123456789.0"]
)
def test_an_integer_with_a_point_is_exact(written):
    assert from_json(Plain, f'{{"big": {written}}}').big == 1234567890123456789
    assert from_json(Plain, '{"big": 1e18}').big == 10**18


@pytest.mark.parametrize(
    ("raw_class", "text"),
    [
        (Plain, '{"big": 1.0000000000000000001}'),
        (Plain, '{"big": "1e99999999999999999999"}'),
        (Plain, '{"color": 4294967297}'),
        (Plain, '{"color": "4294967297"}'),
        (Plain, '{"color": " 1"}'),
        (Duration, '"1.5e-1s"'),
        (Duration, '"1_0s"'),
        (Duration, '" 5 s"'),
        (Timestamp, '"2020-01-01T00:00:00+99:99"'),
        (Timestamp, '"2020-01-01T00:00:00.5e-1Z"'),
    ],
)
def test_what_json_format_would_read_as_another_value_is_refused(raw_class, text):
    with pytest.raises(DecodeError):
        from_json(raw_class, text)


@pytest.mark.parametrize(
    ("data", "path", "reason"),
    [
        ({"list": [{}, {"tags": ["a", 1]}]}, ("list", 1, "tags", 1), "expected a string"),
        ({"children": {"k": {"nope": 1}}}, ("children", "k", "nope"), "no field named"),
        ({"value": {"a": [object()]}}, ("value", "a", 0), "expected a JSON value"),
        (
            {"any": {"@type": "x/t.Plain", "itemCount": 2**31}},
            ("any", "itemCount"),
            "out of range for int32 (-2147483648 to 2147483647)",
        ),
    ],
)
def test_an_error_carries_its_path(data, path, reason):
    with pytest.raises(FieldDecodeError) as caught:
        from_dict(Node, data)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert error.path == path and reason in error.reason


@pytest.mark.parametrize("keys", [["1_0"], [" 1"], ["1", "01"], ["1", "1.0"], ["1.5"], [""]])
def test_an_integer_key_is_never_misread_or_lost(keys):
    with pytest.raises(DecodeError, match="harvests"):
        Tree.from_dict({"harvests": dict.fromkeys(keys, "SPRING")})


def test_a_float_that_may_have_lost_digits_is_no_integer():
    assert from_json(Plain, '{"big": 9007199254740993.0}').big == 2**53 + 1
    with pytest.raises(DecodeError, match="without a point"):
        from_dict(Plain, {"big": 9007199254740993.0})


def test_maps_are_written_in_the_order_of_their_keys():
    numbers = [10, -1, 9, 100, 2]
    tree = Tree(harvests=dict.fromkeys(numbers, Season.FALL), counts=dict.fromkeys("qwerty", 1))
    assert list(tree.to_dict()["harvests"]) == [str(number) for number in sorted(numbers)]
    assert list(tree.to_dict()["counts"]) == sorted("qwerty")


@pytest.mark.parametrize(
    "digits", ["1234567890123456789", "-9007199254740993", "9007199254740993.0"]
)
def test_an_integer_that_a_struct_would_round_is_refused(digits):
    with pytest.raises(FieldDecodeError, match="cannot hold") as caught:
        from_json(Node, f'{{"value": {{"id": [{digits}]}}}}')
    assert caught.value.path == ("value", "id", 0)
    with pytest.raises(FieldDecodeError, match="cannot hold"):
        from_dict(Struct, {"id": int(digits.removesuffix(".0"))})


@pytest.mark.parametrize(
    "digits",
    [
        "1234567890123456768",
        "1234567890123456800",
        "1e23",
        "9.9999999999999992e22",
        "0.1" + "0" * 30,
    ],
)
def test_the_digits_of_a_double_are_read_into_a_struct(digits):
    assert from_json(Value, digits).number_value == float(digits)


@pytest.mark.parametrize("key", ["big", "itemCount", "precise", "ratio", "color", "boxed"])
@pytest.mark.parametrize("number", ["1e" + "9" * 20, f'"-1e{"9" * 20}"', "1e999", "9" * 5000])
def test_a_huge_number_is_out_of_range_at_its_path(key, number):
    with pytest.raises(FieldDecodeError, match="out of range") as caught:
        from_json(Plain, f'{{"{key}": {number}}}')
    assert caught.value.path == (key,)


def test_a_tiny_number_is_zero_but_no_integer():
    tiny = "1e-" + "9" * 20
    assert from_json(Plain, f'{{"precise": {tiny}, "big": 0e{"9" * 20}}}') == Plain()
    with pytest.raises(FieldDecodeError, match="big: expected an integer"):
        from_json(Plain, f'{{"big": {tiny}}}')


@pytest.mark.parametrize(
    ("paths", "text"),
    [
        (["user.display_name", "photo"], "user.displayName,photo"),
        (
            ["my_labels.`myKey`", "my_labels.`my_key`.sub_field"],
            "myLabels.`myKey`,myLabels.`my_key`.subField",
        ),
        (["labels.`a,B`", "labels.`x``_Y`", "labels.``"], "labels.`a,B`,labels.`x``_Y`,labels.``"),
        ([], ""),
    ],
)
def test_backticks_keep_a_key_of_a_mask_as_it_is(paths, text):
    assert to_dict(FieldMask(paths=paths)) == text
    assert from_dict(FieldMask, text).paths == paths


@pytest.mark.parametrize("path", ["labels.myKey", "a,b", "a_1", "a_", "labels.`open"])
def test_a_path_that_would_be_read_back_as_another_is_not_written(path):
    with pytest.raises(EncodeError, match="backtick"):
        to_json(FieldMask(paths=[path]))


@pytest.mark.parametrize("text", ["my_field", "labels.`open"])
def test_a_malformed_mask_is_not_read(text):
    with pytest.raises(DecodeError):
        from_dict(FieldMask, text)


def test_a_float_is_written_with_json_formats_digits():
    rng = random.Random(0)
    bits = [rng.randrange(0x3A00_0000, 0x4A00_0000) for _ in range(5000)]
    bits += [(exponent << 23) + step for exponent in range(1, 255) for step in (-1, 0, 1)]
    numbers = struct.unpack(f"{len(bits)}f", struct.pack(f"{len(bits)}I", *bits))
    for number in (*numbers, *(n / 1000 for n in range(-2000, 2000)), 999_999.5, 1e5, 1e-3):
        raw = Plain(ratio=number)
        assert to_dict(raw) == json_format.MessageToDict(raw)
        assert to_json(raw) == json_format.MessageToJson(raw)
