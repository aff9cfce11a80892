"""The call of each rule of sNeuron-TST, and of those that both papers share."""

import inspect
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import yaml

from stylesteer.base.storage import digest
from stylesteer.corpora.benchmark import Benchmark, Classifier
from stylesteer.knnlm.corpus import Corpus
from stylesteer.models.sizes import billions
from stylesteer.pipeline.call import call
from stylesteer.pipeline.config import Scorers
from stylesteer.pipeline.plan import Plan
from stylesteer.report.targets import FurtherScore, TableSpec
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.selector import Selector
from stylesteer.scores.standard import STANDARD
from stylesteer.steering.artefact import Artefact, FolderArtefact
from stylesteer.steering.components.adapter import AdapterWeights


def prepare(plan: Plan, benchmark: str) -> str:
    entry = plan.benchmarks[benchmark]
    # Neither the prose nor which classifier it names touches the splits.
    used = {"name", "styles", "sources", "cased", "cleaning", "train", "validation", "test"}
    some = Classifier(model="", labels={style: style for style in entry.styles})
    bare = Benchmark(
        **{key: getattr(entry, key) for key in used}, classifier=entry.classifier and some
    )
    return call("prepare.write_splits", benchmark=bare, seed=plan.config.seed)


def fit(plan: Plan, kind: type[Artefact], shard: str) -> str:
    spec = _style_models(plan, plan.benchmarks_of(shard), [kind], described=False)
    return call("fit.write_artefacts", [Path(inspect.getfile(kind))], name=kind.name, spec=spec)


def train_adapters(plan: Plan, shard: str) -> str:
    return call(
        "adapters.write_adapters",
        spec=_style_models(plan, plan.benchmarks_of(shard), [AdapterWeights, Selector]),
        generation=plan.config.generation,
        seed=plan.config.seed,
    )


def generate(plan: Plan, model: str, group: str, shard: str) -> str:
    methods = plan.methods_of(group).values()
    kinds = [Selector] if any(each.uses_encoder for each in methods) else []
    return call(
        "generate.write_outputs",
        spec=_records(plan, model, group, shard),
        styles=_style_models(plan, plan.benchmarks_of(shard), kinds),
        generation=plan.config.generation,
    )


def controls(plan: Plan, model: str, group: str, shard: str) -> str:
    return call("controls.write_controls", spec=_records(plan, model, group, shard))


def trace(plan: Plan) -> str:
    benchmark, *styles = direction = plan.directions[0]
    words = [*map(plan.benchmarks[benchmark].describe, styles)]
    generation = plan.config.generation
    return call("trace.write_trace", direction=direction, words=words, generation=generation)


def judges(plan: Plan, shard: str) -> str:
    scorers = plan.config.scorers
    specs = judges_of((plan.benchmarks[name] for name in plan.benchmarks_of(shard)), scorers)
    return call("judges.write_judges", judges=specs, perplexity=scorers.perplexity)


def judges_of(entries: Iterable[Benchmark | Corpus], scorers: Scorers) -> dict[str, Any]:
    return {
        each.name: each.model_dump(include={"styles", "cased", "classifier"})
        | {"encoder": None if each.classifier else scorers.judge_encoder}
        | {"opposite": getattr(each, "opposite", False), "dtype": scorers.dtype}
        for each in entries
    }


def score(plan: Plan, group: str) -> str:
    further = plan.further_scores_of(group)
    return call("score.write_scores", further=further, scorers=plan.config.scorers.standard)


def measure(plan: Plan, table: str, name: str) -> str:
    score = plan.measures_of(table)[name]
    return call("measure.write_measure", score=score, scorers=plan.config.scorers.standard)


def inputs(plan: Plan) -> str:
    sentences = plan.config.sentences.test
    return call("imports.write_inputs", directions=plan.directions, sentences=sentences)


def imported(plan: Plan, model: str, group: str, shard: str) -> str:
    return call("imports.write_imported", spec=_records(plan, model, group, shard))


def rated(plan: Plan, name: str) -> str:
    return call(
        "ratings.write_rated",
        entry=plan.rated_sets[name],
        content=[each for each in plan.content_scores if each.models],  # chrF is always there.
        scorers=plan.config.scorers.standard,
        dtype=plan.config.scorers.dtype,
        **plan.config.agreement.model_dump(exclude={"sets"}),
    )


def leaderboard(plan: Plan, name: str) -> str:
    benchmark, entry, config = plan.benchmarks[name], plan.systems[name], plan.config
    spec = {
        "model": config.models[0],
        "directions": benchmark.directions,
        "methods": {system: Method(outputs=system) for system in entry.systems},
        "split": "test",
        "sentences": config.sentences.test,
        "seed": config.seed,
    }
    return call(
        "leaderboard.write_leaderboard",
        spec=spec,
        methods=plan.targets["leaderboard"].methods,
        entry=entry,
        cleaning=benchmark.cleaning,
        further=plan.further_scores,
        scorers=config.scorers.standard,
    )


