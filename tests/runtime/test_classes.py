"""A message's three classes, its constructor, and how it prints."""

import inspect
import warnings
from collections import OrderedDict, deque
from types import MappingProxyType

import pytest

from generated import gallery
from generated.gallery import Leaf, LeafOrBuilder, Parcel, Season, Tree, TreeOrBuilder
from generated.shop import Customer, Order, Status
from orbuilder.runtime import Message, MessageBuilder, MessageOrBuilder, wkt
from tests.support.samples import full_parcel, full_tree, record

MUTATORS = ("set_", "add_", "put_", "clear", "remove_", "merge_")


@pytest.mark.parametrize(
    ("cls", "view_class"), [(Tree, TreeOrBuilder), (Order.Item, Order.ItemOrBuilder)]
)
def test_the_three_classes(cls, view_class):
    message, builder = cls(), cls.new_builder()
    assert type(builder) is type(message.to_builder()) is cls.Builder
    assert issubclass(view_class, MessageOrBuilder)
    assert isinstance(message, view_class) and isinstance(builder, view_class)
    assert isinstance(message, Message) and not isinstance(message, MessageBuilder)
    assert isinstance(builder, MessageBuilder) and not isinstance(builder, Message)
    assert not isinstance(message, LeafOrBuilder)
    assert not [name for name in dir(cls) if name.startswith(MUTATORS)]


@pytest.mark.parametrize("cls", [TreeOrBuilder, MessageOrBuilder, Message, MessageBuilder])
def test_views_and_bases_cannot_be_constructed(cls):
    with pytest.raises(TypeError):
        cls()


@pytest.mark.parametrize("name", ["name", "rings", "crown", "no_such_field"])
def test_properties_are_read_only(name, view):
    tree = view(full_tree())
    with pytest.raises(AttributeError):
        setattr(tree, name, "x")
    with pytest.raises(AttributeError):
        delattr(tree, name)


def test_calling_init_again_changes_nothing():
    tree = Tree(small=1)
    tree.__init__(small=2)
    assert tree.small == 1


def test_default_instance(view):
    default = Tree.get_default_instance()
    assert default == Tree()
    assert view(full_tree()).get_default_instance_for_type() is default
    default.to_builder().set_small(1).get_leaf_builder().set_size(1)
    assert default.to_bytes() == b""


def test_ways_to_a_builder():
    tree = full_tree()
    assert Tree.new_builder(tree).build() == tree.to_builder().build() == tree
    assert Tree.new_builder(None).build() == tree.new_builder_for_type().build() == Tree()
    with pytest.raises(TypeError):
        Tree.new_builder(Leaf())


def test_clear_and_clone():
    builder = Tree.parse_from(full_tree().to_bytes() + record(99, 1)).to_builder()
    before, clone = builder.build(), builder.clone()
    assert builder.clear() is builder
    assert (builder.build(), clone.build()) == (Tree(), before)


def test_constructors_take_only_their_keywords():
    with pytest.raises(TypeError):
        Leaf(1)
    with pytest.raises(TypeError, match="colour"):
        Leaf(colour="red")


def test_none_leaves_a_field_with_presence_unset():
    assert Tree(age=None, leaf=None, width=None, top=None) == Tree()
    assert Tree(width=None, shape="round", top=None).crown == ("shape", "round")


@pytest.mark.parametrize("field", ["small", "name", "season", "rings", "branches", "counts"])
def test_none_is_refused_without_presence(field):
    with pytest.raises(TypeError, match=field):
        Tree(**{field: None})


@pytest.mark.parametrize(
    "fields", [{"width": 0, "shape": ""}, {"top": Tree(), "bloom": Season.WINTER}]
)
def test_two_fields_of_a_oneof(fields):
    with pytest.raises(ValueError, match="crown") as raised:
        Tree(**fields)
    assert all(name in str(raised.value) for name in fields)


@pytest.mark.parametrize("collect", [list, tuple, iter, deque, dict.fromkeys, set])
@pytest.mark.parametrize(
    ("field", "item"),
    [("rings", 1), ("words", "ab"), ("seasons", Season.SPRING), ("branches", Tree(small=1))],
)
def test_a_list_takes_any_collection_or_iterator(field, item, collect):
    assert getattr(Tree(**{field: collect([item])}), field) == [item]


@pytest.mark.parametrize("collect", [dict, OrderedDict, MappingProxyType])
def test_a_map_takes_any_mapping(collect):
    assert Tree(counts=collect({"a": 1})).counts == {"a": 1}


def test_every_property_is_a_valid_keyword(view):
    tree = view(full_tree())
    fields = {field.name: getattr(tree, field.name) for field in Tree.get_descriptor().fields}
    assert Tree(**fields) == full_tree()


def test_a_oneof_in_a_match_statement():
    match Order(points=5).payment:
        case ("points", points):
            assert points == 5
        case other:
            pytest.fail(repr(other))


def test_str_is_the_text_format(view):
    order = Order(id="1", status=Status.OPEN, items=[Order.Item(sku="a")])
    assert str(view(order)) == order.to_text() == 'id: "1"\nstatus: OPEN\nitems {\n  sku: "a"\n}\n'


def test_repr_reads_like_the_constructor():
    order = Order(id="1", status=Status.OPEN, items=[Order.Item(sku="a")], labels={"k": "v"})
    assert repr(order) == (
        "Order(id='1', status=Status.OPEN, items=[Order.Item(sku='a')], labels={'k': 'v'})"
    )
    assert repr(Order()) == "Order()"
    assert repr(Leaf(size=1).to_builder()) == "Leaf.Builder(size=1)"


def test_repr_evaluates_to_the_message():
    names = {name: getattr(module, name) for module in (gallery, wkt) for name in module.__all__}
    assert eval(repr(full_tree()), names) == full_tree()


def test_repr_hides_no_data():
    assert "Basel" in repr(full_parcel())
    assert repr(Leaf.parse_from(record(99, 1))) != repr(Leaf())
    assert repr(Parcel.new_builder().build_partial()) == "Parcel()"


def test_repr_tells_unrecognized_numbers_apart():
    seven, eight = (Tree.new_builder().set_season_value(number).build() for number in (7, 8))
    assert repr(seven) != repr(eight)


def test_each_accessor_quotes_its_declaration():
    names = [name for name in dir(Order.Builder) if "total_cents" in name and name[0] != "_"]
    assert len(names) >= 4
    for name in names:
        assert "int64 total_cents = 6;" in inspect.getdoc(getattr(Order.Builder, name))


def test_docstrings_carry_the_comments():
    assert "What a customer bought" in Order.__doc__
    assert "How far an order has come" in Status.__doc__
    assert "Unique within the shop" in Order.id.__doc__
    assert "Unique within the shop" in Order.get_id.__doc__


def test_a_deprecated_field_does_not_warn():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        customer = Customer(fax="1").to_builder().set_fax("2").build()
        assert customer.fax == customer.get_fax() == "2"


def test_hovers_say_what_unset_fields_and_oneofs_do():
    assert "or None if the field is not set" in Order.discount_percent.__doc__
    assert "The name and value of the field that is set" in Order.payment.__doc__
    assert "unsets the others of its oneof" in Order.Builder.set_voucher.__doc__
    assert "oneof" not in Order.Builder.set_discount_percent.__doc__
