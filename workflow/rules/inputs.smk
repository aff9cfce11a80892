# The files that rules read, where that takes more than a line to say.

from stylesteer.pipeline.targets import FIGURE_PATHS, TABLE_PATHS

KNN = f"{RUN}/knn"
FIGURES = [name for name, target in plan.targets.items() if target.figure]
TABLE_FILES = {kind: f"{RUN}/{path}" for kind, path in TABLE_PATHS.items()}
FIGURE_FILES = {kind: f"{RUN}/{path}" for kind, path in FIGURE_PATHS.items()}


def sources(entry):
    return [str(path) for path in plan.sources_of(entry)]


def downloads_of(kind):
    return one_of(path for path, source in plan.downloads.items() if isinstance(source, kind))


def metrics(*scorers):
    names = (each.name for each in scorers if each in plan.config.scorers.evaluate)
    return [f"{RUN}/downloads/metrics/{name}.json" for name in names]


def snapshots(*names):
    return [f"{RUN}/models/{slug(name)}.json" for name in names]


def splits(wildcards):
    return [f"{RUN}/data/{name}/splits.parquet" for name in plan.benchmarks_of(wildcards.shard)]


def classifiers(shard):
    benchmarks = [plan.benchmarks[name] for name in plan.benchmarks_of(shard)]
    return [each.classifier.model for each in benchmarks if each.classifier]


def steering(w):
    needs, shards = plan.needs_of(w.group), plan.shards(w.shard)
    statistics = [f"{RUN}/statistics/{w.model}/{shard}.safetensors" for shard in shards]
    stores = [f"{RUN}/datastores/{w.model}/{shard}" for shard in shards]
    encoder = snapshots(plan.config.selector)
    return {
        "statistics": statistics if "statistics" in needs else [],
        "choices": [
            f"{RUN}/tuning/{w.model}/{selector}/{shard}.json"
            for selector in plan.selectors_of(w.group)
            for shard in shards
        ],
        "stores": stores if "store" in needs else [],
        "encoder": encoder if needs & EMBEDDING else [],
    }


def corpora(names):
    return [f"{KNN}/data/{name}.parquet" for name in names]


def base(w):
    model = plan.knn.backbone(w.shard).model
    return snapshots(model) if model else []


def parents(w):
    return f"{KNN}/pretrained/{plan.knn.shard(plan.knn.units(w.shard)[0].parent)}"


def finetuned(w):
    return {
        "base": base(w),
        "corpora": corpora(plan.knn.corpora_of(w.shard)),
        "models": f"{KNN}/finetuned/{w.shard}",
    }


def knn_evidence(target):
    knn = plan.knn
    by_kind = {
        kind: expand(f"{KNN}/{kind}/{{shard}}.parquet", shard=knn.shards())
        for kind in ("losses", "retrieval", "continuations")
    }
    by_kind |= {"judged": [f"{KNN}/scores.parquet"], "judges": [f"{KNN}/judges.json"]}
    by_kind |= {"key": [f"{KNN}/survey_key.parquet"], "pages": [f"{RUN}/survey"]}
    by_kind["answers"] = knn.answers
    bases = knn.bases if target.needs else []
    found = {"corpora": corpora(knn.entries), "bases": snapshots(*bases)}
    return found | {kind: by_kind[kind] for kind in target.needs}


def scorer_model(w):
    scorer = plan.measures_of(w.table)[w.scorer]
    return snapshots(scorer) if scorer in plan.models.values() else []


def target_files(name):
    files = TABLE_FILES | FIGURE_FILES if name in FIGURES else TABLE_FILES
    return [*expand(list(files.values()), table=name), f"{RUN}/metrics.csv", f"{RUN}/config.yaml"]


def scores_of(model, groups):
    return expand(
        f"{RUN}/scores/{model}/{{group}}/{{shard}}.parquet", group=groups, shard=plan.shards()
    )


def evidence(w):
    target, model = plan.targets[w.table], plan.model_of(w.table)
    if target.unavailable:
        return {}
    if target.layout == "knn":
        return knn_evidence(target)
    by_shard = {
        "judges": f"{RUN}/judges/{{shard}}.json",
        "statistics": f"{RUN}/statistics/{model}/{{shard}}.safetensors",
        "choices": f"{RUN}/tuning/{model}/sneuron/{{shard}}.json",
    }
    groups = ["sweep.sneuron"] if "sweep" in target.needs else plan.groups_of(w.table)
    uses_model = groups or {"statistics", "trace"} & set(target.needs)
    return {
        "filters": [f"{RUN}/data/{name}/filters.json" for name in plan.benchmarks],
        "model": [f"{RUN}/models/{model}.json"] if uses_model else [],
        "scores": scores_of(model, groups),
        "measures": [
            f"{RUN}/measures/{w.table}/{each}.parquet" for each in plan.measures_of(w.table)
        ],
        "trace": [f"{RUN}/traces/{model}.json"] if "trace" in target.needs else [],
        **{
            kind: expand(by_shard[kind], shard=plan.shards())
            for kind in by_shard
            if kind in target.needs
        },
    }


def requested_summaries(wildcards):
    """Only of the tables that were asked for, so that one table does not build all the others."""
    asked = [str(target) for target in workflow.dag_settings.targets]
    named = [name for name in plan.targets if name in asked]
    everything = not named or {"all", "report"} & set(asked)
    return expand(TABLE_FILES["summary"], table=plan.default_targets if everything else named)
