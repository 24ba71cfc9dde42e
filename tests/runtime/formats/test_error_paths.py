import math

import pytest

from generated.gallery import Tree
from orbuilder.runtime import FieldDecodeError, FieldEncodeError
from orbuilder.runtime.wkt import Struct


def test_text_gives_the_index_of_a_message():
    with pytest.raises(FieldDecodeError) as caught:
        Tree.from_text("branches {} branches { small: 1.5 }")
    assert caught.value.path == ("branches", 1, "small")


def test_writing_gives_the_place_inside_a_struct():
    with pytest.raises(FieldEncodeError) as caught:
        Struct.from_python({"a": {"b": [1, math.nan]}}).to_json()
    assert caught.value.path == ("a", "b", 1)
