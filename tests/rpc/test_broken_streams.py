"""A threaded servicer does not take a cancelled stream of requests for a whole one."""

import queue
import threading

import grpc

from generated.shop import Order, OrdersClient, OrdersServicer, Summary
from tests.rpc.peers import PATIENCE, channel, threaded_server


def test_a_cancelled_stream_raises():
    events = queue.SimpleQueue()

    class Importer(OrdersServicer):
        def import_(self, requests, context):
            try:
                for _ in requests:
                    events.put("read")
                events.put("whole")
            except grpc.RpcError:
                events.put("broken")
            return Summary()

    def orders(done):
        yield Order()
        done.wait(PATIENCE)

    with threaded_server(Importer().add_to_server) as address, channel(address) as opened:
        for _ in range(200):  # it is a race, which grpcio alone loses about one time in ten
            call = OrdersClient(opened).import_future(orders(done := threading.Event()))
            assert events.get(timeout=PATIENCE) == "read"
            call.cancel()
            done.set()
            assert events.get(timeout=PATIENCE) == "broken"
