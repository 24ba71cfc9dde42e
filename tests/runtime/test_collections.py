"""The read-only views of lists and maps."""

import copy
import itertools
import pickle
from collections.abc import Mapping, MutableMapping, MutableSequence, Sequence

import pytest

from generated.gallery import Season, Tree
from tests.support.samples import full_tree

LISTS = {
    "rings": [5, 6, 7, 5],
    "words": ["a", "b", "", "a"],
    "seasons": [Season.SPRING, Season.WINTER, Season.AUTUMN, Season.SPRING],
    "branches": [Tree(small=1), Tree(), Tree(small=2), Tree(small=1)],
}
MAPS = {
    "counts": {"a": 0, "b": 2},
    "harvests": {0: Season.WINTER, -1: Season.SPRING},
    "named": {"": Tree(), "b": Tree(small=1)},
    "answers": {False: "", True: "yes"},
}


@pytest.fixture(params=["root", "sub-builder"])
def builder(request):
    root = Tree.new_builder()
    return root if request.param == "root" else root.get_graft_builder()


@pytest.mark.parametrize(("field", "items"), LISTS.items())
class TestList:
    @pytest.fixture
    def found(self, field, items, view):
        return getattr(view(Tree(**{field: items})), field)

    def test_is_read_only(self, found, items):
        assert isinstance(found, Sequence) and not isinstance(found, MutableSequence)
        assert not {"append", "extend", "add", "sort", "pop", "clear"} & set(dir(found))
        with pytest.raises(TypeError):
            found[0] = items[1]
        with pytest.raises(TypeError):
            del found[0]

    def test_equals_a_list_or_a_tuple(self, found, items):
        for same in (items, tuple(items), found[:]):
            assert found == same and same == found
            assert (found != same) is False
        for other in (items[:-1], items[::-1], set(items), None, "ab"):
            assert found != other

    def test_reads_like_a_list(self, found, items):
        assert (len(found), bool(found), repr(found)) == (4, True, repr(items))
        assert list(reversed(found)) == items[::-1]
        assert (found.count(items[0]), found.index(items[0], 1)) == (2, 3)
        assert items[1] in found and None not in found
        match found:
            case [first, *rest]:
                assert [first, *rest] == items
            case _:
                pytest.fail("not a sequence")

    def test_slices_like_a_list(self, found, items):
        ends = [None, -9, -2, 0, 1, 4, 9]
        for part in itertools.starmap(slice, itertools.product(ends, ends, [None, 2, -1, -3])):
            assert found[part] == items[part], part

    def test_copies_and_pickles(self, found, items):
        assert copy.copy(found) == copy.deepcopy(found) == items
        assert pickle.loads(pickle.dumps(found)) == items

    def test_empty(self, field, items, view):
        found = getattr(view(Tree()), field)
        assert found == found[:] == found[::-1] == list(found) == []
        assert not found and items[0] not in found

    def test_long(self, field, items, view):
        assert list(getattr(view(Tree(**{field: items * 50})), field)) == items * 50

    def test_hashes_like_a_tuple_only_when_frozen(self, field, items):
        tree = Tree(**{field: items})
        assert hash(getattr(tree, field)) == hash(tuple(items))
        with pytest.raises(TypeError):
            hash(getattr(tree.to_builder(), field))

    @pytest.mark.parametrize("clear", ["clear_{}", "clear"])
    def test_follows_a_builder_until_it_is_cleared(self, field, items, clear, builder):
        found, add_all = getattr(builder, field), getattr(builder, f"add_all_{field}")
        add_all(items).build()
        assert found == items
        builder.merge_from(Tree(**{field: items}))
        assert found == items * 2
        getattr(builder, clear.format(field))()
        assert (found, getattr(builder, field)) == (items * 2, [])
        add_all(found[:1])
        assert (found, getattr(builder, field)) == (items * 2, items[:1])


