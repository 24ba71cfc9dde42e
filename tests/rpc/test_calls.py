"""What generated clients and servicers do beyond the stock stubs, and how they refuse misuse."""

import asyncio
import queue
import sys
from subprocess import check_output

import grpc
import pytest

from generated.shop import (
    Order,
    OrderQuery,
    OrdersAsyncClient,
    OrdersAsyncServicer,
    OrdersClient,
    OrdersServicer,
    Summary,
)
from orbuilder.runtime import ResponseStream
from tests.rpc.peers import (
    DIRECT,
    KINDS,
    PATIENCE,
    Caller,
    async_channel,
    asyncio_server,
    channel,
    threaded_server,
)
from tests.support.shared import ROOT

QUERY = OrderQuery(id="a")
ORDER = Order(id="a", total_cents=100)


@pytest.fixture(scope="module")
def address(python_family):
    with threaded_server(python_family.implementation(is_async=False).add_to_server) as address:
        yield address


@pytest.fixture
def client(address):
    with channel(address) as opened:
        yield OrdersClient(opened)


@pytest.fixture
def with_async_client(loop, address):
    async def run(use):
        async with async_channel(address) as opened:
            return await use(OrdersAsyncClient(opened))

    return lambda use: loop.run(run(use))


@pytest.fixture(params=["sync", "async"])
def caller(request, python_family, loop):
    return Caller(python_family, loop if request.param == "async" else None)


@pytest.mark.parametrize("form", [list, iter, dict, lambda pairs: grpc.aio.Metadata(*pairs)])
def test_forms_of_metadata(caller, address, form):
    pairs = [("x-user", "one"), ("x-key-bin", b"\xff")]
    assert caller(address, "GetOrder", "a", metadata=form(pairs)).initial == pairs


@pytest.mark.parametrize(
    ("metadata", "complaint"),
    [
        ({"x-count": 3}, "metadata 'x-count': expected str or bytes, got int"),
        (("id", "42"), "metadata: expected pairs of a key and a value, got str"),
    ],
)
def test_malformed_metadata(caller, address, metadata, complaint):
    with pytest.raises(TypeError, match=complaint):
        caller(address, "GetOrder", "a", metadata=metadata)


@pytest.mark.parametrize("rpc", KINDS.values(), ids=KINDS)
def test_compression_and_waiting(caller, address, rpc):
    options = {"compression": grpc.Compression.Gzip, "wait_for_ready": True}
    outcome = caller(address, rpc, ["a" * 5000], **options)
    assert outcome.code is grpc.StatusCode.OK
    assert outcome.responses[0].total_cents == 100


def test_interceptor_sees_the_message_and_the_options(address):
    seen = []

    class Spy(grpc.UnaryUnaryClientInterceptor):
        def intercept_unary_unary(self, continuation, details, request):
            seen.append((details.method, details.credentials, details.wait_for_ready, request))
            return continuation(details._replace(credentials=None), request)

    token = grpc.access_token_call_credentials("made-up")
    with channel(address) as opened:
        client = OrdersClient(grpc.intercept_channel(opened, Spy()))
        assert client.get_order(QUERY, credentials=token, wait_for_ready=True) == ORDER
    assert seen == [("/examples.shop.Orders/GetOrder", token, True, QUERY)]


def test_on_success_is_optional_and_not_called_for_a_failure(client):
    assert client.get_order(QUERY) == ORDER
    calls = []
    with pytest.raises(grpc.RpcError):
        client.get_order(OrderQuery(id="missing"), on_success=calls.append)
    assert calls == []


def test_blocking_conversation_and_cancelling(client):
    questions = queue.SimpleQueue()
    answers = client.lookup(iter(questions.get, None), timeout=PATIENCE)
    for id in "ab":
        questions.put(OrderQuery(id=id))
        assert next(answers).id == id
    assert answers.is_active()
    assert answers.cancel()
    questions.put(None)
    assert answers.code() is grpc.StatusCode.CANCELLED


