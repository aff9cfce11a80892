"""What each job asks a scheduler for. These are estimates, so every retry asks for more."""

import math
from collections.abc import Iterator, Mapping

from stylesteer.pipeline.config import Cluster
from stylesteer.pipeline.costs import knn
from stylesteer.pipeline.costs.rules import CPU_RULES, rule_work
from stylesteer.pipeline.costs.work import WORKING_MB, Rates, Work
from stylesteer.pipeline.plan import Plan, slug

_BASE_MB = 4000
# An estimate may be off by a factor of two, and a site's GPUs and disks be half as fast.
_TIME_MARGIN = 4


def resources(
    plan: Plan, rule: str, wildcards: Mapping[str, str], attempt: int
) -> dict[str, int | str]:
    cluster, work = plan.config.cluster, rule_work(plan, rule, wildcards)
    growth, on_gpu = 1.5 ** (attempt - 1), uses_gpu(cluster, rule)
    gpus = vram = 0
    if on_gpu and work.batches:
        # Each GPU holds the whole model, and another number of them could not use the checkpoint.
        gpus = max(n for n in range(1, cluster.gpus_per_node + 1) if work.batches % n == 0)
    elif on_gpu:
        vram = round(vram_mb(work) * growth)
        most = cluster.gpus_per_node if splits(rule) else 1
        gpus = min(math.ceil(vram / (1000 * cluster.gpu_memory)), most)
    memory = (_BASE_MB + work.memory_mb(on_gpu)) * work.processes(gpus)
    minutes = _minutes(plan, rule, work, gpus)
    asked: dict[str, int | str] = {
        "mem_mb": min(round(memory * growth), 1000 * cluster.max_memory),
        "runtime": min(round(minutes * 2 ** (attempt - 1)), cluster.max_runtime),
    }
    return asked | {"gpu": gpus, "vram_mb": vram} if on_gpu else asked


def vram_mb(work: Work) -> float:
    return 1.15 * (work.weights_mb + work.training_mb) + work.stores_mb + WORKING_MB


def splits(rule: str) -> bool:
    """Whether more GPUs give a job more room. A network of the kNN-LM is never split."""
    return rule not in knn.RULES


def misfits(plan: Plan) -> Iterator[str]:
    """A warning for each model whose weights alone are more than a node's GPUs hold."""
    cluster = plan.config.cluster
    room = cluster.gpu_memory * cluster.gpus_per_node
    for name in plan.config.models:
        if (
            (size := rule_work(plan, "generate", {"model": slug(name)}).weights_mb / 1000)
            > room
            > 0
        ):
            yield (
                f"{name} takes about {size:.0f} GB, and a node's GPUs have {room}, so its jobs "
                "will fail. Check `cluster` and `generation.dtype`, or leave it out of `models`."
            )


def placement(cluster: Cluster, rule: str) -> dict[str, int | str]:
    """The resources that no size or retry changes. What is left out is Slurm's to choose."""
    places: dict[str, int | str | None]
    places = {"slurm_account": cluster.account, "slurm_partition": cluster.partition}
    if uses_gpu(cluster, rule):
        places["slurm_partition"] = cluster.gpu_partition or cluster.partition
        places |= {"gpu_model": cluster.gpu_model, "constraint": cluster.gpu_constraint, "nodes": 1}
    # Where this key is present, Snakemake runs a job directly and not through srun, from which it
    # would hide SLURM_CONF. A job here is a single task, and gains nothing from srun.
    return {key: value for key, value in places.items() if value} | {"mpi": 0}


def varying(cluster: Cluster, rule: str) -> list[str]:
    """The keys of `resources`."""
    return ["mem_mb", "runtime", *(["gpu", "vram_mb"] if uses_gpu(cluster, rule) else [])]


def uses_gpu(cluster: Cluster, rule: str) -> bool:
    return bool(cluster.gpu_memory) and rule not in CPU_RULES


def _minutes(plan: Plan, rule: str, work: Work, gpus: int) -> float:
    threads = plan.config.jobs.threads
    expected = work.duration(Rates(), 2 if threads == "auto" else threads, gpus) / 60
    # This least time covers generation and scoring at the paper's sizes.
    least = 60 if rule in CPU_RULES else 72 + 6 * work.weights_mb / 2000
    # Short jobs leave the queue sooner.
    brief = rule in ("try_model", "trace_layers", "describe_neurons", "export_pack")
    return max(_TIME_MARGIN * expected, least / 4 if brief else least)
