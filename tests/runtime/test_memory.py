"""What holds memory, and what does not. Each case is measured in a process of its own."""

import sys
import textwrap

import pytest

from tests.support.fresh_process import run_python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

PRELUDE = """
import ctypes
from generated.gallery import Leaf, Tree
from tests.support.fresh_process import resident_mib
"""


def growth(setup, work):
    """How many more MiB the process holds after `work` than before it."""
    # The C library may keep what was freed, unless it is asked to give it back.
    trim = "getattr(ctypes.CDLL(None), 'malloc_trim', int)(0)"
    steps = [setup, trim, "start = resident_mib()", work, trim, "print(resident_mib() - start)"]
    return float(run_python("\n".join([PRELUDE, *map(textwrap.dedent, steps)])))


def test_a_message_holds_none_of_its_builders_garbage():
    work = """
        builder = Tree.new_builder()
        leaf = builder.get_leaf_builder()
        for number in range(1_000_000):
            leaf.set_note(text)
        kept = [builder.build(), builder.build_partial(), builder.get_leaf(), leaf.build()]
        kept += [builder.clone(), Tree(leaf=leaf), builder.get_field("leaf")]
        del builder, leaf
        assert kept[0] == Tree(leaf=Leaf(note=text))
    """
    assert growth("text = 'x' * 100", work) < 10


def test_clearing_a_builder_frees_its_garbage():
    work = """
        for _ in range(1000):
            builder.set_name(text)
        builder.clear()
    """
    assert growth("text = 'x' * 100_000; builder = Tree.new_builder()", work) < 10


def test_editing_in_a_chain_of_messages_keeps_no_history():
    work = """
        for number in range(1000):
            tree = tree.to_builder().set_name(text).set_small(number).build()
    """
    assert growth("text = 'x' * 100_000; tree = Tree()", work) < 10


def test_replace_keeps_nothing_of_what_it_displaces():
    setup = """
        text = "x" * 10**6
        cases = [
            (Tree(name=text), {"name": ""}),
            (Tree(words=[text]), {"words": []}),
            (Tree(rings=range(250_000)), {"rings": []}),
            (Tree(counts={text: 1}), {"counts": {}}),
            (Tree(named={"k": Tree(name=text)}), {"named": {}}),
            (Tree(graft=Tree(name=text)), {"graft": None}),
            (Tree(shape=text), {"width": 1}),
            (Tree(shape=text), {"crown": None}),
        ]
    """
    work = "kept = [tree.replace(**changes) for tree, changes in cases for _ in range(30)]"
    assert growth(setup, work) < 10


def test_a_long_delimited_stream():
    setup = """
        import io

        class Endless:
            def read(self, size):
                if one.tell() == length:
                    one.seek(0)
                return one.read(size)

        one = io.BytesIO()
        Leaf(note="x" * 400).write_delimited_to(one)
        length = one.tell()
        leaves = Leaf.iter_delimited(Endless())
    """
    work = "assert sum(len(next(leaves).note) for _ in range(300_000)) == 120_000_000"
    assert growth(setup, work) < 5


def test_getters_copy_nothing_but_their_value():
    setup = """
        big = Tree(
            seed=bytes(4_000_000),
            rings=range(200_000),
            counts=dict.fromkeys(map(str, range(50_000)), 1),
            leaf=Leaf(size=1),
            branches=[Tree(small=1)] * 5_000,
        )
        tree = Tree(graft=big, branches=[big], named={"k": big})
        builder = big.to_builder()
    """
    work = """
        kept = [
            [tree.graft, tree.get_branches(0), tree.branches[0], tree.named["k"]]
            + [part for b in (big, builder) for part in (b.rings, b.counts, b.branches, b.leaf)]
            + [builder.get_branches(0), builder.branches[0], builder.get_field("rings")]
            for _ in range(50)
        ]
    """
    assert growth(setup, work) < 5


def test_reading_does_not_grow_a_message():
    setup = """
        from tests.support.samples import full_tree
        tree, other, key = full_tree(), full_tree(), "k" * 2000
    """
    work = """
        for _ in range(20_000):
            assert tree == other and key not in tree.named and tree.counts.get(key) is None
            assert not tree.get_graft().get_graft().words and not tree.graft.counts
    """
    assert growth(setup, work) < 5
