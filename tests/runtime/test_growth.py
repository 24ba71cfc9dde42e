"""Small operations on large messages do a small amount of work, counted and not timed."""

import pytest

from generated.gallery import Leaf, Tree
from orbuilder.runtime._fields import lists
from orbuilder.runtime._upb import upb
from tests.support.samples import record

SIZE = 20_000


@pytest.fixture(scope="module")
def large():
    words = [f"word {number}" for number in range(SIZE)]
    return Tree(name="n", words=words, counts=dict.fromkeys(words, 1), branches=[Tree()] * SIZE)


def test_replacing_each_message_moves_almost_none(large, monkeypatch):
    moves, insert = [], lists._insert_blank
    monkeypatch.setattr(lists, "_insert_blank", lambda *a: moves.append(1) or insert(*a))
    builder = large.to_builder()
    for index, branch in enumerate(builder.branches):
        builder.set_branches(index, Tree(small=branch.small + index))
    assert [branch.small for branch in builder.branches] == list(range(SIZE))
    assert len(moves) <= 1


def test_a_masked_merge_touches_only_what_it_names(large, monkeypatch):
    sizes, serialize = [], upb.serialize
    monkeypatch.setattr(upb, "deep_copy", None)
    monkeypatch.setattr(upb, "serialize", lambda r: sizes.append(len(serialize(r))) or serialize(r))
    mask = Tree.mask_of("name", "counts.`word 7`")
    builder = Tree.new_builder().merge_from(large, mask=mask)
    assert (builder.name, builder.counts) == ("n", {"word 7": 1})
    assert sum(sizes) < 100


@pytest.mark.parametrize("wrap", [lambda leaf: leaf, lambda leaf: Tree(top=Tree(leaf=leaf))])
def test_unknown_fields_spread_hashes(wrap):
    assert len({hash(wrap(Leaf.parse_from(record(99, n)))) for n in range(500)}) == 500


def test_a_padded_varint_hashes_as_the_number_that_it_is():
    short, padded = Leaf.parse_from(b"\x98\x06\x01"), Leaf.parse_from(b"\x98\x06\x81\x00")
    assert (short, hash(short)) == (padded, hash(padded))


def test_a_long_run_of_backslashes_is_read():
    """A reader that is quadratic in them would need hours."""
    assert Tree.from_text('name: "' + "\\\\" * 500_000 + '"').name == "\\" * 500_000
