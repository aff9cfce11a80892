# From a corpus to its splits.


rule prepare_benchmark:
    input:
        sources=lambda w: sources(plan.benchmarks[w.benchmark]),
    output:
        splits=f"{RUN}/data/{{benchmark}}/splits.parquet",
        filters=f"{RUN}/data/{{benchmark}}/filters.json",
    log:
        f"{RUN}/logs/prepare_benchmark/{{benchmark}}.log",
    benchmark:
        f"{RUN}/timings/prepare_benchmark/{{benchmark}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        **resources_of("prepare_benchmark"),
    params:
        call=lambda w: calls.prepare(plan, w.benchmark),
    script:
        "../scripts/job.py"
