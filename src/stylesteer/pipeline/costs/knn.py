"""The work of each rule of the kNN-LM that has a network. Training is counted to its last epoch."""

from dataclasses import replace

from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.settings import Backbone, Continuations
from stylesteer.models.sizes import billions, width_of
from stylesteer.pipeline.costs.amounts import text_mb, tokens
from stylesteer.pipeline.costs.stores import building, on_gpu_mb, searching, store_mb
from stylesteer.pipeline.costs.work import Work, holding, reading
from stylesteer.pipeline.plan import Plan

_TRAINING = ("pretrain", "finetune")
_CONTINUING = ("continue_prompts", "continue_at_weights")
RULES = (*_TRAINING, "build_datastores", "evaluate_models", "evaluate_datastores", *_CONTINUING)
_COMBINATIONS = 7  # of target style and store, for a prompt and a network
_HELD_BYTES_A_BYTE = 6  # of text: itself, its words and their windows
_TOKENIZING_SECONDS = 1e-6


def knn_work(plan: Plan, rule: str, shard: str) -> Work:
    assert plan.knn
    knn, stage = plan.knn, "pretrained" if rule == "pretrain" else "finetuned"
    backbone = knn.backbone(shard)
    held = {*knn.corpora_of(shard, stage), *[knn.pretraining.name] * (rule == "evaluate_models")}
    text = sum(text_mb(plan, knn.entries[name]) for name in held)
    variants = knn.baselines(shard) if rule == "continue_at_weights" else knn.variants(shard, stage)
    corpora = [knn.corpora.get(each.corpus, knn.pretraining) for each in variants]
    parts = [_of_variant(plan, rule, backbone, corpus) for corpus in corpora]
    # Variants take turns, so the job needs the memory of the largest.
    largest = max(parts, key=lambda part: part.data_mb)
    return holding(_billions(backbone)) + replace(
        sum(parts, Work()),
        data_mb=largest.data_mb + _HELD_BYTES_A_BYTE * text,
        float32=int(rule not in _TRAINING),
        training_mb=largest.training_mb,
        stores_mb=max(part.stores_mb for part in parts),
        batches=largest.batches,
    )


def continuations(settings: Continuations, curve: bool) -> int:
    """How many one network writes."""
    if not curve:
        return _COMBINATIONS * 2 * settings.prompts
    ways = 2 + 4 * (len(settings.curve.weights) + 1)
    return ways * 2 * min(settings.prompts, settings.curve.prompts)


def _of_variant(plan: Plan, rule: str, backbone: Backbone, corpus: Corpus) -> Work:
    assert plan.knn
    settings, size = plan.knn.settings, _billions(backbone)
    counts, search = settings.documents, settings.search
    if rule in _TRAINING:
        return _training(plan, rule, backbone, corpus)
    if rule == "evaluate_models":
        corpora = corpus, plan.knn.pretraining
        tested = (tokens(plan, each, "test", None, counts.test) for each in corpora)
        return reading(size, 2 * sum(tested))  # before fine-tuning and after

    width = width_of(backbone.model) if backbone.model else backbone.width + backbone.style_width
    keys = {name: tokens(plan, corpus, "train", name, counts.train) for name in corpus.stores}
    on_gpu = on_gpu_mb(keys.values(), width, search, built=rule == "build_datastores")
    # Neighbours are scattered, so keys that memory does not hold cost a seek each.
    work = Work(data_mb=store_mb(sum(keys.values()), width), stores_mb=on_gpu)
    if rule == "build_datastores":
        read = min(sum(keys.values()), tokens(plan, corpus, "train", None, counts.train))
        work += reading(size, read) + Work(seconds=read * _TOKENIZING_SECONDS)
        for name, count in keys.items():
            queries = tokens(plan, corpus, "validation", name, counts.validation)
            work += building(count, width, search) + searching(queries, count, width, search)
            work += reading(size, queries)
        return replace(work, data_mb=store_mb(max(keys.values()), width))
    if rule == "evaluate_datastores":
        queries = sum(tokens(plan, corpus, "test", name, counts.test) for name in corpus.subsets)
        parts = (searching(queries, count, width, search) for count in keys.values())
        return sum(parts, work + reading(size, queries))
    new = settings.continuations.new_tokens
    queries = continuations(settings.continuations, rule == "continue_at_weights") * new
    searches = searching(queries, max(keys.values()), width, search)
    work = replace(work, last_mb=new * holding(size).weights_mb, data_mb=work.data_mb / 10)
    return work + searches + reading(size, 1.5 * queries)


def _training(plan: Plan, rule: str, backbone: Backbone, corpus: Corpus) -> Work:
    assert plan.knn
    counts, size, first = plan.knn.settings.documents, _billions(backbone), rule == "pretrain"
    schedule = backbone.pretraining if first else backbone.finetuning
    count = counts.pretraining if first else counts.train
    train = tokens(plan, corpus, "train", corpus.mixed, count)
    validation = tokens(plan, corpus, "validation", corpus.mixed, counts.validation)
    # A block is about a twelfth of the small models that are adapted in part.
    whole = not backbone.model or backbone.blocks == "all"
    share = 1 if whole else min(1, int(backbone.blocks) / 12)
    # A pass forwards, one backwards, and one more for the weights that are trained.
    passes = schedule.epochs * ((2 + share) * train + validation)
    stored = 4000 * size * share
    # Gradients, Adam's two moments and the best weights, all in 32 bits, and the weights too.
    held = Work(training_mb=4.5 * stored, batches=schedule.batches, disk_mb=stored)
    return reading(size, passes) + held


def _billions(backbone: Backbone) -> float:
    if backbone.model:
        return billions(backbone.model)
    width = backbone.width + backbone.style_width
    # The rarer bands of words together have about as many parameters as the first.
    words = 2 * backbone.cutoffs[0]
    return width * (backbone.layers * (4 * width + 2 * backbone.ffn_width) + words) / 1e9