def table(plan: Plan, name: str) -> str:
    config, target = plan.config, plan.targets[name]
    knn = plan.knn if target.layout == "knn" else None
    shown = [*plan.measures_of(name).values(), *[plan.tuned_by] * (target.layout == "sweep")]
    shown += plan.further_scores if target.layout == "leaderboard" else []
    spec = TableSpec(
        name=name,
        target=target,
        seed=config.seed,
        seeds=_seeds(plan),
        sizes={name: billions(name) for name in config.models if target.model is None},
        statistics=config.sentences.statistics,
        k=config.tuning.k,
        tuned_by=config.tuning.by,
        further={
            each.label: FurtherScore(title=each.title, statistic=each.statistic, limits=each.limits)
            for each in shown
            if each.label not in STANDARD
        },
        benchmarks=list(plan.benchmarks.values()),
        left_out=plan.left_out[Corpus if knn else Benchmark],
        knn=knn.settings if knn else None,
        corpora=list(knn.entries.values()) if knn else [],
        settings=settings_digest(plan),
    )
    return call("tables.write_table", spec=spec)


def neurons(plan: Plan, shard: str) -> str:
    spec = _style_models(plan, plan.benchmarks_of(shard), [], described=False)
    return call("neurons.write_neurons", spec=spec)


def report(plan: Plan) -> str:
    config = plan.config
    shown = {"offensive": plan.offensive, "own_methods": [*config.methods]}
    return call("report.write_report", run=config.run, seed=config.seed, **shown)


def export(plan: Plan, name: str) -> str:
    config = plan.config
    settings = {"seed": config.seed, "split_above": plan.benchmarks[name].cleaning.max_length}
    return call(
        "export.write_pack",
        spec=_style_models(plan, [name], plan.artefacts.values()),
        scorers=config.scorers.standard,
        checker=config.checker,
        settings=config.generation.model_dump() | settings,
        methods={name: each for name, each in config.methods.items() if not each.outputs},
    )


def try_model(plan: Plan, model: str) -> str:
    """Every part of the engine that the main results use, on two sentences a direction."""
    config, mask = plan.config, {"ranking": "sneuron", "k": min(plan.config.tuning.k)}
    methods = {"prompt": {}, "sneuron": {"mask": mask, "decoding": "dola"}}
    spec = {
        "model": plan.models[model],
        "directions": plan.directions,
        "methods": {name: Method.model_validate(each) for name, each in methods.items()},
        "split": "validation",
        "sentences": 2,
        "seed": config.seed,
    }
    styles = _style_models(plan, list(plan.benchmarks), []) | {"sentences": {"statistics": 8}}
    return call("preflight.model.try_model", spec=spec, styles=styles, generation=config.generation)


def try_scorers(plan: Plan) -> str:
    return call(
        "preflight.scorers.try_scorers",
        judges=judges_of(plan.benchmarks.values(), plan.config.scorers),
        knn_judges=judges_of(plan.knn.corpora.values() if plan.knn else (), plan.config.scorers),
        further=[*plan.further_scores, *plan.content_scores],
        selector=plan.config.selector,
        backbones=plan.knn.bases if plan.knn else [],
        offensive=plan.offensive,
        left_out=[name for names in plan.left_out.values() for name in names],
        scorers=plan.config.scorers.standard,
    )


def resolved_config(plan: Plan) -> str:
    resolved = plan.config.model_dump(mode="json")
    resolved["plugins"] = plan.plugins
    resolved["benchmarks"] = [
        each.model_dump(mode="json", exclude_defaults=True) for each in plan.benchmarks.values()
    ]
    if knn := plan.knn:
        entries = {
            name: each.model_dump(mode="json", exclude_defaults=True)
            for name, each in knn.entries.items()
        }
        resolved["knn"]["pretraining"] = entries[knn.pretraining.name]
        resolved["knn"]["corpora"] = [entries[name] for name in knn.corpora]
    return yaml.safe_dump(resolved, sort_keys=False, allow_unicode=True)


def settings_digest(plan: Plan) -> str:
    """Equal for two tables of a run exactly when their figures may stand side by side."""
    idle = {"jobs", "cluster", "tables", "data_dir", "knn", "plugins", "targets", "agreement"}
    idle |= set() if plan.config.seeds else {"seeds"}  # so that published digests stay
    settings = plan.config.model_dump(mode="json", exclude=idle)
    settings["search"] = plan.config.knn and plan.config.knn.search.model_dump()
    return digest([settings, [each.model_dump(mode="json") for each in plan.benchmarks.values()]])


def _records(plan: Plan, model: str, group: str, shard: str) -> dict[str, Any]:
    split = "validation" if group in plan.sweeps else "test"
    return {
        "model": plan.models[model],
        "directions": plan.within(shard),
        "methods": plan.methods_of(group),
        "split": split,
        "sentences": getattr(plan.config.sentences, split),
        "seed": plan.config.seed,
        "seeds": _seeds(plan) if any(e.samples for e in plan.methods_of(group).values()) else [],
    }


def _seeds(plan: Plan) -> list[int]:
    return list(dict.fromkeys(plan.config.seeds))


def _style_models(
    plan: Plan, benchmarks: Sequence[str], kinds: Iterable[type[Artefact]], described: bool = True
) -> dict[str, Any]:
    """With the settings for learning `kinds`, and no others."""
    config, kinds = plan.config, list(kinds)
    spec: dict[str, Any] = {
        "styles": {
            each.name: {style: each.describe(style) if described else "" for style in each.styles}
            for each in map(plan.benchmarks.__getitem__, benchmarks)
        },
        "sentences": config.sentences.model_dump(include={kind.sentences for kind in kinds}),
        "dtype": config.generation.dtype,
    }
    if described:
        spec["opposite"] = [name for name in benchmarks if plan.benchmarks[name].opposite]
    searches = config.knn and any(issubclass(kind, FolderArtefact) for kind in kinds)
    return spec | {"search": config.knn.search} if config.knn and searches else spec
