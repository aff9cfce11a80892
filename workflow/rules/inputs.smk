# The files that rules read, where that takes more than a line to say.

from stylesteer.base.settings import check_known
from stylesteer.report.targets import FIGURE_PATHS, TABLE_PATHS
from stylesteer.rewriting.selector import Selector
from stylesteer.steering.artefact import FolderArtefact

KNN = f"{RUN}/knn"
SCORERS = plan.config.scorers
METRICS = {each.name: each for each in SCORERS.evaluate}
FIGURES = [name for name, target in plan.targets.items() if target.figure]
TABLE_FILES = {kind: f"{RUN}/{path}" for kind, path in TABLE_PATHS.items()}
FIGURE_FILES = {kind: f"{RUN}/{path}" for kind, path in FIGURE_PATHS.items()}
RUN_FILES = [f"{RUN}/{name}" for name in ("metrics.csv", "config.yaml", "provenance.yaml")]
EVERY_SPLIT = [f"{RUN}/data/{name}/splits.parquet" for name in plan.benchmarks]
FIRST = next(iter(plan.benchmarks.values()))
# In a module, a rule may get another name.
rule_name = workflow.modifier.modify_rulename


def sources(entry):
    return [str(path) for path, e in plan.sources_of(entry).items() if not getattr(e, "bundled", 0)]


def metrics(*names):
    return [f"{RUN}/downloads/metrics/{name}.json" for name in names if name in METRICS]


def snapshots(*names):
    return [f"{RUN}/models/{slug(name)}.json" for name in names if name]


def splits(wildcards):
    return [f"{RUN}/data/{name}/splits.parquet" for name in plan.benchmarks_of(wildcards.shard)]


def judge_models(shards):
    names = (name for shard in shards for name in plan.benchmarks_of(shard))
    return plan.judge_models(map(plan.benchmarks.get, names))


def scorers_in(shard):
    return plan.config_in(shard).scorers.standard


def shard_of(benchmark):
    return plan.shard(plan.benchmarks[benchmark].directions[0])


def scorer_models(shards, *scores):
    further = (name for each in scores for name in each.all_models)
    own = {plan.language(shard): scorers_in(shard) for shard in shards}
    standard = (name for each in own.values() or [SCORERS.standard] for name in each.values())
    return snapshots(*standard, *judge_models(shards), *further)


def outputs_of(model, groups, shard):
    path = f"{RUN}/outputs/{model}/{{group}}/{{shard}}.parquet"
    return expand(path, group=groups, shard=plan.shards(shard, fine=True))


def imported_table(w):
    """Checked only here, so that the target `inputs` can be built before the table exists."""
    if not (path := plan.imported[w.group]).is_file():
        sys.exit(
            f"Error: config: methods.{w.group}.outputs: there is no file {path.absolute()}. The "
            "target `inputs` writes the sentences to rewrite."
        )
    return str(path)


def leaderboard_parts(w):
    shard = shard_of(w.benchmark)
    return {
        "files": sources(plan.systems[w.benchmark]),
        "splits": f"{RUN}/data/{w.benchmark}/splits.parquet",
        "outputs": outputs_of(slug(plan.config.models[0]), plan.groups_of("leaderboard"), shard),
        "judges": f"{RUN}/judges/{shard}.json",
        "models": scorer_models([shard], *plan.further_scores),
        "metrics": metrics(*METRICS),
    }


def rated_parts(w):
    benchmark = plan.judged_by(entry := plan.rated_sets[w.corpus])
    shards = [plan.shard(benchmark.directions[0])] if benchmark else []
    return {
        "files": sources(entry),
        "judges": [f"{RUN}/judges/{shard}.json" for shard in shards],
        "models": scorer_models(shards, *plan.rated_content),
    }


def artefact_path(kind, model, shard):
    suffix = "" if issubclass(kind, FolderArtefact) else ".safetensors"
    return f"{RUN}/{kind.name}/{model}/{shard}{suffix}"


def learnt(model, shard, methods, folders=True):
    """What the style models of a shard are made from, to run these methods."""
    [whole] = plan.shards(shard)
    kinds = {kind for method in methods for kind in method.artefacts if not kind.uses_encoder}
    sweeps = sorted({each.key for method in methods for each in method.sweeps})
    encoder = any(method.uses_encoder for method in methods)
    checker = any(method.uses_checker for method in methods)
    return {
        "model": f"{RUN}/models/{model}.json",
        "splits": [f"{RUN}/data/{name}/splits.parquet" for name in plan.benchmarks_of(shard)],
        "choices": [f"{RUN}/tuning/{model}/{name}/{whole}.json" for name in sweeps],
        "selector": snapshots(plan.config_in(shard).selector) if encoder else [],
        "checker": snapshots(plan.checker(shard)) if checker else [],
        **{
            f"learnt_{kind.name}": artefact_path(kind, model, whole)
            for kind in sorted(kinds, key=lambda kind: kind.name)
            if folders or not issubclass(kind, FolderArtefact)
        },
    }


