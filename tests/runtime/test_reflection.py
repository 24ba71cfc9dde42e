"""Reading and editing by name or by descriptor."""

import pytest

from generated.gallery import Leaf, Parcel, Season, Tree, insured_cents
from generated.shop import Order
from tests.support.samples import full_parcel, full_tree

TREE = Tree.get_descriptor()


@pytest.fixture(params=["name", "descriptor"])
def key(request):
    members = {**TREE.fields_by_name, **TREE.oneofs_by_name}
    return lambda name: name if request.param == "name" else members[name]


def test_descriptors(view):
    assert TREE.full_name == "examples.gallery.Tree"
    assert view(Tree()).get_descriptor_for_type() is view(Tree()).get_descriptor() is TREE


@pytest.mark.parametrize("start", [Tree(), full_tree()], ids=["empty", "full"])
def test_get_field_agrees_with_the_getters(start, key, view):
    tree = view(start)
    for field in TREE.fields:
        name = field.name
        expected = getattr(tree, name) if field.is_repeated else getattr(tree, f"get_{name}")()
        found = tree.get_field(key(name))
        assert found == expected, name
        assert field.is_repeated or type(found) is type(expected), name


def test_has_field(key, view):
    tree = view(Tree(small=1, large=0, exact=-0.0, age=0, leaf=Leaf(), width=0))
    singular = [field.name for field in TREE.fields if not field.is_repeated]
    present = [name for name in singular if tree.has_field(key(name))]
    assert present == ["small", "exact", "age", "leaf", "width"]


def test_repeated_fields(key, view):
    tree = view(full_tree())
    assert tree.get_repeated_field_count(key("rings")) == 3
    assert tree.get_repeated_field_count(key("counts")) == 2
    assert tree.get_repeated_field(key("seasons"), 0) is Season.SPRING
    assert tree.get_repeated_field(key("branches"), -1) == Tree(small=2)
    with pytest.raises(IndexError):
        tree.get_repeated_field(key("rings"), 3)


def test_oneofs(key, view):
    tree, empty = view(Tree(shape="")), view(Tree())
    assert tree.has_oneof(key("crown")) and not empty.has_oneof(key("crown"))
    assert tree.get_oneof_field_descriptor(key("crown")) is TREE.fields_by_name["shape"]
    assert empty.get_oneof_field_descriptor(key("crown")) is None
    assert full_tree().to_builder().clear_oneof(key("crown")).crown is None


def test_all_fields_are_in_order_of_number(view):
    builder = Tree.new_builder().set_width(0).add_rings(1).set_small(1).set_large(0)
    fields = view(builder.build()).get_all_fields()
    assert [(f.name, v) for f, v in fields.items()] == [("small", 1), ("rings", [1]), ("width", 0)]
    with pytest.raises(TypeError):
        fields[TREE.fields[0]] = 2


@pytest.mark.parametrize("message", [full_tree(), full_parcel()], ids=["tree", "parcel"])
def test_a_message_can_be_copied_and_emptied_by_reflection(message, view):
    builder = message.new_builder_for_type()
    fields = view(message).get_all_fields()
    for _ in range(2):
        for field, value in fields.items():
            assert builder.set_field(field, value) is builder
        assert builder.build() == message
    for field in fields:
        assert builder.clear_field(field) is builder
    assert builder.build_partial().to_bytes() == b""


def test_editing_lists(key):
    builder = Tree.new_builder()
    for name, a, b in [
        ("rings", 1, 2),
        ("seasons", Season.SPRING, Season.FALL),
        ("branches", Tree(), Tree(small=1)),
    ]:
        builder.add_repeated_field(key(name), a).add_repeated_field(key(name), a)
        assert builder.set_repeated_field(key(name), -1, b) is builder
        assert getattr(builder, name) == [a, b]


def test_an_enum_value_can_be_given_as_its_descriptor():
    descriptor = Season.SPRING.get_value_descriptor()
    assert Tree.new_builder().set_field("season", descriptor).season is Season.SPRING


def test_a_builders_lists_and_maps_are_live_until_it_is_cleared():
    builder = Tree.new_builder()
    rings, counts = builder.get_field("rings"), builder.get_field("counts")
    builder.add_rings(2).put_counts("a", 1).clear().add_rings(3)
    assert (rings, counts) == ([2], {"a": 1})


def test_values_from_other_files_have_their_own_classes():
    order = Order()
    assert order.get_field("created_at") is order.get_created_at()
    assert Parcel(id="p").get_field("route") is Parcel.Route.get_default_instance()


FOREIGN = [Leaf.get_descriptor().fields[0], Parcel.get_descriptor().fields_by_name["weight"]]


@pytest.mark.parametrize(
    ("field", "error"),
    [
        *((field, ValueError) for field in ["missing", "crown", "", *FOREIGN]),
        *((field, TypeError) for field in [1, None, TREE]),
    ],
)
def test_what_is_not_a_field(field, error):
    builder = full_tree().to_builder()
    for call in (builder.get_field, builder.has_field, builder.clear_field):
        with pytest.raises(error):
            call(field)
    with pytest.raises(error):
        builder.set_field(field, 1)
    assert builder.build() == full_tree()


@pytest.mark.parametrize("oneof", ["missing", "top", Order.get_descriptor().oneofs[0]])
def test_what_is_not_a_oneof(oneof):
    builder = full_tree().to_builder()
    for call in (builder.has_oneof, builder.get_oneof_field_descriptor, builder.clear_oneof):
        with pytest.raises(ValueError, match="oneof"):
            call(oneof)
    assert builder.build() == full_tree()


@pytest.mark.parametrize(
    "call",
    [
        lambda b: b.has_field("rings"),
        lambda b: b.get_repeated_field_count("name"),
        lambda b: b.get_repeated_field("name", 0),
        lambda b: b.get_repeated_field("harvests", 0),
        lambda b: b.add_repeated_field("small", 1),
        lambda b: b.set_repeated_field("harvests", 0, Season.SPRING),
    ],
)
def test_a_field_of_the_wrong_kind(call):
    builder = full_tree().to_builder()
    with pytest.raises(ValueError, match="is not"):
        call(builder)
    assert builder.build() == full_tree()


def test_an_extension_is_found_by_its_full_name_in_brackets():
    name = f"[{insured_cents.get_descriptor().full_name}]"
    builder = Parcel(id="p").to_builder().set_field(name, 9)
    assert builder.get_extension(insured_cents) == builder.build().get_field(name) == 9
    assert not builder.clear_field(name).has_field(name)
    for owner, wrong in ((builder, "[no.such]"), (builder, "[]"), (Tree(), name)):
        with pytest.raises(ValueError, match="has no field"):
            owner.get_field(wrong)


def test_a_class_in_place_of_a_value_is_named():
    with pytest.raises(TypeError, match="expected Leaf, got the class Leaf"):
        Tree.new_builder().set_field("leaf", Leaf)
