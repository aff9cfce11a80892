# A trial of everything that a run needs, in minutes.


rule try_model:
    input:
        model=f"{RUN}/models/{{model}}.json",
        splits=EVERY_SPLIT,
    output:
        f"{RUN}/trials/{{model}}.parquet",
    log:
        f"{RUN}/logs/try_model/{{model}}.log",
    benchmark:
        f"{RUN}/timings/try_model/{{model}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("try_model"),
    params:
        records=lambda w: plain(settings.trial_records(plan, w.model)),
        styles=settings.styles(plan, plan.benchmarks) | {"sentences": {"statistics": 8}},
        generation=settings.trial_generation(plan),
        version=version("outputs"),
    script:
        "../scripts/try_model.py"


rule try_scorers:
    input:
        rules.fetch.input,
        models=snapshots(*plan.usual_models.values()),
        splits=EVERY_SPLIT,
        corpora=corpora(plan.knn.entries if plan.knn else []),
        trials=[f"{RUN}/trials/{slug(name)}.parquet" for name in dict.fromkeys(plan.config.models)],
    output:
        f"{RUN}/preflight.md",
    log:
        f"{RUN}/logs/try_scorers.log",
    benchmark:
        f"{RUN}/timings/try_scorers.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("try_scorers"),
    params:
        judges=settings.judges(plan, plan.benchmarks.values()),
        knn_judges=settings.judges(plan, plan.knn.corpora.values() if plan.knn else []),
        selector=lambda w: "\n".join(each.selector for each in plan.languages.values()),
        backbones=lambda w: plan.knn.bases if plan.knn else [],
        offensive=plan.offensive,
        left_out=[name for names in plan.left_out.values() for name in names],
        further=lambda w: plain([*plan.further_scores, *plan.content_scores]),
        plugins=lambda w: plugin_digests([*plan.further_scores, *plan.content_scores]),
        scorers=settings.scorers(plan),
        version=version("scores"),
    script:
        "../scripts/try_scorers.py"


rule preflight:
    input:
        f"{RUN}/preflight.md",
