import ast

from hypothesis import given, settings
from hypothesis import strategies as st

from orbuilder.compiler.python import literals

PIECES = ['"', "'", "\\", "\n", "\r", "\0", "\x0c", "\u2028", "\u202e", "#", " ", "a", "é", "{"]
PIECES += ["type:", "ignore", "mypy:", "noqa"]
texts = st.lists(st.sampled_from(PIECES)).map("".join)


@settings(derandomize=True, database=None, max_examples=300)
@given(texts)
def test_text_stays_text(text):
    sources = {
        literals.string(text): text,
        literals.binary(text.encode()): text.encode(),
        literals.docstring("x" + text): "x" + text + ("\n" if "\n" in text else ""),
    }
    for source, value in sources.items():
        assert ast.literal_eval(source) == value
        assert source.replace("\n", "").isprintable()
        assert "type: ignore" not in source
        assert "# mypy:" not in source
