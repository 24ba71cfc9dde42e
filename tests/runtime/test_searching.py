"""`find_all` and `rewrite`, against a plain recursion over `_pb2` messages."""

import random

import pytest
from google.protobuf.message import EncodeError

from generated.gallery import Leaf, Parcel, Stamp, Tree, customs, transit
from orbuilder.runtime import find_all, rewrite
from orbuilder.runtime._upb import upb
from orbuilder.runtime.wkt import Any, Duration, Value
from tests.support.random_messages import entry_of, fill
from tests.support.samples import full_tree, grafted, record


def walk(plain, path=()):
    yield path, plain
    for field, value in plain.ListFields():
        if entry := entry_of(field):
            items = [((key,), value[key]) for key in sorted(value) if entry[1].message_type]
        elif field.message_type and field.is_repeated:
            items = [((index,), item) for index, item in enumerate(value)]
        else:
            items = [((), value)] if field.message_type else []
        for key, item in items:
            yield from walk(item, (*path, field.name, *key))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize(("cls", "name"), [(Leaf, "size"), (Tree, "small"), (Duration, "nanos")])
def test_they_agree_with_a_plain_recursion(seed, cls, name):
    plain = fill(Tree().to_pb2(), random.Random(seed), depth=3)
    tree, data = Tree.from_pb2(plain), plain.SerializeToString(deterministic=True)
    wanted = [(path, m) for path, m in walk(plain) if m.DESCRIPTOR.name == cls.__name__]
    found = list(find_all(tree, cls))
    assert found == [(path, cls.from_pb2(each)) for path, each in wanted]

    for _, each in wanted:
        setattr(each, name, getattr(each, name) // 2)
    result = rewrite(tree, cls, lambda m: m.replace(**{name: getattr(m, name) // 2}))
    assert result == Tree.from_pb2(plain)
    assert tree == Tree.parse_from(data)


def test_the_innermost_come_first_and_what_the_function_was_given_never_changes():
    seen = []

    def grow(tree):
        seen.append(tree)
        return Tree(small=tree.small * 10, graft=tree.graft, top=Tree())

    result = rewrite(Tree(small=1, graft=Tree(small=2)), Tree, grow)
    inner = Tree(small=20, top=Tree())
    assert seen == [Tree(small=2), Tree(small=1, graft=inner)]
    assert result == Tree(small=10, graft=inner, top=Tree())


def test_an_empty_result_is_still_set_and_unknown_fields_around_it_stay():
    def holding(leaf):
        tree = Tree(leaf=leaf, last_leaf=leaf, named={"k": Tree(leaf=leaf)})
        return Tree.parse_from(bytes(tree) + record(99, 1))

    assert rewrite(holding(Leaf(size=1)), Leaf, lambda _: Leaf()) == holding(Leaf())


def test_extensions_are_searched():
    def stamped(office):
        stamp = Stamp(office=office)
        builder = Parcel.new_builder().set_id("p").set_extension(customs, stamp)
        return Parcel(id="box", contents=[builder.add_extension(transit, stamp).build()])

    assert [path for path, _ in find_all(stamped("a"), Stamp)] == [
        ("contents", 0, "[examples.gallery.customs]"),
        ("contents", 0, "[examples.gallery.transit]", 0),
    ]
    assert rewrite(stamped("a"), Stamp, lambda _: Stamp(office="b")) == stamped("b")


def test_a_key_that_is_not_utf_8(bank):
    def login(user):
        entry = record(1, b"\xff") + record(2, bytes(bank.Login(user=user)))
        return bank.Login.parse_from(record(8, entry))

    assert [path for path, _ in find_all(login("a"), bank.Login)] == [(), ("others", "\ufffd")]
    renamed = rewrite(login("a"), bank.Login, lambda m: m.replace(user="b") if m.user else m)
    assert renamed == login("b")


def test_values_in_a_struct_are_found_and_the_bytes_of_an_any_are_not(bank):
    found = find_all(Tree(notes={"k": [1]}), Value)
    assert [(path[3:], value.to_python()) for path, value in found] == [
        ((), [1]),
        (("list_value", "values", 0), 1),
    ]
    assert list(find_all(bank.Login(extra=Any.pack(Leaf())), Leaf)) == []


def test_a_builder_is_searched_as_it_was():
    builder = Tree(leaf=Leaf(size=1)).to_builder()
    found = find_all(builder, Leaf)
    builder.get_leaf_builder().set_size(2)
    assert list(found) == [(("leaf",), Leaf(size=1))]


def test_only_what_can_hold_the_type_is_visited_and_the_whole_is_copied_once(monkeypatch):
    tree = Tree(notes={"k": [1]}, branches=[Tree(leaf=Leaf(size=n)) for n in range(9)])
    new, copied, asked = Leaf(note="new"), [], set()
    deep_copy, is_set = upb.deep_copy, upb.is_set
    monkeypatch.setattr(upb, "deep_copy", lambda *a: copied.append(a) or deep_copy(*a))
    monkeypatch.setattr(upb, "is_set", lambda raw, f: asked.add(f.name) or is_set(raw, f))
    assert rewrite(tree, Leaf, lambda leaf: leaf) is tree
    result = rewrite(tree, Leaf, lambda leaf: new if leaf.size == 3 else leaf)
    assert (len(copied), asked) == (1, {"leaf", "graft", "top", "last_leaf"})
    assert result.branches[3].leaf == new


def test_the_result_can_be_read_back():
    def deepen(depth):
        tree = Tree(named={"k": Tree(small=1)})  # an entry and its value are two levels
        return rewrite(tree, Tree, lambda m: Tree.parse_from(grafted(depth)) if m.small else m)

    assert Tree.parse_from(bytes(deepen(98))) == deepen(98)
    with pytest.raises(EncodeError, match="100"):
        deepen(99)
    assert len(list(find_all(Tree.parse_from(grafted(100)), Tree))) == 101


@pytest.mark.parametrize("result", [None, Tree(), Leaf.new_builder()], ids=repr)
def test_a_result_of_another_type_is_refused(result):
    with pytest.raises(TypeError, match="rewrite's function: expected Leaf"):
        rewrite(full_tree(), Leaf, lambda _: result)


def test_wrong_arguments():
    with pytest.raises(TypeError, match="find_all: expected a message class"):
        find_all(Tree(), Leaf())
    with pytest.raises(TypeError, match="rewrite: expected a built message"):
        rewrite(Tree.new_builder(), Leaf, lambda leaf: leaf)
