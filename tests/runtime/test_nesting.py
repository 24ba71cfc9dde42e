"""Deep messages: one limit for what is read in, and never a crash."""

import io
import pickle

import pytest
from google.protobuf.message import DecodeError, EncodeError

from generated.gallery import Tree
from tests.support.fresh_process import run_python
from tests.support.samples import grafted, varint


def chain(depth):
    root = builder = Tree.new_builder()
    for _ in range(depth):
        builder = builder.get_graft_builder()
    return root.build()


def as_dict(depth):
    return {"graft": as_dict(depth - 1)} if depth else {}


WAYS_IN = {
    "bytes": lambda n: Tree.parse_from(grafted(n)),
    "stream": lambda n: Tree.parse_delimited_from(io.BytesIO(varint(len(grafted(n))) + grafted(n))),
    "json": lambda n: Tree.from_json('{"graft":' * n + "{}" + "}" * n),
    "dict": lambda n: Tree.from_dict(as_dict(n)),
    "text": lambda n: Tree.from_text("graft {" * n + "}" * n),
    "merge bytes": lambda n: Tree.new_builder().merge_from(grafted(n)).build(),
    "merge": lambda n: Tree.new_builder().merge_from(chain(n)).build(),
    "merge field": lambda n: Tree.new_builder().merge_graft(chain(n)).get_graft(),
    "mask": lambda n: Tree.new_builder().merge_from(chain(n), mask=Tree.mask_of("graft")).build(),
    "pickle": lambda n: pickle.loads(pickle.dumps(chain(n))),
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_the_limit_is_100(way):
    assert WAYS_IN[way](100) == chain(100)
    for depth in (101, 300):
        with pytest.raises(DecodeError):
            WAYS_IN[way](depth)


@pytest.mark.parametrize(
    "wrap", [lambda t: Tree(graft=t), lambda t: Tree(branches=[t]), lambda t: Tree(named={"": t})]
)
def test_whatever_parses_can_be_printed(wrap):
    tree = Tree(small=1)
    for _ in range(100):
        try:
            tree = Tree.parse_from(bytes(wrap(tree)))
        except DecodeError:
            break
    assert "small=1" in repr(tree)
    assert Tree.from_text(str(tree)) == Tree.from_json(tree.to_json()) == tree


def test_a_deeper_message_can_still_be_placed():
    deep = chain(300)
    builder = Tree(graft=deep, branches=[deep], named={"k": deep}).to_builder()
    tree = builder.add_branches(0, deep).set_branches(1, deep).set_top(deep).build()
    assert [tree.graft, tree.top, tree.named["k"], *tree.branches] == [deep] * 5
    assert deep.to_bytes() == grafted(300)


def test_builders_stop_nesting_before_the_stack_overflows():
    code = """
        from google.protobuf.message import EncodeError
        from generated.gallery import Tree

        root = builder = Tree.new_builder()
        for _ in range(500):
            builder = builder.get_graft_builder()
        tree = root.build()
        for deeper in (
            builder.get_graft_builder,
            builder.add_branches_builder,
            lambda: builder.put_named_builder_if_absent("k"),
        ):
            try:
                deeper()
            except EncodeError:
                print("refused, and", "unchanged" if root.build() == tree else "changed")
        assert {tree} == {tree.to_builder().build()} and tree.to_bytes()
    """
    assert run_python(code).splitlines() == ["refused, and unchanged"] * 3


def test_stacking_deep_messages_does_not_crash():
    code = """
        from google.protobuf.message import EncodeError
        from generated.gallery import Tree

        tree = Tree()
        try:
            for _ in range(20):
                root = builder = Tree.new_builder()
                for _ in range(450):
                    builder = builder.get_graft_builder()
                builder.set_graft(tree)
                tree = root.build()
                assert tree == root.build() and tree.to_bytes()
        except EncodeError:
            print("refused")
    """
    assert run_python(code) == "refused"


@pytest.mark.parametrize("show", [str, repr])
def test_printing_a_deeper_message_does_not_exhaust_the_stack(show):
    try:
        text = show(chain(500))
    except EncodeError as error:
        text = str(error)
    assert "graft" in text or "100" in text


@pytest.mark.parametrize(
    "step", ["get_graft_builder()", "add_branches_builder()", "put_named_builder_if_absent('k')"]
)
def test_the_deepest_message_fits_a_small_stack(step):
    code = f"""
        import copy, threading
        from google.protobuf.message import EncodeError
        from generated.gallery import Tree

        def deepest(innermost):
            root = builder = Tree.new_builder()
            try:
                while True:
                    builder = builder.{step}
            except EncodeError:
                return root, builder.set_graft(innermost)

        def work():
            half = Tree.new_builder()
            inner = half
            for _ in range(499):
                inner = inner.{step}
            root, leaf = deepest(half.build())
            tree = root.build()
            assert tree == copy.copy(root).build() and tree.is_initialized()
            assert hash(tree) == hash(root.build()) and tree.to_bytes(deterministic=True)
            del root, leaf, tree, half, inner
            print("survived")

        threading.stack_size(2**20)
        threading.Thread(target=work).start()
    """
    assert run_python(code) == "survived"
