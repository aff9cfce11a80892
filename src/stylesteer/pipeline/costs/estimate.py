"""What the jobs that are not yet done will cost, on one screen."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache

from stylesteer.pipeline.costs import work as costs
from stylesteer.pipeline.costs.dag import Dag, Job
from stylesteer.pipeline.costs.jobs import job_work
from stylesteer.pipeline.costs.limits import too_large
from stylesteer.pipeline.costs.papers import knn_jobs
from stylesteer.pipeline.costs.work import Cost, Rates
from stylesteer.pipeline.resources import splits, vram_mb

_MOST_RULES = 7
_FIRST, _SECOND = "sNeuron-TST and ours", "the style kNN-LM"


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
        memory *= work.processes(used)
        found[job] = Cost(seconds, job.threads, used, memory, vram, work.disk_mb, splits(job.rule))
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


def screen(dag: Dag, rates: Rates, gpus: int, origins: tuple[str, str, str]) -> Iterator[str]:
    """`origins` say where each of the `rates` comes from."""
    plan, found = dag.plan, job_costs(dag, rates, gpus)
    if not found:
        yield f"Nothing to do: all that was asked for is in {plan.root}."
        return
    place = f"this machine (cores: {dag.cores}, GPUs: {gpus})" if dag.cores else "a cluster"
    yield f"{plan.root} on {place}: {len(found)} jobs to run, {len(dag.jobs) - len(found)} done."
    yield ""
    papers = _by_paper(dag, found)
    yield from _table(found, papers)
    yield ""
    if papers:
        yield _shares(papers)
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
        yield f"A GPU:   {costs.GPU_SHARE:.0%} of {rates.tflops:.0f} TFLOP/s, {origins[1]};"
        yield f"         {costs.BANDWIDTH_SHARE:.0%} of {rates.bandwidth:.0f} GB/s, {origins[2]}."
        yield "Nothing has been run on a GPU, so those two shares are unmeasured."
    yield "Expect to be off by up to a factor of two. Downloads take their own time."
    if left_out := sorted({name for names in plan.left_out.values() for name in names}):
        yield f"Not counted, since their files are missing: {', '.join(left_out)}."
    if plan.warnings:
        yield "Planning gave warnings. `stylesteer run --dry-run --quiet rules` prints them."
    for warning in () if dag.cores else too_large(plan.config.cluster, found):
        yield from textwrap.wrap(warning, 80, subsequent_indent=" " * len("Warning: "))


def _by_paper(dag: Dag, found: dict[Job, Cost]) -> dict[str, list[Cost]]:
    """Empty unless both have work. What both need counts for the first."""
    papers: dict[str, list[Cost]] = {_FIRST: [], _SECOND: []}
    second = knn_jobs(dag)
    for job, cost in found.items():
        papers[_SECOND if job in second else _FIRST].append(cost)
    return papers if all(papers.values()) else {}


def _shares(papers: dict[str, list[Cost]]) -> str:
    on_cores, on_gpus = zip(*map(_busy, papers.values()), strict=True)
    unit, held = ("GPU", on_gpus) if any(on_gpus) else ("core", on_cores)
    first, second = (each / sum(held) for each in held)
    return f"Papers:  {_FIRST} {first:.0%} of the {unit} hours, {_SECOND} {second:.0%}."


def _table(found: dict[Job, Cost], papers: dict[str, list[Cost]]) -> Iterator[str]:
    by_rule = defaultdict(list)
    for job, cost in found.items():
        by_rule[job.rule].append(cost)
    rows = sorted(by_rule.items(), key=lambda row: -sum(each.seconds for each in row[1]))
    if others := [each for _, group in rows[_MOST_RULES:] for each in group]:
        rows[_MOST_RULES:] = [("other rules", others)]
    line = "{:<22}{:>6}{:>12}{:>11}{:>10}{:>10}".format
    yield line("Rule", "Jobs", "Core hours", "GPU hours", "Memory", "Disk")
    rows += [("total", list(found.values())), *((f" {name}", e) for name, e in papers.items())]
    for rule, group in rows:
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
