# Judges, and the scores of each output.


rule prepare_judges:
    input:
        models=lambda w: snapshots(
            *plan.config_in(w.shard).scorers.calibrated.values(), *judge_models([w.shard])
        ),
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
        judges=lambda w: settings.judges(
            plan, map(plan.benchmarks.get, plan.benchmarks_of(w.shard))
        ),
        scorers=lambda w: plan.config_in(w.shard).scorers.calibrated,
        version=version("judges"),
    script:
        "../scripts/prepare_judges.py"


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
        further=lambda w: plain(plan.further_scores_of(w.group)),
        plugins=lambda w: plugin_digests(plan.further_scores_of(w.group)),
        scorers=lambda w: scorers_in(w.shard),
        version=version("scores"),
    script:
        "../scripts/score.py"


rule measure:
    input:
        models=lambda w: scorer_models(plan.shards(), plan.measures_of(w.table)[w.scorer]),
        metrics=lambda w: metrics(w.scorer),
        judges=[f"{RUN}/judges/{shard}.json" for shard in plan.shards()],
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
        score=lambda w: plain(plan.measures_of(w.table)[w.scorer]),
        plugins=lambda w: plugin_digests(plan.measures_of(w.table)[w.scorer]),
        scorers=settings.scorers(plan),
        version=version("scores"),
    script:
        "../scripts/measure.py"


# One method's scored records, for a rule or a notebook of your own.
rule write_records:
    input:
        scores=method_scores,
    output:
        f"{RUN}/records/{{model}}/{{method}}.parquet",
    log:
        f"{RUN}/logs/write_records/{{model}}/{{method}}.log",
    benchmark:
        f"{RUN}/timings/write_records/{{model}}/{{method}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        version=version("tables"),
    script:
        "../scripts/write_records.py"
