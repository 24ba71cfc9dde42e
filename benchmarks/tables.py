"""Messages to an Arrow table, against the usual road through dicts."""

import importlib
import random
import statistics
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

import pyarrow as pa
from google.protobuf import json_format

from generated.shop import Address, Card, Customer, Order, Status
from orbuilder.arrow import to_table

from . import corpus, report

ROUNDS = 5
ROWS = 50_000
LIMIT = 0.15
FEED_LIMIT = 0.2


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


def _feed_package() -> Any:
    """The classes of a real feed of New York's subway, with its extensions."""
    feed = corpus.subway()
    feed.generate("orbuilder")
    sys.path.append(str(corpus.WORK))
    return importlib.import_module(feed.package("orbuilder"))


def _through_dicts(messages: Sequence[Any]) -> float:
    raws = [message.to_pb2() for message in messages]
    start = time.process_time()
    pa.Table.from_pylist([json_format.MessageToDict(raw) for raw in raws])
    return time.process_time() - start


def _compare(title: str, make: Callable[[], Sequence[Any]], limit: float) -> None:
    rounds = []
    for _ in range(ROUNDS):
        messages = make()
        convert = partial(to_table, messages, type(messages[0]))
        ours = timeit.Timer(convert, timer=time.process_time).timeit(1)
        rounds.append((_through_dicts(messages), ours))
    base = statistics.median(theirs for theirs, _ in rounds)
    ratio = statistics.median(ours / theirs for theirs, ours in rounds)
    report.row((title, f"{base:.2f} s", report.limited(f"to_table: {title}", ratio, limit)))


def measure(libraries: Sequence[str]) -> None:
    report.heading("To a table", "Through dicts", "`to_table`")
    rng = random.Random(0)
    title = f"{ROWS:,} orders, with nested messages and lists"
    _compare(title, lambda: [_order(rng, 0) for _ in range(ROWS)], LIMIT)
    _compare("With a map too", lambda: [_order(rng, 3) for _ in range(ROWS)], LIMIT)
    feed = _feed_package().FeedMessage.parse_from(corpus.FEED.read_bytes())
    _compare("A subway feed with extensions, as one row", lambda: [feed], FEED_LIMIT)
    _compare("The same, with a row for each entity", lambda: list(feed.entity), FEED_LIMIT)
