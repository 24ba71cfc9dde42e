"""When a sub-builder affects its parent, and when it stops."""

import pytest

from generated.gallery import Leaf, Tree
from tests.support.fresh_process import run_python

# How to get a sub-builder, and how to read what it edits.
PLACES = {
    "singular": (lambda b: b.get_graft_builder(), lambda t: t.graft),
    "oneof": (lambda b: b.get_top_builder(), lambda t: t.top),
    "list": (lambda b: b.add_branches_builder(), lambda t: t.branches[0]),
    "map": (lambda b: b.put_named_builder_if_absent("k"), lambda t: t.named["k"]),
}
NEW = Tree(name="new")
DETACHING = [
    ("singular", lambda b: b.set_graft(NEW)),
    ("singular", lambda b: b.set_graft(b.get_graft_builder())),
    ("singular", lambda b: b.clear_graft()),
    ("singular", lambda b: b.clear_graft().get_graft_builder()),
    ("singular", lambda b: b.clear_graft().merge_graft(NEW)),
    ("singular", lambda b: b.set_field("graft", NEW)),
    ("singular", lambda b: b.clear_field("graft")),
    ("singular", lambda b: b.merge_from(Tree(graft=NEW), mask=Tree.mask_of("graft"), replace=True)),
    ("oneof", lambda b: b.set_top(NEW)),
    ("oneof", lambda b: b.set_width(0)),
    ("oneof", lambda b: b.set_width(1).get_top_builder()),
    ("oneof", lambda b: b.set_last_leaf(Leaf())),
    ("oneof", lambda b: b.merge_last_leaf(Leaf())),
    ("oneof", lambda b: b.get_last_leaf_builder()),
    ("oneof", lambda b: b.clear_top()),
    ("oneof", lambda b: b.clear_crown()),
    ("oneof", lambda b: b.clear_oneof("crown")),
    ("oneof", lambda b: b.merge_from(Tree(shape="round"))),
    ("oneof", lambda b: b.merge_from(bytes(Tree(width=1)) + bytes(Tree(top=NEW)))),
    ("list", lambda b: b.set_branches(0, NEW)),
    ("list", lambda b: b.set_repeated_field("branches", -1, NEW)),
    ("list", lambda b: b.set_field("branches", b.branches)),
    ("list", lambda b: b.remove_branches(0)),
    ("list", lambda b: b.remove_branches(0).add_branches_builder()),
    ("list", lambda b: b.clear_branches().add_branches(NEW)),
    ("map", lambda b: b.put_named("k", NEW)),
    ("map", lambda b: b.put_all_named({"k": NEW})),
    ("map", lambda b: b.set_field("named", b.named)),
    ("map", lambda b: b.remove_named("k")),
    ("map", lambda b: b.remove_named("k").put_named_builder_if_absent("k")),
    ("map", lambda b: b.clear_named()),
    ("map", lambda b: b.merge_from(Tree(named={"k": NEW}))),
    *((place, lambda b: b.clear()) for place in PLACES),
]


@pytest.fixture(params=["root", "nested"])
def parent(request):
    builder = Tree.new_builder()
    return builder if request.param == "root" else builder.get_graft_builder()


@pytest.mark.parametrize(("get", "read"), PLACES.values(), ids=PLACES)
def test_asking_for_a_sub_builder_makes_it_present(parent, get, read):
    get(parent)
    assert read(Tree.parse_from(parent.build().to_bytes())) == Tree()


def test_asking_for_a_sub_builder_selects_its_case():
    builder = Tree(width=1).to_builder()
    builder.get_top_builder()
    assert builder.get_crown_case() is Tree.CrownCase.TOP


@pytest.mark.parametrize(("get", "read"), PLACES.values(), ids=PLACES)
def test_it_stays_attached_across_build_and_merge(parent, get, read):
    child = get(parent).set_small(1)
    first = parent.build()
    parent.merge_from(Tree(name="n", branches=[NEW], named={"other": NEW}))
    parent.merge_from(bytes(Tree(rings=[1]))).clone().clear()
    child.set_small(2)
    assert (read(first), read(parent.build())) == (Tree(small=1), Tree(small=2))


def test_it_sees_what_is_merged_into_its_field(parent):
    graft, top = parent.get_graft_builder(), parent.get_top_builder()
    rings = graft.rings
    parent.merge_from(Tree(graft=Tree(rings=[1]), top=Tree(rings=[1])))
    parent.merge_graft(Tree(rings=[2])).merge_top(Tree(rings=[2]))
    graft.add_rings(3)
    top.add_rings(3)
    assert rings == parent.graft.rings == parent.top.rings == [1, 2, 3]


