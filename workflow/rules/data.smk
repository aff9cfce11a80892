# From a corpus to its splits.


rule prepare_benchmark:
    input:
        lambda w: [str(plan.locate(file)) for file in plan.benchmarks[w.benchmark].files()],
    output:
        splits=f"{RUN}/data/{{benchmark}}/splits.parquet",
        filters=f"{RUN}/data/{{benchmark}}/filters.json",
    log:
        f"{RUN}/logs/prepare_benchmark/{{benchmark}}.log",
    benchmark:
        f"{RUN}/timings/prepare_benchmark/{{benchmark}}.tsv"
    # Hub datasets are downloaded as they are read.
    localrule: True
    params:
        spec=lambda w: spec.prepare(plan, w.benchmark),
        download_dir=lambda w: str(plan.download_dir),
    script:
        "../scripts/prepare_benchmark.py"
