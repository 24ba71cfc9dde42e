"""Mistakes with gRPC clients and servicers."""

from collections.abc import AsyncGenerator, AsyncIterator, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from typing import assert_type

import grpc
from retired import Letter, WireClient, WireServicer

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

QUERY = OrderQuery(id="a")
DIRECT = [("grpc.enable_http_proxy", 0)]


class Shop(OrdersServicer):
    def get_order(self, request: OrderQuery, context: grpc.ServicerContext) -> Order:
        context.set_trailing_metadata((("x-shelf", "top"),))
        return Order(id=request.id)

    def watch_order(self, request: OrderQuery, context: grpc.ServicerContext) -> Iterator[Order]:
        yield Order(id=request.id)

    def import_(self, requests: Iterator[Order], context: grpc.ServicerContext) -> Summary:
        return Summary(orders=len(list(requests)))

    def lookup(
        self, requests: Iterator[OrderQuery], context: grpc.ServicerContext
    ) -> Iterator[Order]:
        return (Order(id=request.id) for request in requests)


class Post(WireServicer):
    """Implementing what is deprecated is no mistake."""

    def send(self, request: Letter, context: grpc.ServicerContext) -> Letter:
        return request


@contextmanager
def serving() -> Generator[str, None, None]:
    with ThreadPoolExecutor(1) as pool:
        server = grpc.server(pool)
        Shop().add_to_server(server)
        Post().add_to_server(server)
        port = server.add_insecure_port("127.0.0.1:0")
        server.start()
        try:
            yield f"127.0.0.1:{port}"
        finally:
            server.stop(None).wait()


@contextmanager
def connected() -> Generator[grpc.Channel, None, None]:
    with serving() as address, grpc.insecure_channel(address, DIRECT) as channel:
        yield channel


@asynccontextmanager
async def async_client() -> AsyncGenerator[OrdersAsyncClient, None]:
    with serving() as address:
        async with grpc.aio.insecure_channel(address, DIRECT) as channel:
            yield OrdersAsyncClient(channel)


def mistake_wrong_request() -> None:
    with connected() as channel:
        # error: Argument 1 to "get_order" of "OrdersClient" has incompatible type "Order"; expected
        #   "OrderQuery" [arg-type]
        assert OrdersClient(channel).get_order(Order(id="a")).id == "a"


def twin_wrong_request() -> None:
    with connected() as channel:
        assert OrdersClient(channel).get_order(QUERY).id == "a"


def mistake_wrong_response() -> None:
    with connected() as channel:
        # error: "Summary" has no attribute "id" [attr-defined]
        assert OrdersClient(channel).import_([Order()]).id


def twin_wrong_response() -> None:
    with connected() as channel:
        assert OrdersClient(channel).import_([Order()]).orders


def mistake_one_request_for_a_stream() -> None:
    with connected() as channel:
        # error: Argument 1 to "lookup" of "OrdersClient" has incompatible type "OrderQuery";
        #   expected "Iterable[OrderQuery]" [arg-type]
        assert next(OrdersClient(channel).lookup(QUERY)).id == "a"


def twin_one_request_for_a_stream() -> None:
    with connected() as channel:
        assert next(OrdersClient(channel).lookup([QUERY])).id == "a"


def mistake_stream_for_one_response() -> None:
    with connected() as channel:
        orders = assert_type(OrdersClient(channel).watch_order(QUERY), ResponseStream[Order])
        # error: "ResponseStream[Order]" has no attribute "id" [attr-defined]
        assert orders.id == "a"


def twin_stream_for_one_response() -> None:
    with connected() as channel:
        orders = assert_type(OrdersClient(channel).watch_order(QUERY), ResponseStream[Order])
        assert next(orders).id == "a"


def mistake_wrong_timeout() -> None:
    with connected() as channel:
        # error: Argument "timeout" to "get_order" of "OrdersClient" has incompatible type "str";
        #   expected "float | None" [arg-type]
        assert OrdersClient(channel).get_order(QUERY, timeout="30s").id == "a"


def twin_wrong_timeout() -> None:
    with connected() as channel:
        assert OrdersClient(channel).get_order(QUERY, timeout=30).id == "a"


def mistake_wrong_metadata_in_pairs() -> None:
    with connected() as channel:
        # error: List item 0 has incompatible type "tuple[str, int]"; expected "tuple[str, str |
        #   bytes]" [list-item]
        assert OrdersClient(channel).get_order(QUERY, metadata=[("x-try", 1)]).id == "a"


