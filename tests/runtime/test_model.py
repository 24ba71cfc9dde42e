"""Random edits through builders and sub-builders, checked against plain Python objects.

In the model a sub-builder is a reference to a `Node`. It is attached for as long as its parent
refers to that same object, so the model needs no rule for detaching.
"""

import copy
import json
import os
from dataclasses import dataclass, field

import pytest
from google.protobuf.message import DecodeError
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from generated.gallery import Tree
from orbuilder.runtime import field_builder, merge_json, merge_text

MAX_NODES = 40


@dataclass
class Node:
    small: int = 0
    age: int | None = None
    rings: list = field(default_factory=list)
    counts: dict = field(default_factory=dict)
    graft: "Node | None" = None
    branches: list = field(default_factory=list)
    named: dict = field(default_factory=dict)
    crown: tuple | None = None

    @property
    def top(self):
        return self.crown[1] if self.crown and self.crown[0] == "top" else None

    def size(self):
        children = [self.graft, self.top, *self.branches, *self.named.values()]
        return 1 + sum(child.size() for child in children if child)

    def child(self, name):
        """The singular child, made present."""
        if getattr(self, name) is None:
            self.set_child(name, Node())
        return getattr(self, name)

    def set_child(self, name, node):
        if name == "graft":
            self.graft = node
        else:
            self.crown = ("top", node)

    def clear(self, name):
        if name in ("top", "width"):
            if self.crown and self.crown[0] == name:
                self.crown = None
        else:
            setattr(self, name, getattr(Node(), name))

    def merge(self, other):
        """`other` must be a private copy, as its parts are moved here."""
        self.small = other.small or self.small
        self.age = self.age if other.age is None else other.age
        self.rings += other.rings
        self.counts |= other.counts
        self.branches += other.branches
        self.named |= other.named
        if other.graft:
            self.child("graft").merge(other.graft)
        if other.top:
            self.child("top").merge(other.top)
        elif other.crown:
            self.crown = other.crown


def read(tree):
    """What the getters of a message or builder say."""
    return Node(
        small=tree.get_small(),
        age=tree.age,
        rings=list(tree.rings),
        counts=dict(tree.counts),
        graft=read(tree.get_graft()) if tree.has_graft() else None,
        branches=[read(branch) for branch in tree.branches],
        named={key: read(value) for key, value in tree.named.items()},
        crown=("top", read(tree.top)) if tree.has_top() else tree.crown,
    )


def construct(node):
    return Tree(
        small=node.small,
        age=node.age,
        rings=node.rings,
        counts=node.counts,
        graft=node.graft and construct(node.graft),
        branches=map(construct, node.branches),
        named={key: construct(value) for key, value in node.named.items()},
        top=node.top and construct(node.top),
        width=node.crown[1] if node.crown and not node.top else None,
    )


picks = st.integers(0, 30)
numbers = st.integers(0, 3)
indexes = st.integers(-3, 3)
keys = st.sampled_from(["", "a", "b"])
singular = st.sampled_from(["graft", "top"])
clearable = st.sampled_from([*vars(Node()), "top", "width"])

FAILING = [
    lambda b: b.set_width(2**31),
    lambda b: b.set_top(None),
    lambda b: b.set_graft("tree"),
    lambda b: b.merge_top(1),
    lambda b: b.add_all_rings([1, None]),
    lambda b: b.add_all_branches([Tree(), None]),
    lambda b: b.set_branches(0, None),
    lambda b: b.add_branches(99, Tree()),
    lambda b: b.put_named("a", None),
    lambda b: b.put_all_named({"a": Tree(), "b": None}),
    lambda b: b.put_all_counts({"a": 9, "b": "9"}),
    lambda b: b.set_field("branches", [None]),
    lambda b: b.set_all_rings([1, None]),
    lambda b: b.set_all_branches([Tree(), None]),
    lambda b: b.set_all_rings(int(text) for text in "1x"),
    lambda b: merge_text(b, 'width: 9 rings: 1 graft { small: 1 } age: "x"'),
    lambda b: merge_json(b, '{"width": 9, "rings": [1], "graft": {"small": 1}, "age": "x"}'),
    lambda b: b.edit_graft(None),
    lambda b: b.edit_top("function"),
    lambda b: b.edit_named("new", None),
    lambda b: b.edit_named(1, Tree.Builder.clear),
    lambda b: b.edit_branches(99, Tree.Builder.clear),
    lambda b: b.merge_from(bytes(Tree(width=9, named={"a": Tree()})) + b"\x08"),
]


