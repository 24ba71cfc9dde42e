"""The generated accessors of each kind of field."""

import pytest

from generated.gallery import Leaf, LeafOrBuilder, Season, Tree
from tests.support.samples import full_tree

SCALARS = [
    ("small", 0, [-(2**31), 2**31 - 1]),
    ("large", 0, [-(2**63), 2**63 - 1]),
    ("small_count", 0, [2**32 - 1]),
    ("large_count", 0, [2**64 - 1]),
    ("rough", 0.0, [-0.25, float("inf")]),
    ("exact", 0.0, [0.1, 5e-324]),
    ("alive", False, [True]),
    ("name", "", ["a\0b", "\U0001f333"]),
    ("seed", b"", [b"\xff\x00"]),
    ("season", Season.WINTER, [Season.MONSOON]),
]
LISTS = [
    ("rings", 1, -2),
    ("heights", 0.5, -1.0),
    ("flags", True, False),
    ("words", "ä", ""),
    ("blobs", b"\xff", b""),
    ("seasons", Season.MONSOON, Season.WINTER),
    ("branches", Tree(small=1), Tree()),
]
MAPS = [
    ("counts", "", "b", 0, 5),
    ("harvests", 0, -(2**63), Season.WINTER, Season.AUTUMN),
    ("named", "", "ä", Tree(), Tree(small=1)),
    ("answers", False, True, "", "yes"),
]


def methods_of(target, field):
    """Calls an accessor by its pattern, such as `get_{}_count`."""
    return lambda pattern, *arguments: getattr(target, pattern.format(field))(*arguments)


@pytest.mark.parametrize(("field", "default", "values"), SCALARS)
def test_scalar(field, default, values):
    builder = Tree.new_builder()
    call = methods_of(builder, field)
    assert call("get_{}") == getattr(builder, field) == default
    assert not hasattr(builder, f"has_{field}")
    for value in values:
        assert call("set_{}", value) is builder
        assert builder.build() == Tree(**{field: value})
        for tree in (builder, builder.build(), Tree.parse_from(builder.build().to_bytes())):
            for found in (getattr(tree, field), methods_of(tree, field)("get_{}")):
                assert (found, type(found)) == (value, type(value))
    assert call("clear_{}") is builder
    assert builder.build() == Tree()


def test_optional_scalar():
    builder = Tree.new_builder()
    assert (builder.has_age(), builder.get_age(), builder.age) == (False, 0, None)
    tree = builder.set_age(0).build()
    assert (tree.has_age(), tree.get_age(), tree.age) == (True, 0, 0)
    assert not builder.clear_age().has_age()
    assert [name for name in dir(Tree) if name.endswith("Case")] == ["CrownCase"]


def test_string_as_bytes(view):
    builder = Tree.new_builder().set_name_bytes("ä".encode()).add_words_bytes("ö".encode())
    tree = view(builder.build())
    assert (tree.name, tree.get_name_bytes()) == ("ä", b"\xc3\xa4")
    assert (tree.words, tree.get_words_bytes(0)) == (["ö"], b"\xc3\xb6")


def test_open_enum_as_number(view):
    tree = view(Tree.new_builder().set_season_value(-1).build())
    assert (tree.get_season(), tree.get_season_value()) == (Season.MONSOON, -1)


def test_open_enum_list_as_numbers(view):
    builder = Tree.new_builder().add_seasons_value(0).add_all_seasons_value([1, 77])
    tree = view(builder.set_seasons_value(0, 3).build())
    assert tree.get_seasons_value_list() == [3, 1, 77]
    assert tree.get_seasons_list() == [Season.AUTUMN, Season.SPRING, Season.UNRECOGNIZED]
    assert (tree.get_seasons(2), tree.get_seasons_value(2)) == (Season.UNRECOGNIZED, 77)


def test_open_enum_map_as_numbers(view):
    tree = view(Tree.new_builder().put_harvests_value(1, 77).put_all_harvests_value({2: 0}).build())
    assert tree.get_harvests_value_map() == {1: 77, 2: 0}
    assert tree.get_harvests_map() == {1: Season.UNRECOGNIZED, 2: Season.WINTER}
    assert tree.get_harvests_value_or_throw(1) == 77
    assert tree.get_harvests_value_or_default(2, None) == 0
    assert tree.get_harvests_value_or_default(3, None) is None
    with pytest.raises(KeyError):
        tree.get_harvests_value_or_throw(3)


def test_message():
    builder = Tree.new_builder()
    assert (builder.has_leaf(), builder.leaf) == (False, None)
    assert builder.set_leaf(Leaf(size=1)) is builder
    assert builder.merge_leaf(Leaf(note="n")) is builder
    for tree in (builder, builder.build()):
        assert tree.has_leaf()
        assert tree.get_leaf() == tree.leaf == Leaf(size=1, note="n")
        assert isinstance(tree.get_leaf_or_builder(), LeafOrBuilder)
        assert tree.get_leaf_or_builder().get_note() == "n"
    assert builder.set_leaf(Leaf.new_builder().set_size(2)).leaf == Leaf(size=2)
    assert builder.clear_leaf() is builder
    assert builder.build() == Tree()


@pytest.mark.parametrize("method", ["set_leaf", "merge_leaf", "set_last_leaf", "merge_last_leaf"])
def test_an_empty_message_is_present(method):
    tree = getattr(Tree.new_builder(), method)(Leaf()).build()
    assert getattr(tree, method.partition("_")[2]) == Leaf()


