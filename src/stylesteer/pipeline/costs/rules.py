"""The work of a job, as far as its rule and wildcards tell."""

from collections.abc import Mapping

from stylesteer.models.sizes import billions, width_of
from stylesteer.pipeline.costs import knn
from stylesteer.pipeline.costs.amounts import search_of, source_mb, style_keys, text_mb
from stylesteer.pipeline.costs.stores import on_gpu_mb
from stylesteer.pipeline.costs.work import Work, holding
from stylesteer.pipeline.plan import Plan
from stylesteer.steering.datastore.settings import FAISS_SCRATCH_MB

CPU_RULES = ("prepare_benchmark", "prepare_corpus", "build_vocabulary")
_SCORES = ("score", "score_continuations", "score_curves", "score_rated", "score_leaderboard")
_SCORING_RULES = ("prepare_judges", *_SCORES, "measure", "try_scorers")


def rule_work(plan: Plan, rule: str, wildcards: Mapping[str, str]) -> Work:
    config = plan.config
    if rule in CPU_RULES:
        return _preparing(plan, rule, wildcards)
    if rule in _SCORING_RULES:
        classifiers = any(each.classifier for each in plan.benchmarks.values())
        # The last 1500 are for the two models of `meaning`, and a judge's encoder.
        others = Work(data_mb=1000 * classifiers + 1500, float32=1)
        others += Work(stores_mb=FAISS_SCRATCH_MB * (rule == "try_scorers"))
        names = (each.scorers.perplexity for each in (config, *plan.languages.values()))
        return holding(max(map(billions, filter(None, names)))) + others
    if rule in knn.RULES:
        return knn.knn_work(plan, rule, wildcards["shard"])
    if "model" in wildcards or rule == "export_pack":
        model = plan.models[wildcards["model"]] if "model" in wildcards else config.models[0]
        wide = config.generation.dtype == "float32" and config.cluster.gpu_memory
        work = holding(billions(model) * (2 if wide else 1))
        work += Work(float32=bool(wide), stores_mb=_stores_mb(plan, rule, model, wildcards))
        if rule == "fit_artefact" and plan.artefacts[wildcards["artefact"]].gradients:
            # The activations that the backward pass reads, and beside int8 a copy in floats.
            copies = 1 + (config.generation.dtype in ("int8", "fastest"))
            return work + Work(training_mb=copies * work.weights_mb)
        return work
    return Work()


def _stores_mb(plan: Plan, rule: str, model: str, wildcards: Mapping[str, str]) -> float:
    """A job opens the store of each of its directions, and builds one at a time."""
    built = rule == "build_style_stores"
    methods = plan.methods_of(wildcards["group"]) if "group" in wildcards else {}
    if not built and not any(hasattr(e, "retrieval") for m in methods.values() for e in m.attempts):
        return 0
    counts = [style_keys(plan, name) for name, _, _ in plan.within(wildcards["shard"])]
    return on_gpu_mb([max(counts)] if built else counts, width_of(model), search_of(plan), built)


def _preparing(plan: Plan, rule: str, wildcards: Mapping[str, str]) -> Work:
    """By the MB of text. Measured on made-up files in the layouts of the largest corpora."""
    if rule == "prepare_benchmark":
        size = source_mb(plan, plan.benchmarks[wildcards["benchmark"]])
        return Work(seconds=0.13 * size, data_mb=10 * size, disk_mb=min(size, 30))
    assert plan.knn
    if rule == "prepare_corpus":
        size = text_mb(plan, plan.knn.entries[wildcards["corpus"]])
        return Work(seconds=0.6 * size, data_mb=15 * size, disk_mb=1.2 * size)
    size = sum(text_mb(plan, each) for each in plan.knn.entries.values())
    return Work(seconds=0.1 * size, data_mb=4 * size)
