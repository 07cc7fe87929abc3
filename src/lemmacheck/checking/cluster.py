"""The same tasks on a Dask cluster, which runs a task again elsewhere if its worker is lost."""

from __future__ import annotations

import pickle
import threading
import warnings
from collections.abc import Iterator
from typing import Any

from distributed import Client
from distributed.comm import get_address_host
from joblib import Parallel, delayed, parallel_config

from lemmacheck.checking.workers import Pool, Worker

_PATIENCE = 10  # seconds to wait for the scheduler, and then for a first worker
_thread = threading.local()


class Cluster(Pool):
    def __init__(self, address: str) -> None:
        get_address_host(address)  # raises ValueError, where a client would be left half made
        self._client = Client(address, timeout=_PATIENCE, set_as_default=False)
        try:
            self._client.wait_for_workers(1, timeout=_PATIENCE)
        except TimeoutError:
            self._client.close()
            raise
        super().__init__(sum(self._client.nthreads().values()))
        self._running: set[Any] = set()
        self._lock = threading.Lock()  # joblib draws tasks on a thread of its own

    def outcomes(self) -> Iterator[tuple[Any, Any]]:
        while self.waiting:
            yield from self._round()

    def _round(self) -> Iterator[tuple[Any, Any]]:
        """One call of joblib, which takes no more tasks once it has found none waiting."""
        is_over = False

        def take() -> bytes | None:
            with self._lock:
                if is_over or not self.waiting:
                    return None
                self._running.add((task := self.waiting.popleft()).key)
            return pickle.dumps(task)  # joblib would scatter a large object, which is then lost with its worker

        with parallel_config(backend="dask", client=self._client):
            parallel = Parallel(-1, return_as="generator_unordered", batch_size=1, pre_dispatch="n_jobs")
            finished = parallel(map(delayed(_run), iter(take, None)))
        try:
            for key, outcome in map(pickle.loads, finished):
                if key in self._running:
                    self._running.remove(key)
                    yield key, outcome
                with self._lock:
                    if is_over := not self._running:
                        return
        finally:
            with warnings.catch_warnings(action="ignore"):  # that cancelled tasks were left unread
                finished.close()

    def cancel(self, keys: set[Any]) -> None:
        """Dask cannot stop a task that has begun, so its outcome is only ignored."""
        with self._lock:
            super().cancel(keys)
            self._running -= keys

    def close(self) -> None:
        self._client.close()


def _run(pickled: bytes) -> bytes:
    """Run a task in a process that this thread keeps, so that a crash or a hang spares Dask's worker."""
    task = pickle.loads(pickled)
    if not hasattr(_thread, "worker") or not _thread.worker.is_alive:
        _thread.worker = Worker("spawn")  # a fork is not safe among Dask's threads
    _thread.worker.begin(task)
    return pickle.dumps((task.key, _thread.worker.outcome()))