@pytest.mark.parametrize(("field", "entries"), MAPS.items())
class TestMap:
    @pytest.fixture
    def found(self, field, entries, view):
        return getattr(view(Tree(**{field: entries})), field)

    def test_is_read_only(self, found, entries):
        assert isinstance(found, Mapping) and not isinstance(found, MutableMapping)
        key = next(iter(entries))
        with pytest.raises(TypeError):
            found[key] = entries[key]
        with pytest.raises(TypeError):
            del found[key]

    def test_reads_like_a_dict(self, found, entries):
        assert found == entries and entries == found
        assert found != {} and found != list(entries)
        assert dict(found) == {**found} == entries
        assert found.keys() == entries.keys() and found.items() == entries.items()
        assert list(zip(found, found.values(), strict=True)) == list(found.items())
        assert repr(found) == repr(dict(sorted(entries.items())))
        for key, value in entries.items():
            assert key in found and value in found.values() and (key, value) in found.items()
            assert found[key] == found.get(key) == value

    @pytest.mark.parametrize("key", [None, b"a", 2, 2**70, 0.5, "\ud800", "0", ()])
    def test_lacks_a_key_that_a_dict_would_lack(self, found, entries, key):
        assert key not in found
        assert found.get(key, ...) is ...
        with pytest.raises(KeyError):
            found[key]
        assert found == entries

    def test_copies_and_pickles(self, found, entries):
        assert copy.copy(found) == copy.deepcopy(found) == entries
        assert pickle.loads(pickle.dumps(found)) == entries

    @pytest.mark.parametrize("clear", ["clear_{}", "clear"])
    def test_follows_a_builder_until_it_is_cleared(self, field, entries, clear, builder):
        found = getattr(builder, field)
        keys, items = found.keys(), found.items()
        getattr(builder, f"put_all_{field}")(entries).build()
        assert (found, set(keys), dict(items)) == (entries, set(entries), entries)
        getattr(builder, clear.format(field))()
        assert (found, set(keys), dict(items)) == (entries, set(entries), entries)
        assert getattr(builder, field) == {}
        assert getattr(getattr(builder, f"put_all_{field}")(found), field) == entries


def test_a_bool_finds_the_key_that_it_equals(view):
    assert view(Tree(harvests={1: Season.FALL})).harvests[True] is Season.FALL


def test_a_list_with_a_nan_equals_itself(view):
    tree = view(Tree(heights=[float("nan")]))
    first, second = tree.heights, tree.heights
    assert first == second


def test_a_view_outlives_its_message():
    rings, named, branches = full_tree().rings, full_tree().named, iter(full_tree().branches)
    for _ in range(50):
        full_tree()
    assert (rings, named, next(branches)) == ([1, 2, 3], {"left": Tree(small=3)}, Tree(small=1))


def test_entries_can_be_removed_while_iterating():
    builder = Tree(counts={str(number): number for number in range(100)}).to_builder()
    for key, number in builder.counts.items():
        if number:
            builder.remove_counts(key)
    assert builder.counts == {"0": 0}


def test_a_sub_builders_views_are_live():
    graft = Tree.new_builder().get_graft_builder()
    rings, builders = graft.rings, graft.get_branches_builder_list()
    branch = graft.add_rings(2).add_branches_builder()
    assert (rings, builders) == ([2], [branch])


@pytest.mark.parametrize("size", [31, 32, 33])
def test_long_fields_iterate_as_short_ones_do(size):
    trees = [Tree(small=number) for number in range(size)]
    named = {str(tree.small): tree for tree in trees}
    tree = Tree(branches=trees, named=named, rings=range(size))
    assert list(tree.branches) == trees
    assert dict(tree.named.items()) == named
    assert list(tree.rings) == list(range(size))


@pytest.mark.parametrize("size", [3, 256, 257, 1000])
@pytest.mark.parametrize(
    "edit",
    [
        lambda builder, index: builder.remove_branches(0),
        lambda builder, index: builder.add_branches(0, Tree()),
        lambda builder, index: builder.add_branches(Tree()),
        lambda builder, index: builder.set_branches(index, Tree()),
        lambda builder, index: builder.clear_branches(),
        lambda builder, index: builder.set_branches(index, Tree()).add_branches(Tree()),
        lambda builder, index: builder.get_branches_builder(-1).set_small(-1),
    ],
    ids=[
        "remove",
        "insert",
        "append",
        "replace",
        "clear",
        "replace and append",
        "edit the last",
    ],
)
def test_a_loop_may_edit_the_list_that_it_goes_over(size, edit):
    builder = Tree(branches=[Tree(small=number + 1) for number in range(size)]).to_builder()
    seen = []
    for index, branch in enumerate(builder.branches):
        seen.append(branch.small)
        edit(builder, index)
    assert seen == list(range(1, size + 1))


@pytest.mark.parametrize("size", [3, 256, 257, 1000])
def test_a_loop_may_empty_the_map_that_it_goes_over(size):
    builder = Tree(counts={str(number): 1 for number in range(size)}).to_builder()
    assert len([builder.remove_counts(key) for key in builder.counts]) == size
    assert builder.counts == {}


@pytest.mark.parametrize("size", [3, 257])
def test_a_loop_sees_the_contents_as_they_were_when_it_began(size):
    named = {str(number): Tree(small=number) for number in range(size)}
    builder = Tree(named=named, rings=range(size)).to_builder()
    items, values = iter(builder.named.items()), iter(builder.named.values())
    backwards = reversed(builder.rings)
    for key in named:
        builder.put_named_builder_if_absent(key).set_small(-1)
    builder.remove_named("0").put_named("new", Tree()).set_rings(0, -1).add_rings(-1)
    assert dict(items) == named and sorted(tree.small for tree in values) == list(range(size))
    assert list(backwards) == list(reversed(range(size)))
