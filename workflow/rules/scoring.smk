# Judges, and the scores of each output.

SCORERS = plan.config.scorers


rule prepare_judges:
    input:
        models=lambda w: snapshots(SCORERS.perplexity, *classifiers(w.shard)),
        splits=splits,
    output:
        f"{RUN}/judges/{{shard}}.json",
    log:
        f"{RUN}/logs/prepare_judges/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/prepare_judges/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("prepare_judges"),
    params:
        spec=lambda w: spec.judges(plan, w.shard),
    script:
        "../scripts/prepare_judges.py"


rule score:
    input:
        models=lambda w: snapshots(SCORERS.similarity, SCORERS.perplexity, *classifiers(w.shard)),
        judges=f"{RUN}/judges/{{shard}}.json",
        outputs=lambda w: [
            f"{RUN}/outputs/{w.model}/{w.group}/{shard}.parquet"
            for shard in plan.shards(w.shard, fine=True)
        ],
    output:
        f"{RUN}/scores/{{model}}/{{group}}/{{shard}}.parquet",
    log:
        f"{RUN}/logs/score/{{model}}/{{group}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/score/{{model}}/{{group}}/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("score"),
    params:
        spec=lambda w: spec.score(plan),
    script:
        "../scripts/score.py"


rule measure:
    input:
        models=scorer_model,
        metrics=lambda w: metrics(plan.measures_of(w.table)[w.scorer]),
        outputs=lambda w: [
            f"{RUN}/outputs/{plan.model_of(w.table)}/{group}/{shard}.parquet"
            for group in plan.groups_of(w.table)
            for shard in plan.shards(fine=True)
        ],
    output:
        f"{RUN}/measures/{{table}}/{{scorer}}.parquet",
    log:
        f"{RUN}/logs/measure/{{table}}/{{scorer}}.log",
    benchmark:
        f"{RUN}/timings/measure/{{table}}/{{scorer}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("measure"),
    params:
        spec=lambda w: spec.measure(plan, w.table, w.scorer),
    script:
        "../scripts/measure.py"