@pytest.mark.parametrize(("field", "a", "b"), LISTS)
def test_list(field, a, b, view):
    builder = Tree.new_builder()
    edit = methods_of(builder, field)
    assert edit("add_{}", a) is builder
    assert edit("add_all_{}", iter([a, b, b])) is builder
    assert edit("set_{}", 1, b) is builder
    assert edit("set_{}", -1, a) is builder
    tree = view(builder.build())
    read = methods_of(tree, field)
    assert read("get_{}_count") == 4
    assert read("get_{}_list") == getattr(tree, field) == [a, b, b, a]
    assert [read("get_{}", index) for index in range(-4, 4)] == [a, b, b, a] * 2
    assert type(read("get_{}", 0)) is type(a)
    assert edit("clear_{}") is builder
    assert builder.build() == Tree()


@pytest.mark.parametrize(("field", "a", "b"), LISTS)
@pytest.mark.parametrize("index", [2, -3, 2**32, -(2**32)])
def test_reading_outside_a_list(field, a, b, index, view):
    for tree in (view(Tree()), view(Tree(**{field: [a, b]}))):
        with pytest.raises(IndexError):
            methods_of(tree, field)("get_{}", index)
        with pytest.raises(IndexError):
            getattr(tree, field)[index]


@pytest.mark.parametrize("index", [slice(0, 1), "0", 0.0, None])
@pytest.mark.parametrize("getter", ["get_rings", "get_branches", "get_seasons", "get_words_bytes"])
def test_an_index_is_an_integer(getter, index, view):
    with pytest.raises(TypeError):
        getattr(view(full_tree()), getter)(index)


def test_message_list_views(view):
    tree = view(full_tree())
    assert tree.get_branches_or_builder(-1).get_small() == 2
    assert [branch.get_small() for branch in tree.get_branches_or_builder_list()] == [1, 2]


@pytest.mark.parametrize("index", range(-2, 3))
def test_inserting_a_message(index):
    expected = [Tree(small=1), Tree(small=2)]
    by_value, by_builder = (Tree(branches=expected).to_builder() for _ in range(2))
    expected.insert(index, Tree(small=3))
    assert by_value.add_branches(index, Tree(small=3)) is by_value
    by_builder.add_branches_builder(index).set_small(3)
    assert by_value.branches == by_builder.branches == expected


@pytest.mark.parametrize("index", range(-3, 3))
def test_replacing_and_removing_a_message(index):
    expected = [Tree(small=number) for number in (1, 2, 3)]
    builder = Tree(branches=expected).to_builder()
    expected[index] = Tree(name="new")
    assert builder.set_branches(index, Tree(name="new")).branches == expected
    del expected[index]
    assert builder.remove_branches(index).branches == expected


def test_message_list_builders():
    builder = Tree.new_builder()
    builder.add_branches_builder().set_small(1)
    builder.add_branches_builder()
    builder.get_branches_builder(-1).set_small(2)
    for branch in builder.get_branches_builder_list():
        branch.set_alive(True)
    assert builder.branches == [Tree(small=1, alive=True), Tree(small=2, alive=True)]


@pytest.mark.parametrize(("field", "key", "other_key", "a", "b"), MAPS)
def test_map(field, key, other_key, a, b, view):
    builder = Tree.new_builder()
    edit = methods_of(builder, field)
    assert edit("put_{}", key, b) is builder
    assert edit("put_all_{}", {key: a, other_key: b}) is builder
    assert getattr(builder, field) == {key: a, other_key: b}
    assert edit("remove_{}", other_key) is builder
    assert edit("remove_{}", other_key) is builder
    tree = view(builder.build())
    read = methods_of(tree, field)
    assert read("get_{}_count") == 1
    assert read("get_{}_map") == getattr(tree, field) == {key: a}
    assert read("contains_{}", key) is True
    assert read("contains_{}", other_key) is False
    assert read("get_{}_or_throw", key) == read("get_{}_or_default", key, None) == a
    assert read("get_{}_or_default", other_key, ...) is ...
    with pytest.raises(KeyError):
        read("get_{}_or_throw", other_key)
    assert edit("clear_{}") is builder
    assert builder.build() == Tree()


def test_map_builders():
    builder = Tree(named={"old": Tree(small=1)}).to_builder()
    builder.put_named_builder_if_absent("old").set_alive(True)
    builder.put_named_builder_if_absent("new")
    assert builder.named == {"old": Tree(small=1, alive=True), "new": Tree()}


CROWNS = {"width": 0, "shape": "", "top": Tree(), "last_leaf": Leaf(), "bloom": Season.WINTER}


@pytest.mark.parametrize("before", CROWNS)
@pytest.mark.parametrize("field", CROWNS)
def test_oneof(before, field, view):
    builder = Tree(**{before: CROWNS[before]}).to_builder()
    tree = view(methods_of(builder, field)("set_{}", CROWNS[field]).build())
    assert tree.crown == (field, CROWNS[field])
    assert tree.get_crown_case() is Tree.CrownCase[field.upper()]
    for name, default in CROWNS.items():
        assert methods_of(tree, name)("has_{}") is (name == field)
        assert methods_of(tree, name)("get_{}") == default
        assert getattr(tree, name) == (default if name == field else None)


def test_clearing_a_oneof():
    builder = Tree(width=3).to_builder()
    assert builder.clear_shape().clear_top().crown == ("width", 3)
    assert builder.clear_crown() is builder
    assert builder.clear_crown().crown is None
    assert builder.get_crown_case() is Tree.CrownCase.CROWN_NOT_SET


def test_field_numbers():
    for field in Tree.get_descriptor().fields:
        assert getattr(Tree, f"{field.name.upper()}_FIELD_NUMBER") == field.number