def twin_wrong_metadata_in_pairs() -> None:
    with connected() as channel:
        assert OrdersClient(channel).get_order(QUERY, metadata=[("x-try", "1")]).id == "a"


def mistake_wrong_metadata_in_a_mapping() -> None:
    with connected() as channel:
        client = OrdersClient(channel)
        # error: Dict entry 0 has incompatible type "str": "int"; expected "str": "str | bytes"
        #   [dict-item]
        assert client.get_order(QUERY, metadata={"x-try": 1, "x-key-bin": b"k"}).id == "a"


def twin_wrong_metadata_in_a_mapping() -> None:
    with connected() as channel:
        client = OrdersClient(channel)
        assert client.get_order(QUERY, metadata={"x-try": "1", "x-key-bin": b"k"}).id == "a"


def mistake_metadata_as_one_string() -> None:
    metadata = grpc.aio.Metadata(("x-try", "1"))
    with connected() as channel:
        # error: Argument "metadata" to "get_order" of "OrdersClient" has incompatible type "str";
        #   expected "Mapping[str, str | bytes] | Sequence[tuple[str, str | bytes]] |
        #   Iterator[tuple[str, str | bytes]] | AioMetadata | None" [arg-type]
        assert OrdersClient(channel).get_order(QUERY, metadata=str(metadata)).id == "a"


def twin_metadata_as_one_string() -> None:
    metadata = grpc.aio.Metadata(("x-try", "1"))
    with connected() as channel:
        assert OrdersClient(channel).get_order(QUERY, metadata=metadata).id == "a"


def mistake_wrong_callback() -> None:
    calls: list[Order] = []
    with connected() as channel:
        # error: Argument "on_success" to "get_order" of "OrdersClient" has incompatible type
        #   "Callable[[Order], None]"; expected "Callable[[Call], object] | None" [arg-type]
        OrdersClient(channel).get_order(QUERY, on_success=calls.append)
    assert len(calls) == 1


def twin_wrong_callback() -> None:
    calls: list[grpc.Call] = []
    with connected() as channel:
        OrdersClient(channel).get_order(QUERY, on_success=calls.append)
    assert len(calls) == 1


def mistake_deprecated_rpc() -> None:
    with connected() as channel:
        # error: function generated.shop.order_service_grpc.OrdersClient.find_order is deprecated:
        #   the schema marks examples.shop.Orders.FindOrder as deprecated [deprecated]
        assert OrdersClient(channel).find_order(QUERY).id == "a"


def twin_deprecated_rpc() -> None:
    with connected() as channel:
        assert OrdersClient(channel).get_order(QUERY).id == "a"


def mistake_deprecated_service() -> None:
    with connected() as channel:
        # error: function retired.retired_grpc.WireClient.send is deprecated: the schema marks
        #   typing_cases.Wire as deprecated [deprecated]
        assert WireClient(channel).send(Letter(text="a")).text == "a"


def twin_deprecated_service() -> None:
    with connected() as channel:
        assert OrdersClient(channel).get_order(QUERY).id == "a"


def mistake_blocking_channel_for_an_async_client() -> None:
    with connected() as channel:
        # error: Argument 1 to "OrdersAsyncClient" has incompatible type "grpc.Channel"; expected
        #   "grpc.aio.Channel" [arg-type]
        assert OrdersAsyncClient(channel)


def twin_blocking_channel_for_an_async_client() -> None:
    with connected() as channel:
        assert OrdersClient(channel)


async def mistake_await_forgotten() -> None:
    async with async_client() as client:
        order = client.get_order(QUERY)
        # error: "UnaryUnaryCall[OrderQuery, Order]" has no attribute "id" [attr-defined]
        assert order.id == "a"


async def twin_await_forgotten() -> None:
    async with async_client() as client:
        order = await client.get_order(QUERY)
        assert order.id == "a"


async def mistake_deprecated_async_rpc() -> None:
    async with async_client() as client:
        # error: function generated.shop.order_service_grpc.OrdersAsyncClient.find_order is
        #   deprecated: the schema marks examples.shop.Orders.FindOrder as deprecated [deprecated]
        assert (await client.find_order(QUERY)).id == "a"


