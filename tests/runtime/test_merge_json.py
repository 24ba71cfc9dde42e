"""`merge_json` and `merge_dict`."""

import json
import tomllib
from datetime import UTC, datetime, timedelta

import pytest

from generated.gallery import Leaf, Parcel, Season, Tree, insured_cents
from generated.shop import Order
from orbuilder.runtime import FieldDecodeError, merge_dict, merge_json
from orbuilder.runtime.wkt import BoolValue


@pytest.fixture(params=["json", "dict"])
def merge(request):
    if request.param == "dict":
        return merge_dict
    return lambda builder, data, **options: merge_json(builder, json.dumps(data), **options)


def test_a_given_zero_wins(merge):
    builder = Tree(small=1, alive=True, name="oak", season=Season.FALL, exact=0.5).to_builder()
    assert merge(builder, {"small": 0, "alive": False, "name": "", "season": "WINTER"}) is builder
    assert builder.build() == Tree(exact=0.5)
    assert merge(BoolValue(value=True).to_builder(), False).build() == BoolValue()


def test_lists_grow_messages_merge_and_null_changes_nothing(merge):
    tree = Tree(rings=[1], counts={"a": 1, "b": 2}, leaf=Leaf(size=1, note="n"), width=3, age=4)
    data = {"rings": [2], "counts": {"b": 0}, "leaf": {"size": 0}, "shape": "s", "age": None}
    expected = Tree(rings=[1, 2], counts={"a": 1, "b": 0}, leaf=Leaf(note="n"), shape="s", age=4)
    assert merge(tree.to_builder(), data).build() == expected


def test_a_time_is_replaced_whole(merge):
    builder = Tree(lifetime=timedelta(seconds=1.5)).to_builder()
    assert merge(builder, {"lifetime": "2s"}).build() == Tree(lifetime=timedelta(seconds=2))


def test_required_fields_may_be_missing(merge):
    builder = merge(Parcel.new_builder(), {"stamp": {}, "[examples.gallery.insured_cents]": 0})
    assert builder.find_initialization_errors() == ["id", "stamp.office"]
    assert builder.has_extension(insured_cents)


def test_a_failure_changes_nothing(merge):
    builder = Tree(small=1).to_builder()
    with pytest.raises(FieldDecodeError) as caught:
        merge(builder, {"small": 2, "rings": [3], "nope": 4})
    assert caught.value.path == ("nope",) and builder.build() == Tree(small=1)
    assert merge(builder, {"small": 2, "nope": 4}, ignore_unknown_fields=True).small == 2


def test_sub_builders_stay_attached(merge):
    builder = Tree.new_builder()
    leaf = builder.get_leaf_builder()
    merge(builder, {"leaf": {"size": 2}})
    merge(leaf, {"note": "green"})
    assert leaf.size == 2 and builder.build() == Tree(leaf=Leaf(size=2, note="green"))


@pytest.mark.parametrize("target", [Tree(), Tree, None])
def test_only_a_builder_is_taken(merge, target):
    with pytest.raises(TypeError, match="expected a builder"):
        merge(target, {})


def test_what_tomllib_gives_is_read():
    data = tomllib.loads("created_at = 2024-05-17T10:30:00.25+02:00")
    expected = Order(created_at=datetime(2024, 5, 17, 8, 30, 0, 250_000, UTC))
    assert Order.from_dict(data) == merge_dict(Order.new_builder(), data).build() == expected
    with pytest.raises(FieldDecodeError, match=r"created_at: .* is naive"):
        Order.from_dict(tomllib.loads("created_at = 2024-05-17T10:30:00"))


def test_keys_as_yaml_gives_them_are_read():
    tree = Tree.from_dict({"harvests": {1999: "FALL"}, "answers": {True: "yes"}})
    assert tree == Tree(harvests={1999: Season.FALL}, answers={True: "yes"})
