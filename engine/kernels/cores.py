"""Sharing work among the processor's cores, which kernels allow by releasing the interpreter."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from chalkstep.engine.base.errors import Progress

Result = TypeVar("Result")


def in_shares(
    work: Callable[[slice], Result], count: int, share: int, progress: Progress = lambda _: None
) -> list[Result]:
    """Do `count` items, `share` at a time. The results are in order, on any number of cores."""
    if count <= share:
        return [work(slice(0, count))]
    shares = [slice(start, min(start + share, count)) for start in range(0, count, share)]
    pool, results = ThreadPoolExecutor(os.cpu_count()), []
    try:
        for result in pool.map(work, shares):
            results.append(result)
            progress(len(results) / len(shares))
    finally:
        pool.shutdown(cancel_futures=True)
    return results
