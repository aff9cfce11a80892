# From a corpus to its splits.


rule prepare_benchmark:
    input:
        lambda w: sources(plan.benchmarks[w.benchmark]),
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
        spec=lambda w: spec.prepare(plan, w.benchmark),
        download_dir=lambda w: str(plan.download_dir),
    script:
        "../scripts/prepare_benchmark.py"
