"""Messages to an Arrow table, against the usual road through dicts."""

import random
import statistics
import time
import timeit
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import partial

import pyarrow as pa
from google.protobuf import json_format

from generated.shop import Address, Card, Customer, Order, Status
from orbuilder.arrow import to_table

from . import report

ROUNDS = 5
ROWS = 50_000
LIMIT = 0.15


def _order(rng: random.Random, labels: int) -> Order:
    def word() -> str:
        return rng.randbytes(5).hex()

    return Order(
        id=word(),
        status=rng.choice((Status.OPEN, Status.SHIPPED)),
        customer=Customer(name=word(), address=Address(city=word(), postcode=word())),
        items=[Order.Item(sku=word(), quantity=rng.randrange(9)) for _ in range(rng.randrange(5))],
        total_cents=rng.randrange(10**6),
        tags=[word(), word()],
        labels={key: word() for key in ("till", "shelf", "clerk")[:labels]},
        card=Card(last_four=word()[:4]),
        created_at=datetime(2020, 1, 1, tzinfo=UTC) + timedelta(days=rng.random() * 1000),
    )


def _through_dicts(orders: Sequence[Order]) -> float:
    raws = [order.to_pb2() for order in orders]
    start = time.process_time()
    pa.Table.from_pylist([json_format.MessageToDict(raw) for raw in raws])
    return time.process_time() - start


def measure(libraries: Sequence[str]) -> None:
    report.heading(f"{ROWS:,} orders to a table", "Through dicts", "`to_table`")
    rng = random.Random(0)
    for title, labels in (("With nested messages and lists", 0), ("With a map too", 3)):
        rounds = []
        for _ in range(ROUNDS):
            orders = [_order(rng, labels) for _ in range(ROWS)]
            timer = timeit.Timer(partial(to_table, orders, Order), timer=time.process_time)
            rounds.append((_through_dicts(orders), timer.timeit(1)))
        base = statistics.median(theirs for theirs, _ in rounds)
        ratio = statistics.median(ours / theirs for theirs, ours in rounds)
        report.row((title, f"{base:.2f} s", report.limited(f"to_table: {title}", ratio, LIMIT)))
