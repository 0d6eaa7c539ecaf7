"""Where jobs run: in processes here, or on a Dask cluster. Results come as they are ready."""

import multiprocessing
import signal
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import Any

from mazeart.base.errors import InputError
from mazeart.gallery.jobs import Job
from mazeart.gallery.work import Result, run_job

_DIED = Result("failed", error="its worker died, perhaps for lack of memory; run the command again to retry it")


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to handle.
    with suppress(EOFError, OSError):  # The parent has finished, or was killed.
        while True:
            pipe.send(run_job(pipe.recv()))


def run_here(jobs: Iterator[Job], workers: int) -> Iterator[tuple[Job, Result]]:
    """Each worker has its own pipe and one job at a time, so a death is one job's loss.

    The standard library's pools fail every job in flight instead.
    """
    context = multiprocessing.get_context("spawn")
    processes, busy = [], dict[Any, Job]()

    def assign(job: Job | None, pipe: Any = None) -> None:
        if job is None:
            return
        if pipe is None:
            pipe, theirs = context.Pipe()
            processes.append(context.Process(target=_serve, args=(theirs,), daemon=True))
            processes[-1].start()
            theirs.close()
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
        for process in processes:
            process.kill()
            process.join()


def run_on_cluster(jobs: Iterator[Job], address: str) -> Iterator[tuple[Job, Result]]:
    """Dask gives a dead worker's jobs to the others."""
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise InputError('needs Dask; install the cluster extra: pip install ".[cluster]"', "--scheduler") from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError):
        raise InputError(f"no Dask scheduler answers at {address}; check the address", "--scheduler") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise InputError(f"the scheduler at {address} has no workers; start some", "--scheduler") from None
        finished, sent = as_completed(loop=client.loop), {}

        def send(job: Job) -> None:
            assert job.preset is not None
            packed = job._replace(attachments={key: path.read_bytes() for key, path in job.preset.files().items()})
            future = client.submit(_Errand(packed), pure=False)
            sent[future.key] = job
            finished.add(future)

        for job in islice(jobs, 2 * sum(client.nthreads().values()) + 2):
            send(job)
        for future in finished:
            try:
                result = future.result()
            except Exception as error:  # Dask raises here whatever befell the job.
                result = Result("failed", error=f"the cluster lost it ({type(error).__name__}); run the command again")
            yield sent.pop(future.key), result
            for job in islice(jobs, 1):
                send(job)


class _Errand:
    """Hides a job from Dask, which would take its tuples for tasks."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def __call__(self) -> Result:
        return run_job(self._job)
