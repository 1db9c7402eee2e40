"""Executors for work on many notebooks."""

import atexit
import contextlib
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from typing import Any

from course.errors import CourseError


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def tune_for_batch_work() -> None:
    """For a command that ends when its work does. Call this before NumPy is imported."""
    gc.set_threshold(100_000)  # Imports make no garbage, and looking for it slows them.
    atexit.register(gc.freeze)
    # Workers already use every core.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")


@contextlib.contextmanager
def process_pool(jobs: int) -> Iterator[Executor]:
    """Workers that do not outlive their parent, and stop at once on an error.

    They start with the first task. On Linux they are then copies of this process, with all that it
    has imported, unless it has threads, which a copy would lack.
    """
    if jobs == 1:
        yield InThisThread()
        return
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork" if can_fork else "spawn")
    cores = None
    if can_fork and jobs == core_count():
        cores = context.SimpleQueue()
        for core in os.sched_getaffinity(0):
            cores.put(core)
    pool = ProcessPoolExecutor(jobs, context, initializer=_prepare, initargs=(cores,))
    try:
        yield pool
    except BaseException as error:
        for worker in list(pool._processes.values()):
            worker.kill()
        if isinstance(error, BrokenExecutor):
            raise CourseError("A worker process died. Run the command again to go on.") from error
        raise
    finally:
        pool.shutdown(cancel_futures=True)


class InThisThread(Executor):
    """Runs each task as it is submitted."""

    def submit(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(function(*args, **kwargs))
        return future


def _prepare(cores: Any) -> None:
    if cores:
        # A worker and its student's process take turns, and do so twice as fast on one core.
        os.sched_setaffinity(0, {cores.get()})
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