class Editing(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.builders = []
        self.views = []
        self.live_views = []
        self.built = []
        self.hold(Tree.new_builder(), Node())
        self.keep(Tree(), Node())
        sample = Node(1, 0, [1], {"a": 1}, Node(2), [Node(3)], {"a": Node(4)}, ("top", Node(5)))
        self.keep(construct(sample), sample)

    def hold(self, builder, node):
        self.builders.append((builder, node))
        self.views.append((builder.rings, builder.named, node.rings, node.named))

    def keep(self, message, node):
        self.built.append((message, copy.deepcopy(node), message.to_bytes(deterministic=True)))

    def target(self, pick):
        return self.builders[pick % len(self.builders)]

    def source(self, pick):
        """A message or any builder, even the target or its ancestor, and a copy of its model."""
        small = [pair[:2] for pair in self.built + self.builders if pair[1].size() < MAX_NODES]
        value, node = small[pick % len(small)]
        return value, copy.deepcopy(node)

    @rule(at=picks, number=numbers, name=st.sampled_from(["small", "age", "width"]))
    def set_scalar(self, at, number, name):
        builder, node = self.target(at)
        getattr(builder, f"set_{name}")(number)
        if name == "width":
            node.crown = (name, number)
        else:
            setattr(node, name, number)

    @rule(at=picks, number=numbers, key=keys)
    def add_scalars(self, at, number, key):
        builder, node = self.target(at)
        builder.add_rings(number).put_counts(key, number)
        node.rings.append(number)
        node.counts[key] = number

    @rule(at=picks, pick=picks)
    def add_all(self, at, pick):
        (builder, node), (value, model) = self.target(at), self.source(pick)
        builder.add_all_branches(value.branches).add_all_rings(value.rings[:4])
        node.rings += model.rings[:4]
        node.branches += model.branches

    @rule(at=picks, pick=picks)
    def set_all(self, at, pick):
        (builder, node), (value, model) = self.target(at), self.source(pick)
        builder.set_all_rings(reversed(value.rings)).set_all_branches(value.branches)
        node.rings, node.branches = model.rings[::-1], model.branches

    @rule(at=picks, name=st.sampled_from(["graft", "top", "named", "branches"]), key=keys)
    def edit(self, at, name, key):
        builder, node = self.target(at)
        if name == "named":
            place, child = [key], node.named.setdefault(key, Node())
        elif name == "branches" and node.branches:
            place, child = [-1], node.branches[-1]
        elif name == "branches":
            return
        else:
            place, child = [], node.child(name)
        edit = getattr(builder, f"edit_{name}")
        assert edit(*place, lambda inner: self.hold(inner.add_rings(7), child)) is builder
        child.rings.append(7)

    @rule(at=picks, pick=picks, name=clearable)
    def replace(self, at, pick, name):
        (message, node, _), (value, model) = self.built[at % len(self.built)], self.source(pick)
        node = copy.deepcopy(node)
        if node.size() > MAX_NODES:
            return
        if name not in ("top", "width"):
            setattr(node, name, getattr(model, name))
        elif model.crown and model.crown[0] == name:
            node.crown = model.crown
        else:
            node.clear(name)
        self.keep(message.replace(**{name: getattr(value, name)}), node)

    @rule(at=picks, name=singular)
    def get_builder(self, at, name):
        builder, node = self.target(at)
        self.hold(getattr(builder, f"get_{name}_builder")(), node.child(name))

    @rule(at=picks, key=keys)
    def get_map_builder(self, at, key):
        builder, node = self.target(at)
        self.hold(builder.put_named_builder_if_absent(key), node.named.setdefault(key, Node()))

    @rule(at=picks, index=indexes)
    def add_list_builder(self, at, index):
        builder, node = self.target(at)
        child = Node()
        if abs(index) <= len(node.branches):
            self.hold(builder.add_branches_builder(index), child)
            node.branches.insert(index, child)
        else:
            self.hold(builder.add_branches_builder(), child)
            node.branches.append(child)

    @rule(at=picks, index=indexes, pick=picks, action=st.sampled_from(["get", "set", "remove"]))
    def edit_list(self, at, index, pick, action):
        (builder, node), (value, model) = self.target(at), self.source(pick)
        if not node.branches:
            with pytest.raises(IndexError):
                builder.remove_branches(index)
            return
        index = index % len(node.branches) - (len(node.branches) if index < 0 else 0)
        if action == "get":
            self.hold(builder.get_branches_builder(index), node.branches[index])
        elif action == "set":
            builder.set_branches(index, value)
            node.branches[index] = model
        else:
            builder.remove_branches(index)
            del node.branches[index]

    @rule(at=picks, pick=picks)
    def insert(self, at, pick):
        (builder, node), (value, model) = self.target(at), self.source(pick)
        builder.add_branches(0, value)
        node.branches.insert(0, model)

    @rule(at=picks, pick=picks, name=singular, reflect=st.booleans())
    def set_message(self, at, pick, name, reflect):
        (builder, node), (value, model) = self.target(at), self.source(pick)
        if reflect:
            builder.set_field(name, value)
        else:
            getattr(builder, f"set_{name}")(value)
        node.set_child(name, model)

    @rule(at=picks, pick=picks, key=keys, bulk=st.booleans())
    def put(self, at, pick, key, bulk):
        (builder, node), (value, model) = self.target(at), self.source(pick)
        if bulk:
            builder.put_all_named({key: value})
        else:
            builder.put_named(key, value)
        node.named[key] = model

    @rule(at=picks, key=keys)
    def remove_entries(self, at, key):
        builder, node = self.target(at)
        builder.remove_named(key).remove_counts(key)
        node.named.pop(key, None)
        node.counts.pop(key, None)

    @rule(at=picks, pick=picks, name=singular)
    def merge_field(self, at, pick, name):
        (builder, node), (value, model) = self.target(at), self.source(pick)
        getattr(builder, f"merge_{name}")(value)
        node.child(name).merge(model)

    @rule(at=picks, pick=picks, as_bytes=st.booleans())
    def merge(self, at, pick, as_bytes):
        (builder, node), (value, model) = self.target(at), self.source(pick)
        builder.merge_from(bytes(construct(model)) if as_bytes else value)
        node.merge(model)

    @rule(at=picks, pick=picks, as_json=st.booleans(), zero=st.booleans())
    def merge_written(self, at, pick, as_json, zero):
        """Unlike a merge of messages, one of text can set a field without presence to zero."""
        (builder, node), (_, model) = self.target(at), self.source(pick)
        message = construct(model)
        if as_json:
            merge_json(builder, json.dumps(({"small": 0} if zero else {}) | message.to_dict()))
        else:
            merge_text(builder, "small: 0 " * (zero and not model.small) + message.to_text())
        node.small = 0 if zero else node.small
        node.merge(model)

    @rule(at=picks, name=singular)
    def view_field(self, at, name):
        """It shows whatever the field holds, now and later."""
        builder, node = self.target(at)
        view = getattr(builder, f"get_{name}_or_builder")()
        self.live_views.append((view, lambda: getattr(node, name) or Node()))

    @rule(at=picks, index=indexes)
    def view_item(self, at, index):
        """It follows that item, as a sub-builder does."""
        builder, node = self.target(at)
        if node.branches:
            index %= len(node.branches)
            child = node.branches[index]
            self.live_views.append((builder.get_branches_or_builder(index), lambda: child))
            self.live_views.append((builder.get_branches_or_builder_list()[index], lambda: child))

    @precondition(lambda self: self.live_views)
    @rule(at=picks, pick=picks)
    def store_a_view(self, at, pick):
        (builder, node), (view, model) = (
            self.target(at),
            self.live_views[pick % len(self.live_views)],
        )
        if model().size() < MAX_NODES:
            copied = copy.deepcopy(model())
            builder.set_graft(view)
            node.graft = copied

    @rule(at=picks, key=keys)
    def get_builder_by_reflection(self, at, key):
        builder, node = self.target(at)
        self.hold(field_builder(builder, "named", key=key), node.named.setdefault(key, Node()))
        self.hold(field_builder(builder, "top"), node.child("top"))

    @rule(at=picks, name=clearable)
    def clear_field(self, at, name):
        builder, node = self.target(at)
        getattr(builder, f"clear_{name}")()
        node.clear(name)

    @rule(at=picks)
    def clear(self, at):
        builder, node = self.target(at)
        builder.clear()
        vars(node).update(vars(Node()))

    @rule(at=picks, edit=st.sampled_from(FAILING))
    def fail(self, at, edit):
        with pytest.raises((TypeError, ValueError, IndexError, DecodeError)):
            edit(self.target(at)[0])

    @rule(at=picks)
    def build(self, at):
        builder, node = self.target(at)
        self.keep(builder.build(), node)

    @rule(at=picks, name=singular)
    def snapshot(self, at, name):
        builder, node = self.target(at)
        self.keep(getattr(builder, f"get_{name}")(), getattr(node, name) or Node())
        if node.branches:
            self.keep(builder.branches[-1], node.branches[-1])

    @precondition(lambda self: len(self.builders) > 2)
    @rule(pick=picks)
    def start_from_a_copy(self, pick):
        value, model = self.source(pick)
        self.hold(value.to_builder() if isinstance(value, Tree) else value.clone(), model)

    @precondition(lambda self: len(self.builders) > 4)
    @rule(at=picks)
    def let_go(self, at):
        index = at % len(self.builders)
        del self.builders[index], self.views[index]

    @invariant()
    def builders_match_their_models(self):
        for builder, node in self.builders:
            assert read(builder) == node
        for view, model in self.live_views:
            assert read(view) == model()
        for rings, named, model_rings, model_named in self.views:
            assert (rings, set(named)) == (model_rings, set(model_named))

    @invariant()
    def built_messages_never_change(self):
        for message, _, data in self.built:
            assert message.to_bytes(deterministic=True) == data

    def teardown(self):
        for message, node, _ in self.built:
            assert read(message) == node
            assert (message, hash(message)) == (construct(node), hash(construct(node)))


TestEditing = Editing.TestCase
TestEditing.settings = settings(
    max_examples=int(os.environ.get("ORBUILDER_MODEL_RUNS", "80")),
    stateful_step_count=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
