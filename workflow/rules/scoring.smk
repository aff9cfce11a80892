# Judges, and the scores of each output.


rule prepare_judges:
    input:
        models=lambda w: snapshots(SCORERS.perplexity, *judge_models([w.shard])),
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
        call=lambda w: calls.judges(plan, w.shard),
    script:
        "../scripts/job.py"


rule score:
    input:
        models=lambda w: scorer_models([w.shard], *plan.further_scores_of(w.group)),
        metrics=lambda w: metrics(*(each.label for each in plan.further_scores_of(w.group))),
        judges=f"{RUN}/judges/{{shard}}.json",
        outputs=lambda w: outputs_of(w.model, [w.group], w.shard),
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
        call=lambda w: calls.score(plan, w.group),
    script:
        "../scripts/job.py"


rule measure:
    input:
        models=lambda w: scorer_models(plan.shards(), plan.measures_of(w.table)[w.scorer]),
        metrics=lambda w: metrics(w.scorer),
        judges=expand(rules.prepare_judges.output, shard=plan.shards()),
        scores=lambda w: scores_of(plan.models_of(w.table), plan.groups_of(w.table)),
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
        call=lambda w: calls.measure(plan, w.table, w.scorer),
    script:
        "../scripts/job.py"
