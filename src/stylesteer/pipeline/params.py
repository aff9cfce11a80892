"""Each rule's spec, as the JSON text that Snakemake compares from run to run."""

from collections.abc import Sequence

import yaml

from stylesteer.base.provenance import code_digest, datastore_digest, decoder_digest, engine_digest
from stylesteer.base.storage import digest
from stylesteer.corpora.benchmark import Benchmark, Classifier
from stylesteer.engine.settings import DolaSettings
from stylesteer.knnlm.corpus import Corpus
from stylesteer.knnlm.settings import Search
from stylesteer.pipeline import specs
from stylesteer.pipeline.plan import Plan
from stylesteer.rewriting.method import EMBEDDING, Generation, Method
from stylesteer.steering.settings import MaskSettings


def prepare(plan: Plan, benchmark: str) -> str:
    entry = plan.benchmarks[benchmark]
    # Neither the prose nor which classifier it names touches the splits.
    used = {"name", "styles", "sources", "cased", "cleaning", "train", "validation", "test"}
    some = Classifier(model="", labels={style: style for style in entry.styles})
    return specs.PrepareSpec(
        benchmark=Benchmark(
            **{key: getattr(entry, key) for key in used}, classifier=entry.classifier and some
        ),
        seed=plan.config.seed,
        code=code_digest("corpora/*.py", "pipeline/prepare.py", "corpora/stored.py"),
    ).model_dump_json()


def statistics(plan: Plan, shard: str) -> str:
    return specs.StatisticsSpec(
        styles={name: plan.benchmarks[name].styles for name in plan.benchmarks_of(shard)},
        sentences=plan.config.sentences.statistics,
        dtype=plan.config.generation.dtype,
        code=engine_digest() + code_digest("steering/collect.py", "pipeline/collect.py"),
    ).model_dump_json()


def style_stores(plan: Plan, shard: str) -> str:
    return specs.StyleStoresSpec(
        styles={name: plan.benchmarks[name].styles for name in plan.benchmarks_of(shard)},
        sentences=plan.config.sentences.datastore,
        dtype=plan.config.generation.dtype,
        search=plan.config.knn.search if plan.config.knn else Search(),
        code=datastore_digest()
        + code_digest(
            "steering/datastore/build.py", "rewriting/prompt.py", "pipeline/style_stores.py"
        ),
    ).model_dump_json()


def judges(plan: Plan, shard: str) -> str:
    return judges_of(
        plan, [plan.benchmarks[name] for name in plan.benchmarks_of(shard)]
    ).model_dump_json()


def judges_of(plan: Plan, benchmarks: Sequence[Benchmark | Corpus]) -> specs.JudgesSpec:
    return specs.JudgesSpec(
        judges={
            each.name: specs.JudgeSpec(
                styles=(each.styles[0], each.styles[1]),
                cased=each.cased,
                classifier=each.classifier,
            )
            for each in benchmarks
        },
        perplexity=plan.config.scorers.perplexity,
        code=scoring_digest(),
    )


def generate(plan: Plan, model: str, group: str, shard: str) -> str:
    config, methods, sweep = plan.config, plan.methods_of(group), group in plan.sweeps
    needs, attempts = plan.needs_of(group), [a for m in methods.values() for a in m.attempts]
    embeds = bool(needs & EMBEDDING)
    files = ["rewriting/candidates.py", "rewriting/guide.py", "rewriting/prompt.py"]
    files += ["pipeline/generate.py", "pipeline/records.py"]
    if "statistics" in needs:
        files += ["steering/push.py", "steering/selectors.py", "steering/settings.py"]
    if embeds:
        files += ["rewriting/facts.py", "rewriting/selector.py", "scores/form.py"]
    code = [code_digest(*files), *sorted({decoder_digest(each.decoding) for each in attempts})]
    if "store" in needs:
        code.append(datastore_digest())
    return specs.GenerateSpec(
        model=plan.models[model],
        directions=plan.within(shard),
        methods=methods,
        split="validation" if sweep else "test",
        sentences=config.sentences.validation if sweep else config.sentences.test,
        selector_sentences=config.sentences.selector if embeds else None,
        generation=config.generation,
        seed=config.seed,
        code=code,
    ).model_dump_json()


def score(plan: Plan) -> str:
    return specs.ScoreSpec(
        similarity=plan.config.scorers.similarity,
        perplexity=plan.config.scorers.perplexity,
        code=scoring_digest(),
    ).model_dump_json()


