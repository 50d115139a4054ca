"""Sharing work among the processor's cores, which kernels allow by releasing the interpreter."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from chalkstep.engine.base.errors import Progress

REPORT_SECONDS = 0.01

Result = TypeVar("Result")


def in_shares(
    work: Callable[[slice], Result],
    count: int,
    share: int,
    progress: Progress = lambda _: None,
    stop: Callable[[], object] = lambda: None,
) -> list[Result]:
    """Do `count` items, `share` at a time. The results are in order, on any number of cores.

    If `progress` raises, the shares under way are waited for, and `stop` may cut them short.
    """
    if count <= share:
        return [work(slice(0, count))]
    shares = [slice(start, min(start + share, count)) for start in range(0, count, share)]
    pool, results = ThreadPoolExecutor(os.cpu_count()), list[Result]()
    try:
        for future in [pool.submit(work, some) for some in shares]:
            while wait([future], REPORT_SECONDS).not_done:
                progress(len(results) / len(shares))
            results.append(future.result())
            progress(len(results) / len(shares))
    finally:
        stop()
        pool.shutdown(cancel_futures=True)
    return results
