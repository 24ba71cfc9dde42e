"""Deep messages: one limit, so that whatever is built can be read back."""

import io
import pickle

import pytest
from google.protobuf.message import DecodeError, EncodeError

from generated.gallery import Leaf, Tree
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
        except EncodeError:
            break
    assert "small=1" in repr(tree)
    assert Tree.from_text(str(tree)) == Tree.from_json(tree.to_json()) == tree


# Each puts a message into a builder, so many levels below it.
PLACES = {
    "set": (1, lambda builder, tree: builder.set_graft(tree)),
    "set a builder": (1, lambda builder, tree: builder.set_top(tree.to_builder())),
    "merge": (0, lambda builder, tree: builder.merge_from(tree)),
    "merge bytes": (0, lambda builder, tree: builder.merge_from(bytes(tree))),
    "merge a field": (1, lambda builder, tree: builder.merge_graft(tree)),
    "merge by mask": (0, lambda builder, tree: builder.merge_from(tree, mask=Tree.mask_of("*"))),
    "add": (1, lambda builder, tree: builder.add_branches(tree)),
    "insert": (1, lambda builder, tree: builder.add_branches(0, tree)),
    "add all": (1, lambda builder, tree: builder.add_all_branches([Tree(), tree])),
    "set all": (1, lambda builder, tree: builder.set_all_branches([tree])),
    "put": (2, lambda builder, tree: builder.put_named("k", tree)),
    "put all": (2, lambda builder, tree: builder.put_all_named({"k": tree})),
    "by reflection": (1, lambda builder, tree: builder.set_field("graft", tree)),
}


@pytest.mark.parametrize("above", [1, 40, 97])
@pytest.mark.parametrize("place", PLACES)
def test_a_builder_takes_exactly_what_can_be_read_back(place, above):
    levels, store = PLACES[place]
    root = builder = Tree.new_builder()
    for _ in range(above):
        builder = builder.get_graft_builder()
    with pytest.raises(EncodeError, match="100 deep"):
        store(builder, chain(101 - above - levels))
    assert root.build() == chain(above)
    store(builder, chain(100 - above - levels))
    assert pickle.loads(pickle.dumps(root.build())) == root.build() != chain(above)


@pytest.mark.parametrize(
    ("levels", "make"),
    [
        (1, lambda tree: Tree(graft=tree)),
        (1, lambda tree: Tree(crown=("top", tree))),
        (1, lambda tree: Tree(branches=[tree])),
        (2, lambda tree: Tree(named={"k": tree})),
        (1, lambda tree: Tree().replace(graft=tree)),
    ],
)
def test_so_does_a_constructor(levels, make):
    deepest = make(chain(100 - levels))
    assert Tree.parse_from(bytes(deepest)) == deepest
    with pytest.raises(EncodeError, match="100 deep"):
        make(chain(101 - levels))


@pytest.mark.parametrize(
    "deeper",
    [
        lambda builder: builder.get_graft_builder(),
        lambda builder: builder.add_branches_builder(),
        lambda builder: builder.put_named_builder_if_absent("k"),
        lambda builder: builder.edit_leaf(lambda leaf: leaf),
        lambda builder: builder.set_leaf(Leaf()),
        lambda builder: builder.put_counts("an entry is a level", 1),
    ],
)
def test_the_deepest_builder_takes_no_message(deeper):
    root = builder = Tree.new_builder()
    for _ in range(100):
        builder = builder.get_graft_builder()
    with pytest.raises(EncodeError):
        deeper(builder)
    assert root.build() == chain(100)


@pytest.mark.parametrize(
    "step", ["get_graft_builder()", "add_branches_builder()", "put_named_builder_if_absent('k')"]
)
def test_the_deepest_message_fits_a_small_stack(step):
    code = f"""
        import contextlib, copy, threading
        from google.protobuf.message import EncodeError
        from generated.gallery import Tree

        def work():
            root = builder = Tree.new_builder()
            with contextlib.suppress(EncodeError):
                while True:
                    builder = builder.{step}
            tree = root.build()
            assert tree == copy.copy(root).build() and tree.is_initialized() and repr(tree)
            assert hash(tree) == hash(root.build()) and Tree.from_text(str(tree)) == tree
            del root, builder, tree
            print("survived")

        threading.stack_size(2**20)
        threading.Thread(target=work).start()
    """
    assert run_python(code) == "survived"
