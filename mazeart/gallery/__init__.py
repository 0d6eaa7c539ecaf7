"""Many pieces at once, with a contact sheet, a manifest and a page to browse them."""

import operator
import os
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from mazeart.base.errors import InputError, log
from mazeart.base.files import StrPath
from mazeart.base.outputs import Guard
from mazeart.base.progress import progress
from mazeart.gallery.jobs import Job, Test, plan_jobs
from mazeart.gallery.runners import ClusterLost, run_here, run_on_cluster
from mazeart.gallery.store import Store, opened
from mazeart.gallery.work import Result
from mazeart.preset.loading import Overrides


def make_gallery(
    presets: StrPath | Sequence[StrPath],
    folder: StrPath,
    *,
    seeds: Iterable[int] | None = None,
    vary: Mapping[str, Sequence[object]] | None = None,
    overrides: Overrides | None = None,
    formats: str | Sequence[str] = ("png",),
    keep: str | Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[str]:
    """Render presets × seeds × variations, redoing only what is missing or changed. Gives the failures.

    `keep` holds tests such as "solution_length>=100". Workers are fresh processes, so a script that
    calls this needs the usual `if __name__ == "__main__":` guard.
    """
    if scheduler and jobs:
        raise InputError("is for local processes, and a cluster has its own workers; remove it", "--jobs")
    sources = [presets] if isinstance(presets, str | os.PathLike) else presets
    tests = tuple(map(Test.parse, [keep] if isinstance(keep, str) else keep))
    count, planned = plan_jobs(
        sources,
        None if seeds is None else [operator.index(seed) for seed in seeds],
        vary or {},
        overrides or {},
        [formats] if isinstance(formats, str) else formats,
        tests,
    )
    inputs: dict[str, dict[str, Path]] = {}
    with opened(Path(folder), Guard(sources)) as store, progress("Rendering", count) as advance:
        names: list[str] = []
        waiting: set[str] = set()
        made = 0

        def to_do() -> Iterator[Job]:
            for job in planned:
                names.append(job.name)
                store.guard.protect(job.preset.inputs() if job.preset else ())
                if job.preset and (files := job.preset.files()):
                    inputs[job.name] = files
                if job.error:
                    store.record(job, Result("failed", error=job.error))
                elif not store.is_current(job):
                    waiting.add(job.name)
                    yield store.resumed(job)
                    continue
                advance(1)

        queue = to_do()
        try:
            for job, result in run_on_cluster(queue, scheduler) if scheduler else run_here(queue, jobs or _cores()):
                store.record(job, result)
                waiting.remove(job.name)
                for note in result.notes:
                    log.warning("%s", note)
                made += not job.is_on_disk
                advance(1)
        except ClusterLost as loss:
            deque(queue, 0)  # So that pieces of an earlier run stay in the index.
            _summarise(store, [name for name in names if name not in waiting], made, inputs, tests)
            loss.problem += f"; {len(waiting):,} pieces are still to do, so run the command again when it is back"
            raise
        return _summarise(store, names, made, inputs, tests)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def grouped(failures: Iterable[str]) -> list[str]:
    """Each error once, with the first of the pieces that it befell."""
    names = defaultdict[str, list[str]](list)
    for name, _, error in (failure.partition(": ") for failure in failures):
        names[error].append(name)
    lines = []
    for error, (first, *others) in names.items():
        lines.append(f"{first} and {len(others):,} more: {error}" if others else f"{first}: {error}")
    return lines


def _summarise(
    store: Store, names: list[str], made: int, inputs: Mapping[str, Mapping[str, Path]], tests: Sequence[Test]
) -> list[str]:
    from mazeart.gallery.summary import rejections, write_contact_sheet, write_index

    counts = Counter(entry["status"] for entry in store.entries(names))
    failures = [f"{entry['name']}: {entry['error']}" for entry in store.entries(names, "failed")]
    summary = "1 piece" if counts["done"] == 1 else f"{counts['done']:,} pieces"
    if counts["rejected"]:
        summary += f", {counts['rejected']:,} left out by the tests"
    if failures:
        summary += f", {len(failures):,} failed"
    write_contact_sheet(store, store.entries(names, "done"), counts["done"])
    left_out = rejections(store.entries(names, "rejected"), tests)
    notes = {"Left out": left_out, "Failed": grouped(failures)}
    write_index(store, store.entries(names, "done"), inputs, summary, notes)
    if left_out and not counts["done"]:
        log.info("No piece passed: %s.", "; ".join(left_out))
    store.finish(names)
    log.info("%s; %d of %d jobs had to be run. Open %s", summary, made, len(names), store.folder / "index.html")
    return failures
