"""Copies, pickles, processes and threads."""

import copy
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from generated.gallery import Parcel, Season, Tree
from generated.shop import Order, Status
from orbuilder.runtime.wkt import Timestamp
from tests.support.fresh_process import run_python
from tests.support.samples import full_parcel, full_tree

# Users keep pickles in files and caches. These must load under every later version.
STORED = [
    (
        b"\x80\x04\x95c\x00\x00\x00\x00\x00\x00\x00\x8c\x08builtins\x94\x8c\x07getattr\x94\x93"
        b"\x94\x8c\x1agenerated.shop.order_proto\x94\x8c\x05Order\x94\x93\x94\x8c\t_unpickle"
        b"\x94\x86\x94R\x94C\r\n\x03A-1\x10\x01B\x04gift\x94\x85\x94R\x94.",
        Order(id="A-1", status=Status.OPEN, tags=["gift"]),
    ),
    (
        b"\x80\x04\x95`\x00\x00\x00\x00\x00\x00\x00\x8c\x08builtins\x94\x8c\x07getattr\x94\x93"
        b"\x94\x8c\x1agenerated.shop.order_proto\x94\x8c\nOrder.Item\x94\x93\x94\x8c\t_unpic"
        b"kle\x94\x86\x94R\x94C\x05\n\x03tea\x94\x85\x94R\x94.",
        Order.Item(sku="tea"),
    ),
    (
        b"\x80\x04\x95g\x00\x00\x00\x00\x00\x00\x00\x8c\x08builtins\x94\x8c\x07getattr\x94\x93"
        b"\x94\x8c%orbuilder.runtime.wkt.timestamp_proto\x94\x8c\tTimestamp\x94\x93\x94\x8c\t"
        b"_unpickle\x94\x86\x94R\x94C\x02\x08\x01\x94\x85\x94R\x94.",
        Timestamp(seconds=1),
    ),
    (
        b"\x80\x04\x95/\x00\x00\x00\x00\x00\x00\x00\x8c\x1agenerated.shop.order_proto\x94\x8c"
        b"\x06Status\x94\x93\x94K\x02\x85\x94R\x94.",
        Status.SHIPPED,
    ),
]


@pytest.mark.parametrize(("data", "expected"), STORED, ids=["message", "nested", "wkt", "enum"])
def test_a_stored_pickle_loads(data, expected):
    assert pickle.loads(data) == expected


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_round_trip(protocol):
    values = [
        *(full_tree(), full_parcel(), Tree(), Parcel.Route(stops=1), Timestamp(seconds=1)),
        *(Season.FALL, Season.UNRECOGNIZED, Tree.CrownCase.TOP, Order.Item, Tree.Builder),
    ]
    loaded = pickle.loads(pickle.dumps(values, protocol))
    assert loaded == values
    assert list(map(type, loaded)) == list(map(type, values))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy])
def test_copying_a_message(duplicate):
    assert duplicate(full_tree()) == full_tree()
    assert duplicate(Season.SPRING) is Season.SPRING


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]
)
def test_a_copy_of_a_builder_is_independent(duplicate):
    root = Parcel.new_builder()
    child = root.add_contents_builder().set_weight(1)
    before = root.build_partial()
    duplicate(root).get_contents_builder(0).set_weight(2)
    assert duplicate(child).set_id("c").build() == Parcel(id="c", weight=1)
    assert root.build_partial() == before


def test_a_hash_is_not_carried_into_another_process():
    order = Order(id="1")
    data = pickle.dumps({order: "found"})
    code = f"""
        import pickle
        table = pickle.loads({data!r})
        from generated.shop import Order
        print(table[Order(id="1")])
    """
    assert run_python(code) == "found"


def test_a_pool_of_spawned_processes():
    code = """
        import copy
        import multiprocessing
        from generated.gallery import Parcel, Season, Stamp, Tree
        from orbuilder.runtime import UninitializedMessageError
        from tests.support.samples import full_parcel, full_tree

        values = [full_tree(), full_parcel(), Parcel.Route(stops=1), Season.FALL]
        with multiprocessing.get_context("spawn").Pool(2) as pool:
            assert pool.map(copy.copy, values) == values
            assert pool.apply(Tree.parse_from, [bytes(full_tree())]) == full_tree()
            assert pool.apply(Tree.get_graft, [full_tree()]) == full_tree().graft
            try:
                pool.apply(Stamp.parse_from, [b""])
            except UninitializedMessageError as error:
                print(*error.missing_fields)
    """
    assert run_python(code) == "office"


def test_one_message_read_from_many_threads():
    def read(tree):
        return (
            hash(tree),
            repr(tree),
            tree.to_json(sort_keys=True),
            [dict(branch.get_graft().counts) for branch in tree.branches],
            tree.named.get("missing"),
            tree.to_builder().add_rings(1).build(),
        )

    shared, expected, barrier = full_tree(), read(full_tree()), threading.Barrier(8)

    def work(_):
        barrier.wait(timeout=60)
        return all(read(shared) == expected for _ in range(30))

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            assert all(pool.map(work, range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert shared == full_tree()


def test_equal_maps_give_equal_pickles():
    counts = [(f"key{n}", n) for n in range(30)]
    one, other = (Tree(counts=dict(each)).counts for each in (counts, counts[::-1]))
    assert pickle.dumps(one) == pickle.dumps(other)
