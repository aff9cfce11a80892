"""The settings that rules give their jobs. A job gets only those that its result depends on."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import TypeAdapter

from stylesteer.base.language_names import ENGLISH, UNDETERMINED
from stylesteer.base.storage import digest
from stylesteer.base.versions import VERSIONS
from stylesteer.corpora.benchmark import Benchmark, Classifier
from stylesteer.corpora.entry import PROSE, Entry
from stylesteer.corpora.files import SAMPLE_DIR
from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.settings import Documents, Training
from stylesteer.knnlm.spec import Subsets, VariantsSpec
from stylesteer.models.sizes import billions
from stylesteer.pipeline.plan import Plan
from stylesteer.report.targets import FurtherScore, TableSpec
from stylesteer.rewriting.method import Method
from stylesteer.rewriting.records import RecordsSpec
from stylesteer.scores.standard import STANDARD
from stylesteer.steering.artefact import Artefact, FolderArtefact

_ANY: TypeAdapter[Any] = TypeAdapter(Any)


def plain(settings: Any) -> Any:
    """As dicts and lists, since Snakemake ignores a change in any other object. Defaults are left
    out, so that a release with a new key runs nothing again."""
    return _ANY.dump_python(settings, mode="json", by_alias=True, exclude_defaults=True)


def sample_digests(entry: Entry) -> list[str]:
    """The bundled sample is no input, since its path changes with the place of the package."""
    paths = (SAMPLE_DIR / file.path for file in entry.files() if file.bundled)
    return [hashlib.sha256(path.read_bytes()).hexdigest()[:12] for path in paths]


def bare_benchmark(entry: Benchmark) -> Benchmark:
    """Neither its prose nor which classifier it names touches the splits."""
    used = ["name", "styles", "sources", "language", "cased", "cleaning"]
    used += ["train", "validation", "test"]
    some = Classifier(model="", labels={style: style for style in entry.styles})
    return Benchmark(
        **{key: getattr(entry, key) for key in used}, classifier=entry.classifier and some
    )


def bare_corpus(entry: Corpus) -> Corpus:
    used = entry.model_dump(exclude={*PROSE, "cased"})
    used["classifier"] = used["classifier"] and Classifier(model="", labels={})
    return Corpus.model_validate(used)


def records(plan: Plan, model: str, group: str, shard: str) -> RecordsSpec:
    config, methods, is_sweep = plan.config, plan.methods_of(group), group in plan.sweeps
    return RecordsSpec(
        model=plan.models[model],
        directions=plan.within(shard),
        methods=methods,
        split="validation" if is_sweep else "test",
        sentences=config.sentences.validation if is_sweep else config.sentences.test,
        seed=config.seed,
        seeds=[*dict.fromkeys(config.seeds)] if any(e.samples for e in methods.values()) else [],
    )


def published_records(plan: Plan, benchmark: str) -> RecordsSpec:
    return RecordsSpec(
        model=plan.config.models[0],
        directions=plan.benchmarks[benchmark].directions,
        methods={name: Method(outputs=name) for name in plan.systems[benchmark].systems},
        split="test",
        sentences=plan.config.sentences.test,
        seed=plan.config.seed,
    )


def trial_records(plan: Plan, model: str) -> RecordsSpec:
    """Every part of the engine that the main results use, on two sentences a direction."""
    whole = {"mask": {"ranking": "sneuron", "k": min(plan.config.tuning.k)}, "decoding": "dola"}
    return RecordsSpec(
        model=plan.models[model],
        directions=plan.directions,
        methods={"prompt": Method(), "sneuron": Method.model_validate(whole)},
        split="validation",
        sentences=2,
        seed=plan.config.seed,
    )


def trial_generation(plan: Plan) -> dict[str, Any]:
    """With the `instructions` of any benchmarks that are not in English."""
    others = (each for each in plan.benchmarks.values() if each.language != ENGLISH)
    own = {each.name: plan.config_of(each).generation.instruction for each in others}
    return plain(plan.config.generation) | ({"instructions": own} if own else {})


def styles(
    plan: Plan, benchmarks: Sequence[str], *kinds: type[Artefact], described: bool = True
) -> dict[str, Any]:
    """A `StylesSpec`, with the settings for learning `kinds` and no others."""
    config, entries = plan.config, [plan.benchmarks[name] for name in benchmarks]
    spec = {
        "styles": {
            each.name: {style: each.describe(style) if described else "" for style in each.styles}
            for each in entries
        },
        "sentences": config.sentences.model_dump(include={kind.sentences for kind in kinds}),
        "dtype": config.generation.dtype,
        "opposite": [each.name for each in entries if each.opposite and described],
    }
    if config.knn and any(issubclass(kind, FolderArtefact) for kind in kinds):
        spec["search"] = plain(config.knn.search)
    return spec


def fitting(plan: Plan, shard: str, kind: type[Artefact]) -> dict[str, Any]:
    """A `StylesSpec` for learning one artefact. Only gradients depend on the prompt."""
    spec = styles(plan, plan.benchmarks_of(shard), kind, described=kind.gradients)
    instruction = plan.config_in(shard).generation.instruction
    return spec | ({"instruction": instruction} if kind.gradients else {})


def pack_settings(plan: Plan, benchmark: str) -> dict[str, Any]:
    entry = plan.benchmarks[benchmark]
    own: dict[str, Any] = {"seed": plan.config.seed, "split_above": entry.cleaning.max_length}
    own |= {} if entry.language in (ENGLISH, UNDETERMINED) else {"languages": [entry.language]}
    # A back end suits a machine, and a pack may go to any.
    return plan.config_of(entry).generation.model_dump(exclude={"backend"}) | own


def judges(plan: Plan, entries: Iterable[Benchmark | Corpus]) -> dict[str, Any]:
    """A `JudgeSpec` for each."""
    return {
        each.name: each.model_dump(mode="json", include={"styles", "cased", "classifier"})
        | {"encoder": None if each.classifier else plan.config_of(each).scorers.judge_encoder}
        | {"opposite": getattr(each, "opposite", False), "dtype": plan.config.scorers.dtype}
        | each.model_dump(include={"language"}, exclude_defaults=True)
        for each in entries
    }


def scorers(plan: Plan) -> dict[str, Any]:
    """For a job that scores every language, with `open_scorers`."""
    others = {language: each.scorers.standard for language, each in plan.languages.items()}
    others.pop(ENGLISH, None)
    return {**plan.config.scorers.standard, **others}


def variants(plan: Plan, shard: str, *splits: str, **more: Any) -> dict[str, Any]:
    """A `VariantsSpec`, with the numbers of documents in `splits` and no others."""
    knn = plan.knn
    assert knn
    stage = "pretrained" if "pretraining" in splits else "finetuned"
    unused = {"finetuning": Training()} if stage == "pretrained" else {}
    spec = VariantsSpec(
        backbone=knn.backbone(shard).model_copy(update=unused),
        variants=knn.variants(shard, stage),
        pretraining=knn.pretraining.name,
        subsets={
            e.name: Subsets(evaluated=[*e.subsets], stores=e.stores, mixed=e.mixed, styles=e.styles)
            for e in map(knn.entries.__getitem__, knn.corpora_of(shard, stage))
        },
        documents=Documents(**knn.settings.documents.model_dump(include=set(splits))),
        seed=knn.seed,
    )
    return plain(spec.model_copy(update=more))


def table(plan: Plan, name: str) -> TableSpec:
    config, target = plan.config, plan.targets[name]
    knn = plan.knn if target.layout == "knn" else None
    shown = [*plan.measures_of(name).values(), *[plan.tuned_by] * (target.layout == "sweep")]
    shown += plan.further_scores if target.layout == "leaderboard" else []
    return TableSpec(
        name=name,
        target=target,
        seed=config.seed,
        seeds=[*dict.fromkeys(config.seeds)],
        sizes={name: billions(name) for name in config.models if target.model is None},
        statistics=config.sentences.statistics,
        k=config.tuning.k,
        tuned_by=plan.tuned_by.label,
        further={
            each.label: FurtherScore(title=each.title, statistic=each.statistic, limits=each.limits)
            for each in shown
            if each.label not in STANDARD
        },
        benchmarks=list(plan.benchmarks.values()),
        left_out=plan.left_out["Corpus" if knn else "Benchmark"],
        knn=knn.settings if knn else None,
        corpora=list(knn.entries.values()) if knn else [],
        settings=settings_digest(plan),
    )


def settings_digest(plan: Plan) -> str:
    """Equal for two tables of a run exactly when their figures may stand side by side."""
    idle = {"jobs", "cluster", "tables", "data_dir", "knn", "plugins", "targets", "agreement"}
    settings = plan.config.model_dump(mode="json", exclude={*idle, "extra"})
    settings["search"] = plan.config.knn and plan.config.knn.search.model_dump()
    benchmarks = [each.model_dump(mode="json") for each in plan.benchmarks.values()]
    return digest([settings, benchmarks, VERSIONS["scores"]])
