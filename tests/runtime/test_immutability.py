"""Reads never write, and nothing changes a message once it is built."""

import pytest

from generated.gallery import Leaf, Parcel, Tree, customs, handlers, transit
from generated.shop import Order
from tests.support.samples import full_parcel, full_tree


def frozen(tree):
    return tree.build() if isinstance(tree, Tree.Builder | Parcel.Builder) else tree


def test_reading_an_unset_message_gives_the_default_instance(view):
    tree = view(Tree(width=1))
    assert tree.get_graft().get_top().get_leaf() is Leaf.get_default_instance()
    assert tree.get_top() is Tree.get_default_instance()
    assert tree.get_top_or_builder().get_leaf_or_builder().get_size() == 0
    assert tree.get_field("last_leaf") == Leaf()
    assert frozen(tree).to_bytes() == Tree(width=1).to_bytes()


@pytest.mark.parametrize(
    ("field", "key"), [("counts", "z"), ("harvests", 0), ("named", "z"), ("answers", False)]
)
@pytest.mark.parametrize("start", [Tree(), full_tree()], ids=["empty", "full"])
def test_looking_for_a_key_does_not_insert_it(start, field, key, view):
    tree, before = view(start), start.to_bytes(deterministic=True)
    for entries in (getattr(tree, field), tree.get_field(field)):
        with pytest.raises(KeyError) as raised:
            entries[key]
        assert raised.value.args == (key,)
        assert (key, 0) not in entries.items()
        assert key not in entries.keys()  # noqa: SIM118
        assert entries.get(key) is None
    assert frozen(tree).to_bytes(deterministic=True) == before


def test_looking_into_a_struct_does_not_insert(view):
    tree = view(full_tree())
    with pytest.raises(KeyError):
        tree.get_notes().fields["missing"]
    assert tree.get_notes().to_python() == {"k": [1.0]}


def test_reading_unset_extensions_does_not_set_them(view):
    parcel = view(Parcel(id="p"))
    assert parcel.get_extension(customs).get_office() == ""
    assert parcel.get_extension(handlers) == parcel.get_extension(transit) == []
    assert len(parcel.get_all_fields()) == 1
    assert frozen(parcel) == Parcel(id="p")
    assert frozen(parcel).to_dict() == {"id": "p"}


@pytest.mark.parametrize("finish", ["build", "build_partial"])
def test_a_builder_cannot_change_what_it_built(finish):
    source = full_tree()
    builder = source.to_builder()
    children = [
        builder.get_graft_builder(),
        builder.get_top_builder(),
        builder.get_branches_builder(0),
        builder.put_named_builder_if_absent("left"),
    ]
    built = getattr(builder, finish)()
    for target in (*children, builder):
        target.set_name("changed").add_rings(0).put_counts("a", 9).clear()
    assert source == built == full_tree()


def test_a_builder_cannot_change_the_extensions_that_it_built():
    builder = full_parcel().to_builder()
    built = builder.build()
    builder.set_extension(handlers, 0, "other").add_extension(handlers, "more")
    builder.merge_from(Parcel(id="q").to_builder().set_extension(customs, built.get_stamp()))
    assert built == full_parcel()


def test_arguments_are_copied():
    rings, counts, seed = [1], {"a": 1}, bytearray(b"ab")
    tree = Tree(rings=rings, counts=counts, seed=seed, blobs=[memoryview(seed)])
    rings.append(2)
    counts.clear()
    seed[0] = 0
    assert tree == Tree(rings=[1], counts={"a": 1}, seed=b"ab", blobs=[b"ab"])


def test_a_parsed_buffer_is_copied():
    buffer = bytearray(Tree(name="oak" * 50).to_bytes())
    tree, builder = Tree.parse_from(buffer), Tree.new_builder().merge_from(memoryview(buffer))
    buffer[:] = bytes(len(buffer))
    assert tree.name == builder.name == "oak" * 50


@pytest.mark.parametrize(
    "read",
    [
        lambda b: b.get_graft(),
        lambda b: b.graft,
        lambda b: b.crown[1],
        lambda b: b.get_branches(0),
        lambda b: b.branches[0],
        lambda b: b.branches[:][0],
        lambda b: next(iter(b.branches)),
        lambda b: next(reversed(b.branches)),
        lambda b: b.named["k"],
        lambda b: b.get_named_or_throw("k"),
        lambda b: b.get_named_or_default("k", None),
        lambda b: next(iter(b.named.values())),
        lambda b: b.get_field("graft"),
        lambda b: b.get_field("named")["k"],
        lambda b: b.get_repeated_field("branches", 0),
        lambda b: next(iter(b.get_all_fields().values())),
    ],
)
def test_a_message_read_from_a_builder_is_a_snapshot(read):
    builder = Tree.new_builder()
    children = [
        builder.get_graft_builder(),
        builder.get_top_builder(),
        builder.add_branches_builder(),
        builder.put_named_builder_if_absent("k"),
    ]
    snapshot = read(builder)
    for child in children:
        child.set_small(1).add_rings(1)
    assert snapshot == Tree()


@pytest.mark.parametrize(
    "give",
    [
        lambda b: Tree(graft=b),
        lambda b: Tree(branches=[b]),
        lambda b: Tree(named={"k": b}),
        lambda b: Tree.new_builder().set_graft(b),
        lambda b: Tree.new_builder().merge_graft(b),
        lambda b: Tree.new_builder().add_branches(b),
        lambda b: Tree.new_builder().add_branches(0, b),
        lambda b: Tree.new_builder().add_all_branches([b]),
        lambda b: Tree(branches=[Tree()]).to_builder().set_branches(0, b),
        lambda b: Tree.new_builder().put_named("k", b),
        lambda b: Tree.new_builder().put_all_named({"k": b}),
        lambda b: Tree.new_builder().set_field("graft", b),
        lambda b: Tree.new_builder().merge_from(b),
        Tree.new_builder,
    ],
)
def test_a_builder_that_is_given_is_built(give):
    given = Tree.new_builder().add_rings(1)
    holder = give(given)
    given.add_rings(2)
    assert frozen(holder) == frozen(give(Tree(rings=[1])))


def test_editing_a_message_that_was_set_leaves_the_original():
    leaf = Leaf(size=1)
    builder = Tree.new_builder().set_leaf(leaf).set_last_leaf(leaf)
    builder.get_leaf_builder().set_size(2)
    assert (leaf.size, builder.leaf.size, builder.last_leaf.size) == (1, 2, 1)


def test_a_reused_builder_in_a_generator_gives_each_state():
    item = Order.Item.new_builder()
    order = Order(items=(item.set_quantity(number) for number in (1, 2, 3)))
    assert [item.quantity for item in order.items] == [1, 2, 3]


def test_a_dict_of_a_message_is_a_copy():
    tree = full_tree()
    tree.to_dict()["rings"].clear()
    tree.get_notes().to_python()["k"].clear()
    assert tree == full_tree()
