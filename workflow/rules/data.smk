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
        benchmark=lambda w: plain(settings.bare_benchmark(plan.benchmarks[w.benchmark])),
        sample=lambda w: settings.sample_digests(plan.benchmarks[w.benchmark]),
        seed=plan.config.seed,
        version=version("splits"),
    script:
        "../scripts/prepare_benchmark.py"
