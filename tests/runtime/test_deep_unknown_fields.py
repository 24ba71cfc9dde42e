"""upb stops discarding unknown fields some 60 levels down, where messages may still go on."""

import pytest

from generated.gallery import Tree
from orbuilder.runtime import discard_unknown_fields, redacted


@pytest.mark.parametrize("function", [discard_unknown_fields, redacted])
@pytest.mark.parametrize("field", ["graft", "named"])
def test_unknown_fields_go_at_any_depth(function, field):
    newer, older = Tree.parse_from(b"\xf8\x07\x01"), Tree()
    for _ in range(95 if field == "graft" else 48):
        newer, older = (
            Tree(**{field: tree if field == "graft" else {"k": tree}}) for tree in (newer, older)
        )
        assert function(newer) == older
