"""Each form in the text format's specification, read by us and by `protoc --encode`."""

import os
from importlib.resources import files
from pathlib import Path

import pytest
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from google.protobuf.message import DecodeError
from grpc_tools import protoc

from orbuilder.runtime._formats import from_text

SOURCES = [f"-I{Path(__file__).parent}", f"-I{files('grpc_tools') / '_proto'}", "forms.proto"]
INTEGER_FIELDS = ["i32", "i64", "u32", "u64", "s32", "s64", "f32", "f64", "sf32", "sf64"]
LIMITS = [0, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 1, 2**32, 2**63 - 1, 2**63, 2**63 + 1]
LIMITS += [2**64 - 1, 2**64]
WORDS = """
    0 1 2 10 -1 -0 +1 --1 - 00 01 017 -017 08 0x0 0x1 0X1f -0x1F 0x 0xg 0x1e 0b11 0o7 1_000 \u0661
    1. 1.0 -2.0 .5 . 0.5 00.5 01.5 1e3 1E+3 1e-3 1.e3 .5e1 1e 1e+ e3 1.2.3 10f 10F 1.0f 1e3f 0f 01f
    1L 1ff 1d 1e39 -1e39 1e999 1e-999 3.4028235e38 3.4028236e38 16777217 18446744073709551616 0x1p3
    inf -inf INF Infinity -infinity infinit inff nan NaN -nan nanf
    true True t TRUE T false False f F yes -true ONE one -ONE MINUS FIRST "1" [1] {}
""".split()  # noqa: SIM905
STRINGS = [
    *(f'"\\{letter}"' for letter in "abfnrtv?\\'\"qNe8 "),
    *r"""
    "" '' "'" '"' "é€😀" "a"'b'"c" "#" "a 'a" "\" a 1 -"a" ["a"]
    "\0" "\5Hello" "\63" "\1234" "\303\251" "\x" "\x3world" "\x213" "\xc3\xA9" "\xc3""\xa9" "\X41"
    "\u00e9" "\u20AC" "\u0e9" "\U0001F600" "\U0010ffff" "\U1F600" "\Uffffffff"
    """.split(),  # noqa: SIM905
    *['"a\nb"', '"a\\\nb"', '"a\tb"', '"a\rb"', '"a\0b"', '"a" # note\n "b"'],
]
ANY = "[type.googleapis.com/forms.Forms]"
FORMS = {
    "space and comments": [
        *["", "#", "# note", "i32: 1 # note", "# a\n# b\ni32: 1", "# é\r\ni32: 1\r\n", "# a\r"],
        *(f"{space}i32{space}:{space}1{space}" for space in " \n\t\v\f\r\xa0\x1c\0"),
        *["// note", "/* note */", "real: - 2.0", "real: -\n # note\n 2.0", "real: - inf"],
        *["real: 2 . 0", "i32: - 0x1", "u32: - 0", "open: - 1", "i32: 1 0"],
        *["i32: 10 i64: 20", "i32: 10,i64: 20", "i32: 10[forms.extra]: 20", "i32: 10i64: 20"],
        *['text: "a"i32: 1', "real: 1.i32: 1", "child{}i32:1"],
    ],
    "words": [
        f"{name}: {word}"
        for name in ("real", "rough", "i32", "u64", "flag", "open")
        for word in WORDS
    ],
    "ranges": [
        f"{name}: {sign}{form % limit}"
        for name in (*INTEGER_FIELDS, "open")
        for sign, form in (("", "%d"), ("-", "0x%x"))
        for limit in LIMITS
    ]
    + ["closed: 1", "closed: FIRST", "closed: 0", "closed: 2", f"i32: {'0' * 5000}7"]
    + [f"i64: {'9' * 5000}", f"real: {'9' * 5000}"],
    "strings": [f"{name}: {string}" for name in ("text", "data") for string in STRINGS]
    + [r'data: "\377\xff"'],
    "fields": [
        *["i32 1", "i32:", "i32:: 1", ": 1", "I32: 1", "3: 1", "nope: 1", "i32: 1;", "i32: 1,"],
        *["i32: 1;;", "i32: 1,;", ";", "i32: 1 i32: 1", "i32: 0 i32: 1", "implicit: 1 implicit: 1"],
        *["child {}", "child: {}", "child <>", "child: < i32: 1 >", "child { i32: 1, };", "{}"],
        *["child {>", "child <}", "child {", "}", "child: 1", "child: [{}]", "child {} child {}"],
        *["numbers: []", "numbers: [1, 2]", "numbers [1]", "numbers: [1,]", "numbers: [,]"],
        *["numbers: [1 2]", "numbers: [1; 2]", "numbers: [[1]]", "numbers: [1", "numbers []"],
        *["numbers: 1 numbers: [2, -3] i32: 1 numbers: 4", "children []", "children: [{}, <>]"],
        *["children [{ i32: 1 }, {}] children {}", "children [{} {}]", "children: [1]"],
        *["MyGroup { value: 1 }", "MyGroup: <>", "mygroup {}", "MYGROUP {}", "Child {}"],
        *['left: "a"', "right {}", 'left: "a" right {}', 'left: "" left: ""', "needy { id: 0 }"],
    ],
    "reserved names": [
        f"retired{value} i32: 1"
        for value in (
            *[": 1", ": -1.5f", ": -inf", ": NAME", ': "a" "b"', ": []", ": [1, A]", " {}", ": <>"],
            *[" { a: 1 b { [c.d]: 2 } }", ": [{}, <>]", " 1", ": 1_0", ": 0x", ': -"a"', " {"],
        )
    ],
    "maps": [
        *['counts { key: "a" value: 1 }', 'counts: [{ key: "a" }, { value: 2 }]', "counts {}"],
        *['counts { key: "a" value: 1 } counts { value: 2 key: "a" }', "counts { other: 1 }"],
        *['counts { key: "a" key: "b" }', 'counts { "a": 1 }', "nodes { key: -1 }"],
        "nodes { key: 1 value { i32: 1 } } nodes { key: 1 value { i64: 2 } }",
    ],
    "extensions": [
        *["[forms.extra]: 1", "[ forms . extra ] : 1", "[forms # note\n.extra]: 1", "extra: 1"],
        *["[forms.more] { [forms.extra]: 1 }", "[extra]: 1", "[.forms.extra]: 1", "[]: 1"],
        *["[forms.absent]: 1", "[forms.extra: 1", "[forms.extra]: 1 [forms.extra]: 1"],
        *["needy { id: 1 [forms.extra]: 1 }", "[forms.ex tra]: 1"],
    ],
    "Any": [
        f"any {{ {inside} }}"
        for inside in (
            *[f"{ANY} {{ i64: 2 i32: 1 }}", f"{ANY}: <>", f"{ANY} {{ any {{ {ANY} {{}} }} }}"],
            *[f"{ANY} {{}};", f"{ANY}: 1", f"{ANY} [{{}}]", f"{ANY} {{}} {ANY} {{}}"],
            *[f'type_url: "a" {ANY} {{}}', f'{ANY} {{ i32: 1 }} value: "a"', "[forms.Forms] {}"],
            *[r'type_url: "a/forms.Forms" value: "\x18\x01"', "[/forms.Forms] {}"],
            *["[type.googleapis.com/forms.Absent] {}", "[example.com/forms.Forms] {}"],
            "[ type.googleapis.com / # note\n forms.Forms ] {}",
        )
    ]
    + [f"{ANY} {{}}"],
}
# The specification forbids these, and protoc lets them pass.
ONLY_PROTOC_TAKES = [
    "implicit: 0 implicit: 1",  # a singular field twice
    r'data: "\400"',  # no byte
    r'data: "\ud83d\ude00"',  # surrogates
    r'data: "\U00110000"',  # no character
    r'text: "\xff"',  # not UTF-8
    "any { [type.googleapis.com/forms.Needy] {} }",  # no required field
    "# note\ri32: 1",  # a comment to protoc, and two lines to an editor
]
# The specification allows these, and protoc refuses them.
ONLY_WE_TAKE = ["retired: -NAME", "retired [{}]"]


