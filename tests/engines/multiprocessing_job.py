"""Run as a program: objects go to a new process and back."""

import multiprocessing

from tests.engines import cargo


def inspect(travellers):
    cargo.assert_arrived(travellers)
    return travellers, cargo.keys(1)


if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        returned, keys = pool.apply(inspect, [cargo.travellers()])
    cargo.assert_arrived(returned)
    assert keys == cargo.keys(0)
    print("done")
