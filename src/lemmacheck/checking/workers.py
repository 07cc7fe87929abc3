"""Processes that run tasks, so that a task that crashes or hangs costs only its own outcome.

The pools of `concurrent.futures` and joblib give up every task when one process dies, and cannot stop a single one.
"""

from __future__ import annotations

import faulthandler
import multiprocessing
import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any

from threadpoolctl import threadpool_limits

# A fork takes milliseconds, where a fresh interpreter takes a large part of a second; only on Linux is it safe.
_START = "fork" if sys.platform == "linux" else "spawn"
_LONGEST = 1e9  # seconds; a timer overflows not far above


@dataclass(frozen=True)
class Task:
    key: Hashable
    call: Callable[[], Any]  # it and its value must pickle
    timeout: float


@dataclass(frozen=True)
class Lost:
    """The outcome of a task that raised an error, crashed or hung."""

    reason: str
    seconds: float = 0.0


class Unavailable(Exception):
    """There are no workers to be had."""


class Worker:
    """One process on one thread, which runs one task at a time."""

    def __init__(self, start: str = _START) -> None:
        context: Any = multiprocessing.get_context(start)
        multiprocessing.current_process().daemon = False  # or a worker, ours or Dask's, could start no process
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    @property
    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def begin(self, task: Task) -> None:
        self.task, self._began = task, time.monotonic()
        with suppress(ConnectionError):  # `outcome` reports a dead process
            self.connection.send((task.call, task.timeout))

    def outcome(self) -> Any:
        try:
            return self.connection.recv()
        except (EOFError, OSError):
            self.stop()
        if (seconds := time.monotonic() - self._began) >= self.task.timeout:
            return Lost(f"it was stopped after {self.task.timeout:g} s; `--timeout` allows more", seconds)
        code = self._process.exitcode
        cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
        return Lost(f"its process died ({cause})", seconds)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for SciPy's own BLAS, which loads later
    threadpool_limits(1)
    parent: Any = multiprocessing.parent_process()
    with open(os.devnull, "w") as nowhere, suppress(EOFError, ConnectionError):
        while parent.sentinel not in wait([connection, parent.sentinel]):
            call, timeout = connection.recv()
            # This watchdog needs neither the interpreter's lock nor a living parent, so it also ends a hang in C.
            faulthandler.dump_traceback_later(min(timeout, _LONGEST), exit=True, file=nowhere)
            try:
                outcome = pickle.dumps(call())
            except Exception as error:
                outcome = pickle.dumps(Lost(f"it raised {error!r}"))
            faulthandler.cancel_dump_traceback_later()
            connection.send_bytes(outcome)


class Pool:
    """Workers on this machine, started as needed. Tasks may be added and cancelled as others finish."""

    def __init__(self, size: int) -> None:
        self.size = size
        self.waiting: deque[Task] = deque()
        self._busy: list[Worker] = []
        self._idle: list[Worker] = []

    def outcomes(self) -> Iterator[tuple[Any, Any]]:
        """The key of each task, with its value or a `Lost`, until none is left."""
        while self.waiting or self._busy:
            while self.waiting and len(self._busy) < self.size:
                self._busy.append(worker := self._idle.pop() if self._idle else Worker())
                worker.begin(self.waiting.popleft())
            ready = wait([worker.connection for worker in self._busy])
            worker = next(worker for worker in self._busy if worker.connection in ready)
            outcome = worker.outcome()
            self._busy.remove(worker)
            if worker.is_alive:
                self._idle.append(worker)
            yield worker.task.key, outcome

    def cancel(self, keys: set[Any]) -> None:
        self.waiting = deque(task for task in self.waiting if task.key not in keys)
        for worker in [worker for worker in self._busy if worker.task.key in keys]:
            self._busy.remove(worker)
            worker.stop()

    def close(self) -> None:
        """Drop every task and stop every worker. New tasks would start new ones."""
        self.waiting.clear()
        while workers := self._busy or self._idle:
            workers.pop().stop()
