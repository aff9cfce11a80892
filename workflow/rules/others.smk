# What other people made: their systems' outputs, and their ratings.


rule write_inputs:
    input:
        splits=EVERY_SPLIT,
    output:
        f"{RUN}/inputs.csv",
    log:
        f"{RUN}/logs/write_inputs.log",
    benchmark:
        f"{RUN}/timings/write_inputs.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        directions=plan.directions,
        sentences=plan.config.sentences.test,
        version=version("tables"),
    script:
        "../scripts/write_inputs.py"


rule import_outputs:
    input:
        splits=EVERY_SPLIT,
        table=imported_table,
    output:
        f"{RUN}/outputs/{{model}}/{{group}}/{{shard}}.parquet",
    log:
        f"{RUN}/logs/import_outputs/{{model}}/{{group}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/import_outputs/{{model}}/{{group}}/{{shard}}.tsv"
    wildcard_constraints:
        group=one_of(plan.imported_groups),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        records=lambda w: plain(settings.records(plan, w.model, w.group, w.shard)),
        version=version("outputs"),
    script:
        "../scripts/import_outputs.py"


rule score_leaderboard:
    input:
        unpack(leaderboard_parts),
    output:
        f"{RUN}/leaderboard/{{benchmark}}.parquet",
    log:
        f"{RUN}/logs/score_leaderboard/{{benchmark}}.log",
    benchmark:
        f"{RUN}/timings/score_leaderboard/{{benchmark}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("score_leaderboard"),
    params:
        published=lambda w: plain(settings.published_records(plan, w.benchmark)),
        systems=lambda w: plain(plan.systems[w.benchmark]),
        ours=plan.targets["leaderboard"].methods,
        cleaning=lambda w: plain(plan.benchmarks[w.benchmark].cleaning),
        further=lambda w: plain(plan.further_scores),
        plugins=lambda w: plugin_digests(plan.further_scores),
        scorers=lambda w: scorers_in(shard_of(w.benchmark)),
        version=version("scores"),
    script:
        "../scripts/score_leaderboard.py"


rule score_rated:
    input:
        unpack(rated_parts),
    output:
        f"{RUN}/rated/{{corpus}}.parquet",
    log:
        f"{RUN}/logs/score_rated/{{corpus}}.log",
    benchmark:
        f"{RUN}/timings/score_rated/{{corpus}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("score_rated"),
    params:
        rated=lambda w: plain(plan.rated_sets[w.corpus]),
        part=plan.config.agreement.model_dump(include={"half", "sentences"}),
        content=lambda w: plain(plan.rated_content),
        scorers=SCORERS.standard,
        dtype=SCORERS.dtype,
        version=version("scores"),
    script:
        "../scripts/score_rated.py"
