"""Run as a program: a group-by on a Dask cluster of two worker processes."""

import os

import dask
import dask.bag
import psutil
from dask.distributed import Client

from tests.engines import cargo


def main():
    travellers = cargo.travellers()

    def inspect():
        """cloudpickle sends this function whole, with what it refers to."""
        cargo.assert_arrived(travellers)
        return os.getpid(), travellers

    def pairs(copy):
        return [(key, copy) for key in cargo.keys(copy)]

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": None}
    with Client(n_workers=2, threads_per_worker=1, processes=True, **options) as client:
        answers = client.run(inspect).values()
        assert len({pid for pid, _ in answers} - {os.getpid()}) == 2
        for _, returned in answers:
            cargo.assert_arrived(returned)
        cargo.assert_arrived(client.submit(inspect).result()[1])

        tokens = client.run(lambda: dask.base.tokenize(cargo.keys(os.getpid() % 2))).values()
        assert set(tokens) == {dask.base.tokenize(cargo.keys(2))}

        bag = dask.bag.from_sequence(range(cargo.COPIES), npartitions=cargo.COPIES)
        bag = bag.map(pairs).flatten()
        for shuffle in ("tasks", "disk"):
            groups = bag.groupby(lambda pair: pair[0], shuffle=shuffle).compute()
            cargo.assert_grouped([(key, [copy for _, copy in found]) for key, found in groups])

        for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
            assert {each.laddr.ip for each in process.net_connections()} <= {"127.0.0.1"}


if __name__ == "__main__":
    dask.config.set({"tokenize.ensure-deterministic": True})
    main()
    print("done")
