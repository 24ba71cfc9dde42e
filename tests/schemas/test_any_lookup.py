"""JSON and text find the type in an `Any` without its module having been imported."""

import pytest

from tests.support.descriptors import write_tree
from tests.support.packages import generate, run

FILES = {
    "post/envelope.proto": """syntax = "proto3"; package post; import "google/protobuf/any.proto";
        message Envelope { google.protobuf.Any content = 1; }""",
    "paper/letter.proto": """syntax = "proto3"; package paper;
        message Letter { message Page { int32 number = 1; } }""",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("any")
    generate(write_tree(folder / "protos", FILES), folder / "out")
    return folder


@pytest.mark.parametrize(
    ("name", "json", "text"),
    [
        ("paper.Letter.Page", {"number": 7}, "number: 7"),
        ("google.protobuf.Duration", {"value": "7s"}, "seconds: 7"),
    ],
)
@pytest.mark.parametrize("first", ["from_dict", "from_text", "to_dict", "to_text"])
def test_each_format_finds_it_first(folder, name, json, text, first):
    url = f"type.googleapis.com/{name}"
    data, text = {"content": {"@type": url, **json}}, f"content {{ [{url}] {{ {text} }} }}"
    code = f"""
        import sys
        from out.post import Envelope
        from orbuilder.runtime.wkt import Any
        assert "out.paper.letter_proto" not in sys.modules
        envelope = Envelope(content=Any(type_url={url!r}, value=bytes([8, 7])))
        from_dict = lambda: Envelope.from_dict({data!r}) == envelope
        from_text = lambda: Envelope.from_text({text!r}) == envelope
        to_dict = lambda: envelope.to_dict() == {data!r}
        to_text = lambda: envelope.to_text(single_line=True) == {text!r}
        print({first}())
        """
    assert run(folder, code) == "True"


def test_a_name_from_data_imports_nothing_else(folder):
    code = """
        import sys
        from out.post import Envelope
        from orbuilder.runtime import FieldDecodeError
        try:
            Envelope.from_dict({"content": {"@type": "type.googleapis.com/colorsys.Color"}})
        except FieldDecodeError as error:
            print(error.path, "colorsys" in sys.modules)
        """
    assert run(folder, code) == "('content',) False"
