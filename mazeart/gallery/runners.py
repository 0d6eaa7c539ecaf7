"""Where jobs run: in processes here, or on a Dask cluster. Results come as they are ready."""

import logging
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import wait
from queue import Empty, SimpleQueue
from typing import Any, cast

from mazeart.base.errors import InputError
from mazeart.base.workers import Worker
from mazeart.gallery.jobs import Job
from mazeart.gallery.work import Result, run_job

_PATIENCE, _UNSTAFFED = 15, 45
"""Seconds to wait for the scheduler to answer, and for it to have a worker."""
_DASK_LOGS = ("distributed", "distributed.client", "tornado.application")
"""Dask gives each its own level, at which a lost connection is logged with a traceback."""
_DIED = Result("failed", error="its worker died, perhaps for lack of memory; run the command again to retry it")


def run_here(jobs: Iterator[Job], workers: int) -> Iterator[tuple[Job, Result]]:
    """Each worker has its own pipe and one job at a time, so a death is one job's loss.

    The standard library's pools fail every job in flight instead.
    """
    started: list[Worker] = []
    busy: dict[Any, Job] = {}

    def assign(job: Job | None, pipe: Any = None) -> None:
        if job is None:
            return
        if pipe is None:
            started.append(Worker(run_job))
            pipe = started[-1].pipe
        busy[pipe] = job
        with suppress(OSError):  # A death shows when its answer is awaited.
            pipe.send(job)

    try:
        for job in islice(jobs, workers):
            assign(job)
        upcoming = next(jobs, None)
        while busy:
            pipe: Any = wait(list(busy))[0]
            job = busy.pop(pipe)
            try:
                result = pipe.recv()
            except (EOFError, OSError):
                result, pipe = _DIED, None
            assign(upcoming, pipe)
            yield job, result
            upcoming = next(jobs, None)
    finally:
        for worker in started:
            worker.stop()


class ClusterLost(InputError):
    """The scheduler, or every worker, went away during a run."""


def run_on_cluster(jobs: Iterator[Job], address: str) -> Iterator[tuple[Job, Result]]:
    """Dask gives a dead worker's jobs to the others."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('needs Dask; install the cluster extra: pip install ".[cluster]"', "--scheduler") from None
    for name in _DASK_LOGS:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"no Dask scheduler answers at {address}; check the address", "--scheduler") from None
    try:
        yield from _Cluster(client, address).results(jobs)
    finally:
        with suppress(Exception):  # With no scheduler, there is nobody to say goodbye to.
            client.close(timeout=2)


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._staffed = time.monotonic()

    def _threads(self) -> int:
        """Of its workers. Asking also shows whether the scheduler is there."""
        try:
            counts = self._client.sync(self._client.scheduler.ncores, callback_timeout=_PATIENCE)
        except Exception:  # Dask has many ways to say so.
            raise self._lost("has stopped answering") from None
        if counts:
            self._staffed = time.monotonic()
        elif time.monotonic() - self._staffed > _UNSTAFFED:
            raise self._lost("has no workers")
        return sum(counts.values())

    def _lost(self, problem: str) -> ClusterLost:
        return ClusterLost(f"the scheduler at {self._address} {problem}", "--scheduler")

    def results(self, jobs: Iterator[Job]) -> Iterator[tuple[Job, Result]]:
        sent: dict[Any, Job] = {}
        finished: SimpleQueue[Any] = SimpleQueue()
        while True:
            wanted = 2 * (self._threads() + 1)  # So that no thread waits for its next job.
            for job in islice(jobs, max(wanted - len(sent), 0)):
                assert job.preset is not None
                packed = job._replace(attachments={key: path.read_bytes() for key, path in job.preset.files().items()})
                try:
                    future = self._client.submit(_Errand(packed), pure=False)
                except Exception:
                    raise self._lost("has stopped answering") from None
                sent[future] = job
                future.add_done_callback(finished.put)
            if not sent:
                return
            with suppress(Empty):
                future = finished.get(timeout=1)
                yield sent.pop(future), self._result(future)

    def _result(self, future: Any) -> Result:
        try:
            return cast("Result", future.result(timeout=_PATIENCE))
        except Exception as error:  # Dask raises here whatever befell the job.
            self._threads()
            return Result("failed", error=f"the cluster lost it ({type(error).__name__}); run the command again")


class _Errand:
    """Hides a job from Dask, which would take its tuples for tasks."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def __call__(self) -> Result:
        return run_job(self._job)
