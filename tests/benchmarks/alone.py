"""A process for each benchmark."""

import multiprocessing
import os
import threading
from concurrent.futures import ProcessPoolExecutor


def end_with_parent():
    """Or a benchmark whose run was killed would go on."""

    def wait():
        multiprocessing.parent_process().join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def measure_alone(benchmark, parts):
    """Measure in a new process, so that no benchmark inherits another's threads or windows."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), end_with_parent) as pool:
        return pool.submit(benchmark.measure, *([parts] if parts else [])).result()
