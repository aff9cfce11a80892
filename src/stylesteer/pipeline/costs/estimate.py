"""What the jobs that are not yet done will cost, on one screen."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache

from stylesteer.pipeline.costs import work as costs
from stylesteer.pipeline.costs.dag import Dag, Job
from stylesteer.pipeline.costs.jobs import job_work
from stylesteer.pipeline.costs.work import Rates
from stylesteer.pipeline.resources import misfits, vram_mb

_MOST_RULES = 8


@dataclass(frozen=True)
class Cost:
    seconds: float
    threads: int
    gpus: int
    memory_mb: float
    vram_mb: float
    disk_mb: float


def job_costs(dag: Dag, rates: Rates, gpus: int) -> dict[Job, Cost]:
    """`gpus` are the most that a job can have."""
    found = {}
    for job in (each for each in dag.jobs if not each.done):
        work, used = job_work(dag.plan, job), min(job.gpus, gpus)
        start, libraries = costs.PLAIN_SECONDS, costs.PLAIN_MB
        if work.weights_mb:
            start, libraries = costs.TORCH_SECONDS, costs.TORCH_MB
        seconds = start * job.has_script + work.duration(rates, job.threads, used)
        memory, vram = libraries + work.memory_mb(bool(used)), vram_mb(work) if used else 0
        found[job] = Cost(seconds, job.threads, used, memory, vram, work.disk_mb)
    return found


def wall_seconds(found: dict[Job, Cost], cores: int | None, gpus: int) -> float:
    """The longest chain of jobs; or on one machine, if it is longer, what keeps a device busy."""

    @cache
    def end(job: Job) -> float:
        return found[job].seconds + max(map(end, job.needs), default=0) if job in found else 0

    chain = max(map(end, found))
    if cores is None:
        return chain
    on_cores, on_gpus = _busy(found.values())
    return max(chain, on_cores / cores, on_gpus / max(1, gpus))


def screen(dag: Dag, rates: Rates, gpus: int, origins: tuple[str, str]) -> Iterator[str]:
    """`origins` say where the rates of a core and of a GPU come from."""
    plan, found = dag.plan, job_costs(dag, rates, gpus)
    if not found:
        yield f"Nothing to do: all that was asked for is in {plan.root}."
        return
    place = f"this machine (cores: {dag.cores}, GPUs: {gpus})" if dag.cores else "a cluster"
    yield f"{plan.root} on {place}: {len(found)} jobs to run, {len(dag.jobs) - len(found)} done."
    yield ""
    yield from _table(found)
    yield ""
    wall = _time(wall_seconds(found, dag.cores, gpus))
    yield f"Time:    about {wall}{'' if dag.cores else ', if no job has to queue'}."
    largest = sorted(found.values(), key=lambda each: -each.memory_mb)
    memory = f"Memory:  {_size(largest[0].memory_mb)} for the largest job"
    if dag.cores and (at_once := dag.cores // largest[0].threads) > 1:
        memory += f", up to {_size(sum(e.memory_mb for e in largest[:at_once]))} in all"
    vram = max(each.vram_mb for each in largest)
    yield f"{memory}; {_size(vram)} on a job's GPUs." if vram else f"{memory}."
    weights = sum(each.disk_mb for job, each in found.items() if job.rule == "fetch_model")
    disk = _size(sum(each.disk_mb for each in largest))
    yield f"Disk:    {disk} more" + (f", {_size(weights)} of it models." if weights else ".")
    yield ""
    yield "The times assume that each device runs at this share of its peak speed:"
    yield f"A core:  {costs.CPU_SHARE:.0%} of {rates.gflops:.0f} GFLOP/s, {origins[0]}."
    if vram:
        share = f"{costs.GPU_SHARE:.0%} (unmeasured)"
        yield f"A GPU:   {share} of {rates.tflops:.0f} TFLOP/s, {origins[1]}."
    yield "Expect to be off by up to a factor of two. Downloads take their own time."
    if left_out := sorted({name for names in plan.left_out.values() for name in names}):
        yield f"Not counted, since their files are missing: {', '.join(left_out)}."
    if plan.warnings:
        yield "Planning gave warnings. `stylesteer run --dry-run --quiet rules` prints them."
    yield from misfits(plan) if dag.cores is None else ()


def _table(found: dict[Job, Cost]) -> Iterator[str]:
    by_rule = defaultdict(list)
    for job, cost in found.items():
        by_rule[job.rule].append(cost)
    rows = sorted(by_rule.items(), key=lambda row: -sum(each.seconds for each in row[1]))
    if others := [each for _, group in rows[_MOST_RULES:] for each in group]:
        rows[_MOST_RULES:] = [("other rules", others)]
    line = "{:<22}{:>6}{:>12}{:>11}{:>10}{:>10}".format
    yield line("Rule", "Jobs", "Core hours", "GPU hours", "Memory", "Disk")
    for rule, group in [*rows, ("total", list(found.values()))]:
        hours = (f"{each / 3600:.2f}" if each else "-" for each in _busy(group))
        memory, disk = max(e.memory_mb for e in group), sum(e.disk_mb for e in group)
        yield line(rule, len(group), *hours, _size(memory), _size(disk))


def _busy(group: Collection[Cost]) -> tuple[float, float]:
    """The seconds for which cores and GPUs are held."""
    return sum(e.seconds * e.threads for e in group), sum(e.seconds * e.gpus for e in group)


def _time(seconds: float) -> str:
    return f"{math.ceil(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


def _size(mb: float) -> str:
    return f"{mb:.0f} MB" if mb < 1000 else f"{mb / 1000:.{int(mb < 10_000)}f} GB"
