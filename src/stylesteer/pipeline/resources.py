"""What each job asks a scheduler for. These are estimates, so every retry asks for more."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from stylesteer.knnlm.settings import Backbone
from stylesteer.models.sizes import billions
from stylesteer.pipeline.config import Cluster
from stylesteer.pipeline.plan import Plan, slug

_CPU_RULES = ("prepare_benchmark", "prepare_corpus", "build_vocabulary")
_SCORING_RULES = ("prepare_judges", "score", "measure", "score_continuations", "try_scorers")
_BASE_MB = 4000
# Keys and values, activations and logits.
_WORKING_MB = 8000


@dataclass(frozen=True)
class Demand:
    minutes: float
    data_mb: float = 0
    weights_mb: float = 0  # with what training adds; 0 for a job with no model
    batches: int = 0  # of a training step

    @property
    def vram_mb(self) -> float:
        return 1.15 * self.weights_mb + _WORKING_MB


def resources(
    plan: Plan, rule: str, wildcards: Mapping[str, str], attempt: int
) -> dict[str, int | str]:
    cluster, demand = plan.config.cluster, _demand(plan, rule, wildcards)
    growth, on_gpu = 1.5 ** (attempt - 1), uses_gpu(cluster, rule)
    # A CPU computes in 32 bits, and keeps the cache in main memory too.
    memory = _BASE_MB + demand.data_mb + demand.weights_mb * (1 if on_gpu else 3)
    asked: dict[str, int | str] = {
        "mem_mb": min(round(memory * growth), 1000 * cluster.max_memory),
        "runtime": min(round(demand.minutes * 2 ** (attempt - 1)), cluster.max_runtime),
    }
    if on_gpu and demand.batches:
        # Each GPU holds the whole model, and another number of them could not use the checkpoint.
        even = (n for n in range(1, cluster.gpus_per_node + 1) if demand.batches % n == 0)
        asked |= {"gpu": max(even), "vram_mb": 0}
    elif on_gpu:
        vram = round(demand.vram_mb * growth)
        gpus = math.ceil(vram / (1000 * cluster.gpu_memory))
        asked |= {"gpu": min(gpus, cluster.gpus_per_node), "vram_mb": vram}
    return asked


def misfits(plan: Plan) -> Iterator[str]:
    """A warning for each model whose weights alone are more than a node's GPUs hold."""
    cluster = plan.config.cluster
    room = cluster.gpu_memory * cluster.gpus_per_node
    for name in plan.config.models:
        if (size := _demand(plan, "generate", {"model": slug(name)}).weights_mb / 1000) > room > 0:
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
    return {key: value for key, value in places.items() if value}


def varying(cluster: Cluster, rule: str) -> list[str]:
    """The keys of `resources`."""
    return ["mem_mb", "runtime", *(["gpu", "vram_mb"] if uses_gpu(cluster, rule) else [])]


def uses_gpu(cluster: Cluster, rule: str) -> bool:
    return bool(cluster.gpu_memory) and rule not in _CPU_RULES


def _demand(plan: Plan, rule: str, wildcards: Mapping[str, str]) -> Demand:
    config = plan.config
    # Only full-size runs have corpora of millions of sentences.
    knn_is_large = bool(config.knn and config.knn.documents.train == "all")
    if rule in _CPU_RULES:
        large = (
            config.sentences.statistics == "all" if rule == "prepare_benchmark" else knn_is_large
        )
        return Demand(240, 20_000) if large else Demand(30)
    if rule in _SCORING_RULES:
        return replace(_running(billions(config.scorers.perplexity)), data_mb=1000)
    if "model" in wildcards or rule == "export_pack":
        model = plan.models[wildcards["model"]] if "model" in wildcards else config.models[0]
        demand = _running(billions(model))
        if config.generation.dtype == "float32" and config.cluster.gpu_memory:
            demand = replace(demand, weights_mb=2 * demand.weights_mb)
        # Short jobs leave the queue sooner.
        brief = rule in ("try_model", "trace_layers", "export_pack")
        return replace(demand, minutes=demand.minutes / 4) if brief else demand
    assert plan.knn
    backbone = plan.knn.backbone(wildcards["shard"])
    demand = _running(_billions_of(backbone))
    if knn_is_large:
        demand = replace(demand, minutes=1440 if rule == "pretrain" else 480, data_mb=28_000)
    if rule in ("pretrain", "finetune"):
        schedule = backbone.pretraining if rule == "pretrain" else backbone.finetuning
        # Weights, gradients, Adam's two moments and the best weights, all in 32 bits.
        return replace(demand, weights_mb=10 * demand.weights_mb, batches=schedule.batches)
    return demand


def _running(size: float) -> Demand:
    return Demand(minutes=72 + 6 * size, weights_mb=2000 * size)


def _billions_of(backbone: Backbone) -> float:
    if backbone.model:
        return billions(backbone.model)
    width = backbone.width + backbone.style_width
    return width * (backbone.layers * (4 * width + 2 * backbone.ffn_width) + 40_000) / 1e9
