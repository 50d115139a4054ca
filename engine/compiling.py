"""Compiling every kernel ahead of its use, as set-up does by running this module.

When there is nothing to compile it must be quick, as every launch waits for it: so Numba is not
imported, and other slow imports are put off.
"""

import hashlib
import os
import platform
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from importlib import import_module, metadata
from pathlib import Path
from typing import TYPE_CHECKING, Final

from chalkstep.engine.base.errors import Progress
from chalkstep.engine.base.folders import KERNEL_CACHE

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

# The likeliest first. Importing a module compiles its kernels, but for one that a function makes.
KERNELS = (
    "kernels.gradient",
    "kernels.kmeans",
    "kernels.simd.sketches",
    "algorithms.shared.trees.lists_kernel",
    "algorithms.shared.trees.prediction_kernel",
    "algorithms.shared.trees.question_kernel",
    "algorithms.shared.trees.growth_kernel",
    "kernels.neighbours",
    "algorithms.perceptron.kernel",
    "algorithms.decision_tree.kernel",
    "algorithms.svm.kernel",
    "algorithms.naive_bayes.kernel",
    "algorithms.hierarchical.kernel",
    "algorithms.hierarchical.dendrogram_kernel",
    "algorithms.random_forest.kernel",
    "algorithms.shared.trees.growth_kernel:many_grower",
    "algorithms.dbscan.kernel",
    "algorithms.mixture.kernel",
    "kernels.reward",
    "algorithms.adaboost.kernel",
    "algorithms.gradient_boosting.kernel",
    "algorithms.tsne.kernel",
    "algorithms.likelihood.kernel",
    "algorithms.recommender.kernel",
    "algorithms.embeddings.kernel",
)
ENGINE = Path(__file__).parent
MOST_CORES = 4  # each takes about 400 MB
KEPT_SECONDS = 30 * 24 * 3600
RECEIPT = "complete-"
IDLE_PRIORITY_CLASS = 0x40
START: Final = "spawn"  # a fork would copy the locks of other threads


def compile_kernels(
    cores: int = 1, progress: Progress = lambda _: None, order: Sequence[str] = KERNELS
) -> None:
    """Put every kernel in the cache. With one core, this process does it and has them loaded."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    receipt = _receipt()
    with ExitStack() as stack:
        each: Iterable[None] = map(_compile, order)
        if cores > 1:
            pool = ProcessPoolExecutor(cores, get_context(START), _end_with_parent)
            stack.callback(pool.shutdown, cancel_futures=True)
            each = pool.map(_compile, order)
        for done, _ in enumerate(each, 1):
            progress(done / len(order))
    with suppress(OSError):
        receipt.touch()


def compile_in_background() -> "BaseProcess | None":
    """Start a process that takes only spare time and ends with this one, if there is need."""
    from multiprocessing import get_context

    if not is_wanted():
        return None
    # What this process has begun to import, it is compiling for itself.
    order = sorted(KERNELS, key=lambda name: f"{__package__}.{name}" in sys.modules)
    process = get_context(START).Process(target=_compile_when_idle, args=(order,), daemon=True)
    process.start()
    return process


def is_wanted() -> bool:
    """Whether these kernels have yet to be compiled, and there is somewhere to keep them."""
    receipt = _receipt()
    try:
        receipt.parent.mkdir(parents=True, exist_ok=True)
        return not receipt.exists() and os.access(receipt.parent, os.W_OK)
    except OSError:
        return False


def forget_old_kernels() -> None:
    """Only age tells, since other copies of Chalkstep share the cache. Compile after this."""
    oldest = time.time() - KEPT_SECONDS
    for path in list(KERNEL_CACHE.glob("*/*")):
        with suppress(OSError):  # another process came first, or the folder is not yet empty
            if path.stat().st_mtime < oldest:
                for receipt in KERNEL_CACHE.glob(f"{RECEIPT}*"):
                    receipt.unlink(missing_ok=True)
                path.unlink()
                path.parent.rmdir()


def _compile(name: str) -> None:
    place, _, maker = name.partition(":")
    module = import_module(f"{__package__}.{place}")
    if maker:
        getattr(module, maker)()


def _receipt() -> Path:
    """The file that says that all is compiled. Its name has all that the machine code rests on."""
    own = {ENGINE / f"{name.partition(':')[0].replace('.', '/')}.py" for name in KERNELS}
    sources = sorted(own | {*ENGINE.glob("kernels/**/*.py")})
    processor = platform.machine(), os.environ.get("NUMBA_CPU_NAME")
    digest = hashlib.sha256(repr((sys.version, metadata.version("numba"), processor)).encode())
    digest.update(b"".join(map(Path.read_bytes, sources)))
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or KERNEL_CACHE)
    return folder / f"{RECEIPT}{digest.hexdigest()[:16]}"


def _compile_when_idle(order: Sequence[str]) -> None:
    _end_with_parent()
    if sys.platform == "win32":
        from ctypes import c_void_p, windll

        windll.kernel32.SetPriorityClass(c_void_p(-1), IDLE_PRIORITY_CLASS)  # -1 is this process
    else:
        os.nice(19)
    forget_old_kernels()
    compile_kernels(order=order)


def _end_with_parent() -> None:
    """Even if that is killed. Files enter the cache whole, so any moment is safe to stop at."""
    from multiprocessing import parent_process

    def watch() -> None:
        parent = parent_process()
        assert parent
        parent.join()
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def _show(done: float) -> None:
    print(f"\r{done:4.0%}", end="\n" if done == 1 else "", file=sys.stderr, flush=True)


if __name__ == "__main__" and is_wanted():
    print("Compiling the algorithms, once. This takes a minute or so.", file=sys.stderr)
    _show(0)
    forget_old_kernels()
    compile_kernels(min(os.cpu_count() or 1, MOST_CORES), _show)
