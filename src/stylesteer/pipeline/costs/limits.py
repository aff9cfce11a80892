"""Jobs that no node of a cluster can hold."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from stylesteer.pipeline.config import Cluster
from stylesteer.pipeline.costs.dag import Job
from stylesteer.pipeline.costs.work import Cost


def too_large(cluster: Cluster, found: Mapping[Job, Cost]) -> Iterator[str]:
    """A warning for each rule and each limit that some of its jobs exceed."""
    over = defaultdict(list)
    for job, cost in found.items():
        for amount, most, unit, keys in () if job.local else _demands(cluster, job, cost):
            if amount > most:
                over[job.rule, most, unit, keys].append(amount)
    for (rule, most, unit, keys), amounts in sorted(over.items()):
        jobs = f"1 job of {rule} needs"
        if len(amounts) > 1:
            jobs = f"{len(amounts)} jobs of {rule} need up to"
        yield f"Warning: {jobs} {max(amounts):.0f} {unit}, but the limit is {most} ({keys})."


def _demands(cluster: Cluster, job: Job, cost: Cost) -> Iterator[tuple[float, int, str, str]]:
    """Our own requests keep to the limits, but those of `--set-resources` may not."""
    memory, minutes = max(cost.memory_mb, job.memory_mb), max(cost.seconds / 60, job.minutes)
    yield memory / 1000, cluster.max_memory, "GB of memory", "cluster.max_memory"
    yield minutes, cluster.max_runtime, "minutes", "cluster.max_runtime"
    yield job.gpus, cluster.gpus_per_node, "GPUs", "cluster.gpus_per_node"
    if cost.splits:
        room, keys = cluster.gpu_memory * cluster.gpus_per_node, "gpu_memory × gpus_per_node"
        yield cost.vram_mb / 1000, room, "GB on GPUs", f"cluster.{keys}"
    else:
        yield cost.vram_mb / 1000, cluster.gpu_memory, "GB on one GPU", "cluster.gpu_memory"