async def twin_deprecated_async_rpc() -> None:
    async with async_client() as client:
        assert (await client.get_order(QUERY)).id == "a"


async def mistake_wrong_item_of_an_async_stream() -> None:
    async with async_client() as client:
        # error: "Order" has no attribute "orders" [attr-defined]
        assert [order.orders async for order in client.lookup([QUERY])]


async def twin_wrong_item_of_an_async_stream() -> None:
    async with async_client() as client:
        assert [order.id async for order in client.lookup([QUERY])]


async def mistake_wrong_request_written() -> None:
    async with async_client() as client:
        call = client.import_()
        # error: Argument 1 to "write" of "StreamUnaryCall" has incompatible type "OrderQuery";
        #   expected "Order" [arg-type]
        await call.write(QUERY)
        await call.done_writing()
        assert (await call).orders == 1


async def twin_wrong_request_written() -> None:
    async with async_client() as client:
        call = client.import_()
        await call.write(Order())
        await call.done_writing()
        assert (await call).orders == 1


def mistake_servicer_with_the_wrong_response() -> None:
    class Empty(OrdersServicer):
        # error: Return type "Summary" of "get_order" incompatible with return type "Order" in
        #   supertype "generated.shop.order_service_grpc.OrdersServicer" [override]
        def get_order(self, request: OrderQuery, context: grpc.ServicerContext) -> Summary:
            return Summary()

    assert issubclass(Empty, OrdersServicer)


def twin_servicer_with_the_wrong_response() -> None:
    class Empty(OrdersServicer):
        def get_order(self, request: OrderQuery, context: grpc.ServicerContext) -> Order:
            return Order()

    assert issubclass(Empty, OrdersServicer)


def mistake_async_servicer_with_the_wrong_stream() -> None:
    class Empty(OrdersAsyncServicer):
        async def watch_order(
            self, request: OrderQuery, context: grpc.aio.ServicerContext[OrderQuery, Order]
        ) -> AsyncIterator[Order]:
            # error: Incompatible types in "yield" (actual type "Summary", expected type "Order")
            #   [misc]
            yield Summary()

    assert issubclass(Empty, OrdersAsyncServicer)


def twin_async_servicer_with_the_wrong_stream() -> None:
    class Empty(OrdersAsyncServicer):
        async def watch_order(
            self, request: OrderQuery, context: grpc.aio.ServicerContext[OrderQuery, Order]
        ) -> AsyncIterator[Order]:
            yield Order()

    assert issubclass(Empty, OrdersAsyncServicer)


def mistake_async_servicer_that_writes_the_wrong_message() -> None:
    class Writing(OrdersAsyncServicer):
        async def watch_order(
            self, request: OrderQuery, context: grpc.aio.ServicerContext[OrderQuery, Order]
        ) -> None:
            # error: Argument 1 to "write" of "ServicerContext" has incompatible type "Summary";
            #   expected "Order" [arg-type]
            await context.write(Summary())

    assert issubclass(Writing, OrdersAsyncServicer)


def twin_async_servicer_that_writes_the_wrong_message() -> None:
    class Writing(OrdersAsyncServicer):
        async def watch_order(
            self, request: OrderQuery, context: grpc.aio.ServicerContext[OrderQuery, Order]
        ) -> None:
            await context.write(Order())

    assert issubclass(Writing, OrdersAsyncServicer)


def mistake_future_for_its_result() -> None:
    with connected() as channel:
        # error: "Future[Order]" has no attribute "id" [attr-defined]
        assert OrdersClient(channel).get_order_future(QUERY).id == "a"


def twin_future_for_its_result() -> None:
    with connected() as channel:
        assert OrdersClient(channel).get_order_future(QUERY).result().id == "a"


def mistake_async_servicer_on_a_threaded_server() -> None:
    servicer = OrdersAsyncServicer()
    with ThreadPoolExecutor(1) as pool:
        # error: Argument 1 to "add_to_server" of "OrdersAsyncServicer" has incompatible type
        #   "grpc.Server"; expected "grpc.aio.Server" [arg-type]
        servicer.add_to_server(grpc.server(pool))
    assert isinstance(servicer, OrdersServicer)


def twin_async_servicer_on_a_threaded_server() -> None:
    servicer = OrdersServicer()
    with ThreadPoolExecutor(1) as pool:
        servicer.add_to_server(grpc.server(pool))
    assert isinstance(servicer, OrdersServicer)