@pytest.fixture(scope="module")
def forms(tmp_path_factory):
    path = tmp_path_factory.mktemp("forms") / "forms.binpb"
    assert protoc.main(["protoc", f"-o{path}", "--include_imports", *SOURCES]) == 0
    pool = descriptor_pool.DescriptorPool()
    for file in FileDescriptorSet.FromString(path.read_bytes()).file:
        pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("forms.Forms")), path


@pytest.fixture
def read_by_both(forms, tmp_path, capfdbinary):
    """Gives our bytes and protoc's, with `None` for a refusal. protoc runs in this process."""
    raw_class, descriptors = forms
    command = ["protoc", f"--descriptor_set_in={descriptors}", "--encode=forms.Forms"]
    source, stdin = tmp_path / "input", os.dup(0)

    def read(text):
        source.write_bytes(text.encode())
        with source.open("rb") as file:
            os.dup2(file.fileno(), 0)
        status, output = protoc.main([*command, "forms.proto"]), capfdbinary.readouterr().out
        try:
            ours = from_text(raw_class, text).SerializePartialToString(deterministic=True)
        except DecodeError:
            ours = None
        return ours, None if status else output

    yield read
    os.dup2(stdin, 0)
    os.close(stdin)


@pytest.mark.parametrize("section", FORMS)
def test_we_agree_with_protoc(forms, read_by_both, section):
    disagreements, refusals = [], 0
    for text in FORMS[section]:
        ours, theirs = read_by_both(text)
        if theirs is not None:
            theirs = forms[0].FromString(theirs).SerializePartialToString(deterministic=True)
        refusals += theirs is None
        if ours != theirs:
            disagreements.append((text, ours, theirs))
    assert disagreements == []
    assert 0 < refusals < len(FORMS[section])


def test_where_protoc_leaves_the_specification_we_keep_to_it(read_by_both):
    verdicts = {
        text: [result is not None for result in read_by_both(text)]
        for text in ONLY_PROTOC_TAKES + ONLY_WE_TAKE
    }
    assert verdicts == {text: [text in ONLY_WE_TAKE, text not in ONLY_WE_TAKE] for text in verdicts}
