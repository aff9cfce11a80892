# A trial of everything that a run needs, in minutes.

EVERY_SPLIT = [f"{RUN}/data/{name}/splits.parquet" for name in plan.benchmarks]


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
        call=lambda w: calls.try_model(plan, w.model),
    script:
        "../scripts/job.py"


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
        call=lambda w: calls.try_scorers(plan),
    script:
        "../scripts/job.py"


rule preflight:
    input:
        rules.try_scorers.output,
