# What other people made: their systems' outputs, and their ratings.


rule write_inputs:
    input:
        splits=[f"{RUN}/data/{name}/splits.parquet" for name in plan.benchmarks],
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
        call=lambda w: calls.inputs(plan),
    script:
        "../scripts/job.py"


rule import_outputs:
    input:
        splits=rules.write_inputs.input.splits,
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
        call=lambda w: calls.imported(plan, w.model, w.group, w.shard),
    script:
        "../scripts/job.py"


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
        call=lambda w: calls.leaderboard(plan, w.benchmark),
    script:
        "../scripts/job.py"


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
        call=lambda w: calls.rated(plan, w.corpus),
    script:
        "../scripts/job.py"