def test_response_stream_promises_only_what_grpc_has(client):
    stream = client.watch_order(QUERY)
    promised = {name for name in vars(ResponseStream) if not name.startswith("_")}
    assert promised == grpc.Call.__abstractmethods__
    assert isinstance(stream, grpc.Call)
    assert len(list(stream)) == 2


def test_async_generator_of_requests(with_async_client):
    async def orders():
        yield ORDER
        yield ORDER

    summary = with_async_client(lambda client: client.import_(orders()))
    assert summary == Summary(orders=2, total_cents=200)


def test_writing_requests_to_the_call(with_async_client):
    async def converse(client):
        call = client.lookup()
        await call.write(QUERY)
        answer = await call.read()
        await call.done_writing()
        return answer, await call.read()

    assert with_async_client(converse) == (ORDER, grpc.aio.EOF)


def test_builder_is_sent_as_it_was_at_the_call(with_async_client):
    async def change_afterwards(client):
        builder = QUERY.to_builder()
        call = client.get_order(builder)
        builder.set_id("changed")
        return await call

    assert with_async_client(change_afterwards) == ORDER


@pytest.mark.parametrize("method", ["get_order", "watch_order"])
@pytest.mark.parametrize("wrong", [ORDER, QUERY.to_pb2(), None], ids=["other", "pb2", "none"])
def test_wrong_request_is_refused_at_once(client, with_async_client, method, wrong):
    async def call(client):
        getattr(client, method)(wrong)

    with pytest.raises(TypeError, match="request: expected OrderQuery, got"):
        getattr(client, method)(wrong)
    with pytest.raises(TypeError, match="request: expected OrderQuery, got"):
        with_async_client(call)


def test_wrong_message_in_a_blocking_stream_fails_the_call(client):
    with pytest.raises(grpc.RpcError) as raised:
        client.import_([ORDER, QUERY])
    assert raised.value.code() is grpc.StatusCode.INTERNAL


def failing_orders():
    yield ORDER
    raise OSError("the disk is gone")


@pytest.mark.parametrize(
    ("method", "requests", "error", "complaint"),
    [
        ("import_", lambda: [ORDER, QUERY], TypeError, "expected Order, got OrderQuery"),
        ("lookup", lambda: [QUERY, ORDER], TypeError, "expected OrderQuery, got Order"),
        ("import_", failing_orders, OSError, "the disk is gone"),
    ],
)
def test_failure_in_an_async_stream_cancels_the_call_and_is_raised(
    with_async_client, method, requests, error, complaint
):
    async def send(client):
        call = getattr(client, method)(requests())
        with pytest.raises(error, match=complaint):
            await call if method == "import_" else [each async for each in call]
        return await call.code()

    assert with_async_client(send) is grpc.StatusCode.CANCELLED


def test_wrong_message_from_an_interceptor_is_not_sent_as_an_empty_one(loop, address, caplog):
    class Swap(grpc.aio.UnaryUnaryClientInterceptor):
        async def intercept_unary_unary(self, continuation, details, request):
            return await continuation(details, ORDER)

    async def send():
        async with grpc.aio.insecure_channel(address, DIRECT, interceptors=[Swap()]) as opened:
            with pytest.raises(TypeError, match="UnserializableRequest"):
                await OrdersAsyncClient(opened).get_order(QUERY)

    loop.run(send())
    assert "expected OrderQuery, got Order" in caplog.text


def test_wrong_message_is_not_written_as_an_empty_one(with_async_client):
    async def send(client):
        call = client.import_()
        with pytest.raises(TypeError, match="expected Order, got OrderQuery"):
            await call.write(QUERY)
        await call.write(ORDER)
        await call.done_writing()
        return await call

    assert with_async_client(send).orders == 1


class Confused(OrdersServicer):
    def get_order(self, request, context):
        return request


class AsyncConfused(OrdersAsyncServicer):
    async def get_order(self, request, context):
        return request


def test_wrong_response_is_not_sent(caller, loop):
    with threaded_server(Confused().add_to_server) as address:
        assert caller(address, "GetOrder", "a").code is grpc.StatusCode.INTERNAL
    with asyncio_server(loop, AsyncConfused().add_to_server) as address:
        outcome = caller(address, "GetOrder", "a")
    assert outcome.code is grpc.StatusCode.UNKNOWN
    assert "expected Order, got OrderQuery" in outcome.details


