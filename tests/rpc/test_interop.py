"""Generated clients against grpcio-tools' servers, and its clients against generated servicers."""

import contextlib
import functools
from dataclasses import dataclass

import grpc
import pytest

from tests.rpc.peers import KINDS, Caller, asyncio_server, threaded_server

PAIRS = [
    f"{client}-{client_style}-to-{server}-{server_style}"
    for ours in ("python", "java")
    for client, server in ((ours, "stock"), ("stock", ours))
    for client_style in ("sync", "async")
    for server_style in ("sync", "async")
]

every_kind = pytest.mark.parametrize("rpc", KINDS.values(), ids=KINDS)


@dataclass
class Link:
    caller: Caller
    address: str
    empty_address: str
    """A server whose servicer overrides nothing."""
    server_is_stock: bool

    def call(self, rpc, *ids, **options):
        return self.caller(self.address, rpc, ids, **options)


@pytest.fixture(scope="module", params=PAIRS)
def link(request, loop):
    client, client_style, _, server, server_style = request.param.split("-")
    caller = Caller(
        request.getfixturevalue(f"{client}_family"), loop if client_style == "async" else None
    )
    family = request.getfixturevalue(f"{server}_family")
    is_async = server_style == "async"
    serve = functools.partial(asyncio_server, loop) if is_async else threaded_server
    empty = family.async_servicer() if is_async else family.servicer()
    with contextlib.ExitStack() as stack:
        addresses = [
            stack.enter_context(serve(functools.partial(family.register, servicer)))
            for servicer in (family.implementation(is_async), empty)
        ]
        yield Link(caller, *addresses, family.is_stock)


def test_unary(link):
    outcome = link.call("GetOrder", "a")
    assert outcome.code is grpc.StatusCode.OK
    assert outcome.responses == [link.caller.family.Order(id="a", total_cents=100)]


def test_request_with_nothing_set(link):
    assert link.call("GetOrder", "").responses == [link.caller.family.Order(total_cents=100)]


def test_server_stream(link):
    outcome, order = link.call("WatchOrder", "a"), link.caller.family.Order
    assert outcome.code is grpc.StatusCode.OK
    assert outcome.responses == [order(id="a", total_cents=100), order(id="a", total_cents=200)]


@pytest.mark.parametrize("ids", ["", "abc"])
def test_client_stream(link, ids):
    outcome = link.call("Import", *ids)
    assert outcome.code is grpc.StatusCode.OK
    summary = link.caller.family.Summary(orders=len(ids), total_cents=100 * len(ids))
    assert outcome.responses == [summary]


@pytest.mark.parametrize("ids", ["", "abc"])
def test_both_streams(link, ids):
    outcome = link.call("Lookup", *ids)
    assert outcome.code is grpc.StatusCode.OK
    assert outcome.responses == [link.caller.family.Order(id=id, total_cents=100) for id in ids]


@every_kind
def test_error_status(link, rpc):
    outcome = link.call(rpc, "missing")
    assert (outcome.code, outcome.details) == (grpc.StatusCode.NOT_FOUND, "no such order: café")
    assert outcome.responses == []
    assert ("x-deadline", "near") in outcome.trailing


def test_error_after_some_responses(link):
    outcome = link.call("Lookup", "a", "missing")
    assert outcome.code is grpc.StatusCode.NOT_FOUND
    assert [order.id for order in outcome.responses] == ["a"]


@every_kind
def test_deadline(link, rpc):
    outcome = link.call(rpc, "slow", timeout=0.05)
    assert outcome.code is grpc.StatusCode.DEADLINE_EXCEEDED


@every_kind
def test_metadata_travels_both_ways(link, rpc):
    sent = (("x-user", "one"), ("x-user", "two"), ("x-key-bin", b"\x00\xff"))
    outcome = link.call(rpc, "a", metadata=sent)
    assert outcome.initial == list(sent)
    assert outcome.trailing == [("x-deadline", "near")]


def test_no_deadline_unless_one_is_given(link):
    assert link.call("GetOrder", "a", timeout=None).trailing == [("x-deadline", "far")]


def test_method_left_out_beside_others(link):
    assert link.call("FindOrder", "a").code is grpc.StatusCode.UNIMPLEMENTED


@every_kind
def test_method_left_out(link, rpc):
    ids = [] if rpc in ("Import", "Lookup") else ["a"]
    outcome = link.caller(link.empty_address, rpc, ids)
    assert outcome.code is grpc.StatusCode.UNIMPLEMENTED
    if not link.server_is_stock:
        assert outcome.details == f"{rpc} is not implemented"