def choose(plan: Plan) -> str:
    return specs.ChooseSpec(
        by=plan.config.tuning.by, code=code_digest("pipeline/tuning.py")
    ).model_dump_json()


def controls(plan: Plan, model: str, group: str, shard: str) -> str:
    return specs.GenerateSpec(
        model=plan.models[model],
        directions=plan.within(shard),
        methods=plan.methods_of(group),
        split="test",
        sentences=plan.config.sentences.test,
        generation=Generation(),
        seed=plan.config.seed,
        code=[code_digest("pipeline/controls.py", "pipeline/records.py")],
    ).model_dump_json()


def measure(plan: Plan, table: str, scorer: str) -> str:
    files = ("scores/content.py", "scores/external.py", "pipeline/measure.py")
    return specs.MeasureSpec(
        scorer=plan.measures_of(table)[scorer], code=scoring_digest() + code_digest(*files)
    ).model_dump_json()


def metric(plan: Plan, name: str) -> str:
    [found] = (each for each in plan.config.scorers.evaluate if each.name == name)
    return found.model_dump_json()


def trace(plan: Plan) -> str:
    return specs.TraceSpec(
        direction=plan.directions[0],
        generation=plan.config.generation,
        code=decoder_digest(DolaSettings())
        + code_digest("rewriting/prompt.py", "pipeline/trace.py"),
    ).model_dump_json()


def table(plan: Plan, name: str) -> str:
    files = ["report/*.py", "report/*.yaml", "scores/metrics.py", "scores/significance.py"]
    knn = plan.knn if plan.targets[name].layout == "knn" else None
    if knn:
        files += ("report/knn/*.py", "knnlm/pairs.py", "knnlm/survey.py")
    return specs.TableSpec(
        name=name,
        target=plan.targets[name],
        seed=plan.config.seed,
        statistics=plan.config.sentences.statistics,
        k=plan.config.tuning.k,
        tuned_by=plan.config.tuning.by,
        benchmarks=list(plan.benchmarks.values()),
        left_out=plan.left_out[Corpus if knn else Benchmark],
        knn=knn.settings if knn else None,
        corpora=list(knn.entries.values()) if knn else [],
        settings=settings_digest(plan),
        code=code_digest(*files, "pipeline/tables.py"),
    ).model_dump_json()


def report(plan: Plan) -> str:
    return specs.ReportSpec(
        run=plan.config.run,
        offensive=plan.offensive,
        code=code_digest("report/page.py", "report/templates/*", "pipeline/report.py"),
    ).model_dump_json()


def try_model(plan: Plan, model: str) -> str:
    """Every part of the engine that the main results use, on two sentences a direction."""
    config, masked = plan.config, MaskSettings(selector="sneuron", k=min(plan.config.tuning.k))
    return specs.GenerateSpec(
        model=plan.models[model],
        directions=plan.directions,
        methods={"prompt": Method(), "sneuron": Method(mask=masked, decoding=DolaSettings())},
        split="validation",
        sentences=2,
        generation=config.generation,
        seed=config.seed,
        code=[decoder_digest(DolaSettings()), code_digest("pipeline/preflight/model.py")],
    ).model_dump_json()


def try_scorers(plan: Plan) -> str:
    corpora = list(plan.knn.corpora.values()) if plan.knn else []
    return specs.PreflightSpec(
        judges=judges_of(plan, [*plan.benchmarks.values()]),
        knn_judges=judges_of(plan, corpora),
        scorers=plan.config.scorers,
        selector=plan.config.selector,
        backbones=plan.knn.bases if plan.knn else [],
        offensive=plan.offensive,
        left_out=[name for names in plan.left_out.values() for name in names],
        code=code_digest("pipeline/preflight/*.py"),
    ).model_dump_json()


def resolved_config(plan: Plan) -> str:
    resolved = plan.config.model_dump(mode="json")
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
    idle = {"jobs", "cluster", "tables", "data_dir", "knn"}
    settings = plan.config.model_dump(mode="json", exclude=idle)
    settings["search"] = plan.config.knn and plan.config.knn.search.model_dump()
    return digest([settings, [each.model_dump(mode="json") for each in plan.benchmarks.values()]])


def scoring_digest() -> str:
    names = "classifier form judge references scorer sentences"
    files = [f"scores/{name}.py" for name in names.split()]
    return code_digest(*files, "pipeline/judges.py", "pipeline/score.py")