@pytest.mark.parametrize(("place", "detach"), DETACHING)
def test_once_detached_it_keeps_its_contents_and_affects_nothing(parent, place, detach):
    child = PLACES[place][0](parent).set_small(1)
    grandchild = child.get_leaf_builder().set_size(1)
    detach(parent)
    after = parent.build()
    assert child.build() == Tree(small=1, leaf=Leaf(size=1))
    child.set_small(2).add_rings(2)
    grandchild.set_size(2)
    assert child.build() == Tree(small=2, rings=[2], leaf=Leaf(size=2))
    assert parent.build() == after


@pytest.mark.parametrize(("place", "detach"), DETACHING)
def test_one_that_was_never_written_to_detaches_too(parent, place, detach):
    child = PLACES[place][0](parent)
    detach(parent)
    after = parent.build()
    assert child.build() == Tree()
    child.set_small(2)
    assert parent.build() == after


@pytest.mark.parametrize(("get", "read"), PLACES.values(), ids=PLACES)
def test_clearing_it_leaves_it_present_and_attached(parent, get, read):
    child = get(parent).set_small(1).clear()
    assert read(parent) == Tree()
    child.set_small(2)
    assert read(parent) == Tree(small=2)


def test_it_follows_its_item_through_a_changing_list():
    builder = Tree.new_builder().add_branches(Tree())
    child = builder.add_branches_builder()
    builder.add_branches(0, NEW).remove_branches(1).set_branches(0, Tree())
    builder.add_all_branches([NEW] * 100).add_branches_builder(0)
    child.set_small(7)
    assert builder.get_branches(2) == Tree(small=7)


def test_it_follows_its_entry_through_a_growing_map():
    builder = Tree.new_builder()
    child = builder.put_named_builder_if_absent("k")
    builder.put_all_named({str(number): NEW for number in range(200)}).remove_named("0")
    child.set_small(7)
    assert builder.named["k"] == Tree(small=7)


def test_two_handles_are_one_builder():
    builder = Tree.new_builder()
    first, second = builder.get_graft_builder(), builder.get_graft_builder()
    first.set_small(1)
    assert second.get_small() == 1
    assert first == second and hash(first) == hash(second)
    assert first != builder.clear_graft().get_graft_builder()


def test_it_builds_and_clones_only_its_own_part():
    builder = Tree(name="root").to_builder()
    child = builder.get_graft_builder().set_small(1)
    child.clone().set_small(2)
    assert child.build() == builder.graft == Tree(small=1)


def test_a_builder_can_be_written_into_itself():
    """Handed straight to upb, these would crash or never end."""
    code = """
        from generated.gallery import Tree

        def start():
            root = Tree(rings=[1], words=["w"], counts={"a": 1}, branches=[Tree()]).to_builder()
            return root, root.get_graft_builder().put_named_builder_if_absent("k")

        edits = [
            lambda b, source: b.set_graft(source),
            lambda b, source: b.set_top(source),
            lambda b, source: b.merge_graft(source),
            lambda b, source: b.merge_from(source),
            lambda b, source: b.merge_from(source, mask=Tree.mask_of("graft", "branches")),
            lambda b, source: b.merge_from(source, mask=Tree.mask_of("rings"), replace=True),
            lambda b, source: b.add_branches(source),
            lambda b, source: b.add_branches(0, source).set_branches(0, Tree()),
            lambda b, source: b.add_all_branches([source, source]),
            lambda b, source: b.put_named("k", source),
            lambda b, source: b.put_all_named({"k": source, "l": source}),
            lambda b, source: b.set_field("graft", source),
            lambda b, source: b.add_repeated_field("branches", source),
            lambda b, source: b.add_all_rings(source.rings),
            lambda b, source: b.add_all_words(iter(source.words)),
            lambda b, source: b.add_all_branches(source.branches),
            lambda b, source: b.put_all_counts(source.counts),
            lambda b, source: b.set_field("rings", source.rings),
        ]
        for number, edit in enumerate(edits):
            for target in (0, 1):
                live, expected = start(), start()
                edit(live[target], live[0])
                edit(expected[target], expected[0].build())
                assert live[0].build() == expected[0].build(), (number, target)

        root, _ = start()
        for ring in root.rings:
            root.add_rings(ring)
        print(root.rings)
    """
    assert run_python(code, timeout=30) == "[1, 1]"
