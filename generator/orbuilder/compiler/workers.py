"""Render many modules on all cores."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

from .errors import OrbuilderError

_jobs: Sequence[Callable[[], str]] = ()
"""In a worker, all the jobs. They share a model, which so travels to each worker only once."""


def _start_worker(jobs: Sequence[Callable[[], str]]) -> None:
    global _jobs
    _jobs = jobs
    gc.freeze()  # the model lives as long as the worker, so the collector need not scan it
    gc.enable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A parent that is killed cannot shut its pool down, so each worker waits for its end."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_job(index: int) -> str:
    return _jobs[index]()


def in_parallel(jobs: Sequence[Callable[[], str]]) -> Iterator[str]:
    """The result of each job, in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None
    pool = ProcessPoolExecutor(cores, initializer=_start_worker, initargs=(jobs,))
    try:
        yield from pool.map(_run_job, range(len(jobs)), chunksize=4)
    except BrokenExecutor:
        raise OrbuilderError("a rendering process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
