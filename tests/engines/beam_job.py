"""Run as a program: a group-by on Beam's local runner.

Its mode with several processes listens on every interface, so this one stays in memory and opens no
socket. It still pickles each function and encodes each element. A second process then shows that
another worker would encode the keys alike, and could decode them.
"""

import multiprocessing
from typing import NamedTuple

import apache_beam as beam
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.testing.util import assert_that, equal_to

from generated.shop import Address, Order
from tests.engines import cargo


class Visit(NamedTuple):
    address: Address
    day: int


def recode(encoded_keys):
    coder = beam.coders.FastPrimitivesCoder().as_deterministic_coder("keys")
    if encoded_keys:
        assert [coder.decode(data) for data in encoded_keys] == cargo.keys(0)
    return [coder.encode(key) for key in cargo.keys(len(encoded_keys) % 7)]


def by_address(order: Order) -> tuple[Address, Order]:
    return Address(city=order.id[0]), order


def main():
    travellers = cargo.travellers()
    orders = [Order(id=name) for name in ("a1", "b1", "a2")]

    with beam.Pipeline(runner=FnApiRunner()) as pipeline:
        sent = pipeline | "one" >> beam.Create([0]) | beam.Map(lambda _: travellers)
        arrived = sent | beam.Reshuffle() | beam.Map(cargo.assert_arrived)
        assert_that(arrived, equal_to([None]), label="travellers")

        groups = (
            pipeline
            | "copies" >> beam.Create(range(cargo.COPIES))
            | beam.FlatMap(lambda copy: [(key, copy) for key in cargo.keys(copy)])
            | beam.GroupByKey()
        )
        assert_that(groups, cargo.assert_grouped, label="untyped keys")

        source = pipeline | "orders" >> beam.Create(orders)
        counts = source | beam.Map(by_address) | beam.combiners.Count.PerKey()
        expected = [(Address(city="a"), 2), (Address(city="b"), 1)]
        assert_that(counts, equal_to(expected), label="keys with a type hint")
        visits = source | beam.Map(lambda order: Visit(by_address(order)[0], 1)) | beam.Distinct()
        expected = [Visit(address, 1) for address, _ in expected]
        assert_that(visits, equal_to(expected), label="keys inside a named tuple")

    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(recode, [recode([])]) == recode([])


if __name__ == "__main__":
    main()
    print("done")