def learnt_in_job(group):
    """The selector is quick to learn, and so has no job of its own."""
    return [Selector] * any(each.uses_encoder for each in plan.methods_of(group).values())


def pack_parts(w):
    shard = shard_of(w.benchmark)

    def slow(method):
        return method.needs_training or any(each.grid for each in method.sweeps)

    # A pack has what is slow to make only if a table that was asked for has.
    methods = [each for each in plan.methods.values() if not (each.uses_checker or slow(each))]
    methods += filter(slow, plan.methods_shown(requested()))
    parts = learnt(slug(plan.config.models[0]), shard, methods, folders=False)
    return parts | {"judges": f"{RUN}/judges/{shard}.json", "models": scorer_models([shard])}


def corpora(names):
    return [f"{KNN}/data/{name}.parquet" for name in names]


def by_shard(folder, shards):
    return [f"{KNN}/{folder}/{shard}.parquet" for shard in shards]


def base(w):
    model = plan.knn.backbone(w.shard).model
    return snapshots(model) if model else []


def parents(w):
    return f"{KNN}/pretrained/{plan.knn.shard(plan.knn.variants(w.shard)[0].parent)}"


def finetuned(w):
    return {
        "base": base(w),
        "corpora": corpora(plan.knn.corpora_of(w.shard)),
        "models": f"{KNN}/finetuned/{w.shard}",
    }


def continuation_scorers(w):
    return snapshots(
        *SCORERS.calibrated.values(),
        *plan.judge_models(plan.knn.corpora.values()),
    )


def knn_table_inputs(target):
    knn = plan.knn
    by_kind = {e: by_shard(e, knn.shards()) for e in ("losses", "retrieval", "continuations")}
    by_kind |= {"judged": [f"{KNN}/scores.parquet"], "judges": [f"{KNN}/judges.json"]}
    by_kind |= {"key": [f"{KNN}/survey_key.parquet"], "pages": [f"{RUN}/survey"]}
    by_kind |= {"curves": [f"{KNN}/curve_scores.parquet"], "answers": knn.answers}
    bases = knn.bases if target.needs else []
    found = {"corpora": corpora(knn.entries), "bases": snapshots(*bases)}
    return found | {kind: by_kind[kind] for kind in target.needs}


def target_files(name):
    files = TABLE_FILES | FIGURE_FILES if name in FIGURES else TABLE_FILES
    return [*expand(list(files.values()), table=name), *RUN_FILES]


def scores_of(models, groups):
    path = f"{RUN}/scores/{{model}}/{{group}}/{{shard}}.parquet"
    return expand(path, model=models, group=groups, shard=plan.shards())


def method_scores(w):
    try:
        check_known("model", [w.model], map(slug, plan.config.models))
        return scores_of([w.model], [plan.group_of(w.method)])
    except UserError as error:
        sys.exit(explain(error))


def table_inputs(w):
    target, models = plan.targets[w.table], plan.models_of(w.table)
    model = models[0]
    if target.unavailable:
        return {}
    if target.layout == "knn":
        return knn_table_inputs(target)
    if target.layout == "agreement":
        return {"rated": [f"{RUN}/rated/{name}.parquet" for name in plan.rated_sets]}
    if target.layout == "leaderboard":
        return {
            "filters": [f"{RUN}/data/{name}/filters.json" for name in plan.systems],
            "model": [f"{RUN}/models/{model}.json"],
            "scores": [f"{RUN}/leaderboard/{name}.parquet" for name in plan.systems],
        }
    paths = {
        "judges": f"{RUN}/judges/{{shard}}.json",
        "statistics": f"{RUN}/statistics/{model}/{{shard}}.safetensors",
        "neurons": f"{RUN}/neurons/{model}/{{shard}}.safetensors",
        "choices": f"{RUN}/tuning/{model}/sneuron/{{shard}}.json",
    }
    groups = ["sweep.sneuron"] if "sweep" in target.needs else plan.groups_of(w.table)
    uses_model = groups or {"statistics", "trace", "neurons"} & set(target.needs)
    return {
        "filters": [f"{RUN}/data/{name}/filters.json" for name in plan.benchmarks],
        "model": [f"{RUN}/models/{each}.json" for each in models] if uses_model else [],
        "scores": scores_of(models, groups),
        "measures": [
            f"{RUN}/measures/{w.table}/{each}.parquet" for each in plan.measures_of(w.table)
        ],
        "trace": [f"{RUN}/traces/{model}.json"] if "trace" in target.needs else [],
        **{
            kind: expand(paths[kind], shard=plan.shards()) for kind in paths if kind in target.needs
        },
    }


def requested():
    """The tables that were asked for, so that one table does not build all the others."""
    names = {rule_name(name): name for name in ("all", *plan.targets)}
    return plan.requested([names.get(str(e), str(e)) for e in workflow.dag_settings.targets])


def summaries(wildcards):
    return expand(TABLE_FILES["summary"], table=requested())
