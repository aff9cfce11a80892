"""The work of a job, as far as its rule and wildcards tell."""

from collections.abc import Mapping

from stylesteer.models.sizes import billions
from stylesteer.pipeline.costs import knn
from stylesteer.pipeline.costs.amounts import source_mb, text_mb
from stylesteer.pipeline.costs.work import Work, holding
from stylesteer.pipeline.plan import Plan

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
        others = Work(data_mb=1000 * classifiers + 1500)
        names = (each.scorers.perplexity for each in (config, *plan.languages.values()))
        return holding(max(map(billions, filter(None, names)))) + others
    if rule in knn.RULES:
        return knn.knn_work(plan, rule, wildcards["shard"])
    if "model" in wildcards or rule == "export_pack":
        model = plan.models[wildcards["model"]] if "model" in wildcards else config.models[0]
        wide = config.generation.dtype == "float32" and config.cluster.gpu_memory
        work = holding(billions(model) * (2 if wide else 1))
        if rule == "fit_artefact" and plan.artefacts[wildcards["artefact"]].gradients:
            # The activations that the backward pass reads, and beside int8 a copy in floats.
            copies = 1 + (config.generation.dtype in ("int8", "fastest"))
            return work + Work(training_mb=copies * work.weights_mb)
        return work
    return Work()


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