def test_malformed_request_does_not_reach_the_servicer(address):
    with channel(address) as opened, pytest.raises(grpc.RpcError) as raised:
        opened.unary_unary("/examples.shop.Orders/GetOrder")(b"\x0a\x05a", timeout=PATIENCE)
    assert raised.value.code() is grpc.StatusCode.INTERNAL


def garbling(server):
    """Answers every call with bytes that are no message. A stream starts with one that is."""

    def one(request, context):
        return b"\x0a\x05a"

    def many(request, context):
        yield from (b"", b"\x0a\x05a", b"")

    handlers = {
        "GetOrder": grpc.unary_unary_rpc_method_handler(one),
        "WatchOrder": grpc.unary_stream_rpc_method_handler(many),
        "Import": grpc.stream_unary_rpc_method_handler(one),
        "Lookup": grpc.stream_stream_rpc_method_handler(many),
    }
    handler = grpc.method_handlers_generic_handler(OrdersClient.SERVICE_NAME, handlers)
    server.add_generic_rpc_handlers([handler])


@pytest.mark.parametrize("rpc", KINDS.values(), ids=KINDS)
def test_malformed_response(caller, rpc):
    with threaded_server(garbling) as address:
        outcome = caller(address, rpc, "a")
    assert outcome.responses == ([Order()] if rpc in ("WatchOrder", "Lookup") else [])
    assert outcome.code is grpc.StatusCode.INTERNAL
    assert outcome.details == "Exception deserializing response!"


def test_malformed_response_is_none_only_for_a_stock_stub(stock_family, loop):
    async def read(address):
        async with async_channel(address) as opened:
            call = OrdersAsyncClient(opened).watch_order(QUERY)
            assert await call.read() == Order()
            with pytest.raises(grpc.aio.AioRpcError):
                await call.read()
            return call.done(), await call.code()

    with threaded_server(garbling) as address:
        assert Caller(stock_family, loop)(address, "GetOrder", "a").responses == [None]
        assert loop.run(read(address)) == (True, grpc.StatusCode.INTERNAL)


def test_asyncio_calls_pass_for_grpcios_own(with_async_client):
    async def use(client):
        call, stream = client.get_order(QUERY), client.lookup([QUERY])
        assert isinstance(call, grpc.aio.UnaryUnaryCall)
        assert isinstance(stream, grpc.aio.StreamStreamCall)
        assert await asyncio.gather(call, asyncio.wait_for(call, PATIENCE)) == [ORDER, ORDER]
        assert await anext(aiter(stream)) == ORDER
        slow = client.get_order(OrderQuery(id="slow"))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(slow, 0.01)
        return slow.cancelled()

    assert with_async_client(use)


def test_equal_messages_are_sent_as_equal_bytes(loop):
    labels = {f"key {number}": "" for number in range(30)}
    orders = [Order(labels=labels), Order(labels=dict(reversed(labels.items())))]
    expected, received = orders[0].to_bytes(deterministic=True), []

    def record(requests, context):
        received.extend(requests)
        return b""

    def recording(server):
        handlers = {"Import": grpc.stream_unary_rpc_method_handler(record)}
        server.add_registered_method_handlers(OrdersClient.SERVICE_NAME, handlers)

    class Repeating(OrdersServicer):
        def watch_order(self, request, context):
            yield from orders

    async def send(address):
        async with async_channel(address) as opened:
            await OrdersAsyncClient(opened).import_(orders)

    with threaded_server(recording) as address, channel(address) as opened:
        OrdersClient(opened).import_(orders)
        loop.run(send(address))
    with threaded_server(Repeating().add_to_server) as address, channel(address) as opened:
        received += opened.unary_stream("/examples.shop.Orders/WatchOrder")(b"")
    assert received == [expected] * 6


def test_messages_load_without_grpc():
    code = "import sys; from generated.shop import OrderQuery; print('grpc' in sys.modules)"
    assert check_output([sys.executable, "-c", code], cwd=ROOT, text=True) == "False\n"
