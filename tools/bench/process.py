"""Measuring whole processes.

A child's peak memory is never reported below that of its parent at the fork. So the benchmark's own process
stays small: whatever needs NumPy or OpenCV runs in a process of its own.
"""
import os
import statistics
import subprocess
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Optional


class Failure(Exception):
    """A command failed, or the two sides disagree."""


class Outcome(NamedTuple):
    seconds: float
    peak_bytes: int
    output: bytes
    processor_seconds: float


@contextmanager
def pinned(processors: Optional[int]) -> Iterator[None]:
    """Confines this process, and so its children, to some processors; None is all."""
    allowed = os.sched_getaffinity(0)
    if processors and processors > len(allowed):
        raise Failure(f"this row needs {processors} processors")
    os.sched_setaffinity(0, sorted(allowed, reverse=True)[:processors])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def run(command: Sequence[object], processors: Optional[int] = None, accept: Sequence[int] = (0,),
        last_line_only: bool = False) -> Outcome:
    words = [str(word) for word in command]
    with pinned(processors):
        began = time.perf_counter()
        with subprocess.Popen(words, stdout=subprocess.PIPE) as child:
            assert child.stdout
            output = b"".join(deque(child.stdout, maxlen=1)) if last_line_only else child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
            seconds = time.perf_counter() - began
            child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in accept:
        raise Failure(f"exit status {child.returncode} from: {' '.join(words)}")
    return Outcome(seconds, usage.ru_maxrss * 1024, output, usage.ru_utime + usage.ru_stime)


def alternate(runs: int, first: Callable[[], float], second: Callable[[], float]) -> tuple[float, float]:
    """The medians of two measurements that take turns, so that a busy spell falls on both."""
    firsts, seconds = zip(*((first(), second()) for _ in range(runs)))
    return statistics.median(firsts), statistics.median(seconds)


def flush(path: Path) -> None:
    """Writes a file out now, so that the next measured process does not pay for that."""
    with path.open("rb") as file:
        os.fsync(file.fileno())
