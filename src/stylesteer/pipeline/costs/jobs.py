"""The whole work of a job: how many sentences, and by which methods."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from stylesteer.corpora.sources import Dataset
from stylesteer.models.sizes import billions, is_here, width_of
from stylesteer.pipeline.costs.amounts import (
    SENTENCE_TOKENS,
    at_most,
    search_of,
    sentences,
    style_keys,
    text_mb,
)
from stylesteer.pipeline.costs.dag import Job
from stylesteer.pipeline.costs.decoding import Outputs, decoding
from stylesteer.pipeline.costs.knn import continuations
from stylesteer.pipeline.costs.rules import rule_work
from stylesteer.pipeline.costs.stores import building, searching
from stylesteer.pipeline.costs.work import Work, reading
from stylesteer.pipeline.params import published_records, records, trial_records
from stylesteer.pipeline.plan import Plan
from stylesteer.rewriting import driver
from stylesteer.rewriting.records import RecordsSpec

_INSTRUCTION_TOKENS, _FRAME_TOKENS = 60, 10  # before a sentence, and after it
_CAP = 2 * SENTENCE_TOKENS + 16  # the most tokens of an answer to our own prompt
# How many reach it in `open`: with layer contrast and no final norm, and otherwise.
_RUN_ON, _USUAL_RUN_ON = 0.47, 0.02
_EXAMPLES, _CONTRASTED_LAYERS, _WORDS = 4, 4, 50_000
_ENCODER, _CLASSIFIER = 0.05, 0.3  # billions of parameters, where no config tells
# For each token of an output: the NLI model reads the pair twice, and the STS model once.
_MEANING = 2 * (2 * 0.045 + 0.085)
_FLUENCY = 0.125
_RATED = 5000  # the most rewrites in half of a built-in rated set
# Over a pair's tokens: three candidates, then two epochs forward and back.
_TEACHING_PASSES = 3 + 2 * 2
_RECORD_MB = 0.001
# Of each style: to tune a store or calibrate perplexity, and to test a judge.
_HELD_OUT, _JUDGED = 200, 1000
_PROBED = 1500  # and to train its probe
_DIFFERENTIATED = 96  # and to take gradients on


def job_work(plan: Plan, job: Job) -> Work:
    """A rule that is not known here costs its start-up, and the loading of any model."""
    config, named = plan.config, job.wildcards
    if job.rule == "fetch_model":
        return _fetching(plan, plan.models[named["model"]])
    if job.rule == "fetch_corpus":
        return _downloading(plan, named["file"])
    if job.local:
        return Work()
    work = rule_work(plan, job.rule, named)
    model = plan.models.get(named.get("model", ""), config.models[0])
    benchmarks = plan.benchmarks_of(named.get("shard", ""))
    if job.rule == "generate":
        return work + _generating(plan, records(plan, **named))
    if job.rule == "try_model":
        return work + _generating(plan, trial_records(plan, **named))
    if job.rule == "score":
        return work + _scoring(plan, records(plan, **named), standard=True)
    if job.rule == "measure":
        scored = (records(plan, **each.wildcards) for each in job.needs if each.rule == "score")
        return sum((_scoring(plan, each, standard=False) for each in scored), work)
    if job.rule == "score_leaderboard":
        spec = published_records(plan, **named)
        ours = {name: plan.methods[name] for name in plan.targets["leaderboard"].methods}
        return work + _scoring(plan, spec.model_copy(update={"methods": spec.methods | ours}), True)
    if job.rule == "score_rated":
        count = at_most(config.agreement.sentences, _RATED)
        size = _MEANING + _FLUENCY + 2 * _ENCODER * (1 + len(plan.rated_content))
        return work + reading(size, count * SENTENCE_TOKENS)
    if job.rule == "describe_neurons":
        count = sum(2 * sentences(plan, name, "train", _HELD_OUT) for name in benchmarks)
        return work + reading(billions(model), count * SENTENCE_TOKENS)
    if job.rule == "train_adapters":
        return sum((_teaching(plan, model, name) for name in benchmarks), work)
    if job.rule == "fit_artefact" and plan.artefacts[named["artefact"]].gradients:
        return sum((_differentiating(plan, model, name) for name in benchmarks), work)
    if job.rule in ("collect_statistics", "fit_artefact", "build_style_stores"):
        stores = job.rule == "build_style_stores"
        return sum((_fitting(plan, model, name, stores) for name in 2 * benchmarks), work)
    if job.rule == "prepare_judges":
        return sum((_judging(plan, name) for name in benchmarks), work)
    if job.rule in ("score_continuations", "score_curves") and (knn := plan.knn):
        settings, curve = knn.settings.continuations, job.rule == "score_curves"
        networks = sum(map(len, map(knn.baselines if curve else knn.variants, knn.shards())))
        tokens = networks * continuations(settings, curve) * settings.new_tokens
        return work + reading(billions(plan.config.scorers.perplexity), 1.5 * tokens)
    return work


def _fetching(plan: Plan, name: str) -> Work:
    if is_here(name):
        return Work()
    if name in plan.config.models:
        return Work(disk_mb=2000 * billions(name))
    # Small models are published in 32 bits.
    known = [plan.config.scorers.perplexity, *(plan.knn.bases if plan.knn else [])]
    return Work(disk_mb=4000 * (billions(name) if name in known else (_ENCODER + _CLASSIFIER) / 2))


def _downloading(plan: Plan, file: str) -> Work:
    source = plan.downloads[file]
    for corpus in plan.knn.entries.values() if plan.knn and isinstance(source, Dataset) else ():
        if source in corpus.datasets():
            # Our copy, and the two in the cache of `datasets`.
            return Work(disk_mb=2.5 * text_mb(plan, corpus) / len(corpus.datasets()))
    return Work(disk_mb=5)


def _generating(plan: Plan, spec: RecordsSpec) -> Work:
    size, width = billions(spec.model), width_of(spec.model)
    inputs = sum(count for _, count in _inputs(plan, spec))
    work, batches = Work(), defaultdict(list)
    for attempts in (method.attempts for method in spec.methods.values()):
        # Candidates that differ only in their decoding read their prompt once.
        for attempt in {e.model_dump_json(exclude={"decoding"}): e for e in attempts}.values():
            own = _own_tokens(attempt)
            work += reading(size, inputs * own + len(spec.directions) * _INSTRUCTION_TOKENS)
        for attempt in attempts:
            rule = attempt.decoding.model_dump()
            cap = driver.MOST_TOKENS if attempt.prompt == "driver" else _CAP
            share = _RUN_ON if rule["name"] == "dola" and not rule["final_norm"] else _USUAL_RUN_ON
            passed = _billions_a_step(rule, size, width)
            outputs = Outputs(inputs, _own_tokens(attempt), SENTENCE_TOKENS, cap, share, passed)
            batches[attempt.decoding, attempt.prompt].append(outputs)
            for name, count in _inputs(plan, spec) if hasattr(attempt, "retrieval") else ():
                keys = style_keys(plan, name)
                work += searching(count * outputs.new, keys, width, search_of(plan))
        work += Work(disk_mb=len(attempts) * inputs * _RECORD_MB)
    return sum((decoding(plan.config, spec.model, each) for each in batches.values()), work)


def _own_tokens(attempt: object) -> int:
    """Those of a prompt that no other shares. Examples come first, so then it shares none."""
    before = _INSTRUCTION_TOKENS + _EXAMPLES * SENTENCE_TOKENS
    return before * hasattr(attempt, "examples") + SENTENCE_TOKENS + _FRAME_TOKENS


def _billions_a_step(rule: Mapping[str, Any], size: float, width: float) -> float:
    """The parameters that one new token passes."""
    if rule["name"] == "dola":
        return size + _CONTRASTED_LAYERS * _WORDS * width / 1e9
    if rule["name"] == "contrastive-search":
        return size * (1 + rule["k"])
    return size * (2 if rule["name"] == "model-contrast" else 1)


def _fitting(plan: Plan, model: str, benchmark: str, store: bool) -> Work:
    """Of one style."""
    size, width, counts = billions(model), width_of(model), plan.config.sentences
    texts = sentences(plan, benchmark, "train", counts.datastore if store else counts.statistics)
    work = reading(size, tokens := SENTENCE_TOKENS * texts)
    if not store:
        # A few numbers for each neuron, and a neuron has about 4.5 rows of parameters.
        return work + Work(disk_mb=24 * size * 1000 / (4.5 * width))
    queries = SENTENCE_TOKENS * min(_HELD_OUT, sentences(plan, benchmark, "validation"), texts)
    work += building(tokens, width, search_of(plan)) + reading(size, queries)
    return work + searching(queries, tokens, width, search_of(plan))


def _differentiating(plan: Plan, model: str, benchmark: str) -> Work:
    """As `attribution` does: each sentence and its copy in two prompts, forward and back."""
    count = min(
        _DIFFERENTIATED, sentences(plan, benchmark, "train", plan.config.sentences.statistics)
    )
    return reading(billions(model), 2 * 2 * 2 * count * (2 * SENTENCE_TOKENS + _FRAME_TOKENS))


def _teaching(plan: Plan, model: str, benchmark: str) -> Work:
    texts = 2 * sentences(plan, benchmark, "train", plan.config.sentences.adapter)
    size, tokens = billions(model), texts * (2 * SENTENCE_TOKENS + _FRAME_TOKENS)
    return reading(size, _TEACHING_PASSES * tokens) + Work(disk_mb=300 * size)


def _scoring(plan: Plan, spec: RecordsSpec, standard: bool) -> Work:
    work = Work()
    for name, inputs in _inputs(plan, spec):
        outputs = inputs * len(spec.methods)
        # The encoder reads the input too.
        size = 2 * _ENCODER
        if standard:
            size += _perplexity(plan, name) + _classifier(plan, name)
            scorers = plan.config_of(benchmark := plan.benchmarks[name]).scorers
            size += _MEANING * ("nli" in scorers.standard and not benchmark.opposite)
            size += _FLUENCY * bool(scorers.fluency)
        work += reading(size, outputs * SENTENCE_TOKENS) + Work(disk_mb=outputs * _RECORD_MB)
    return work


def _judging(plan: Plan, name: str) -> Work:
    tokens = 2 * SENTENCE_TOKENS
    perplexity = _perplexity(plan, name)
    judged = _JUDGED if plan.benchmarks[name].classifier else _JUDGED + _HELD_OUT + _PROBED
    work = reading(perplexity, tokens * sentences(plan, name, "train", _HELD_OUT))
    return work + reading(_classifier(plan, name), tokens * sentences(plan, name, "train", judged))


def _perplexity(plan: Plan, benchmark: str) -> float:
    name = plan.config_of(plan.benchmarks[benchmark]).scorers.perplexity
    return billions(name) if name else 0


def _classifier(plan: Plan, benchmark: str) -> float:
    encoder = 2 * _ENCODER if plan.config_of(plan.benchmarks[benchmark]).scorers.judge else 0
    return _CLASSIFIER if plan.benchmarks[benchmark].classifier else encoder


def _inputs(plan: Plan, spec: RecordsSpec) -> Iterator[tuple[str, float]]:
    """The benchmark of each direction, and how many sentences a method rewrites there."""
    for name, _, _ in spec.directions:
        yield name, len(spec.seeds or [0]) * sentences(plan, name, spec.split, spec.sentences)
