# What methods steer with: activation statistics, k chosen on validation, and datastores.


rule collect_statistics:
    input:
        model=f"{RUN}/models/{{model}}.json",
        splits=splits,
    output:
        f"{RUN}/statistics/{{model}}/{{shard}}.safetensors",
    log:
        f"{RUN}/logs/collect_statistics/{{model}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/collect_statistics/{{model}}/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("collect_statistics"),
    params:
        spec=lambda w: spec.statistics(plan, w.shard),
    script:
        "../scripts/collect_statistics.py"


rule choose_k:
    input:
        f"{RUN}/scores/{{model}}/sweep.{{selector}}/{{shard}}.parquet",
    output:
        f"{RUN}/tuning/{{model}}/{{selector}}/{{shard}}.json",
    log:
        f"{RUN}/logs/choose_k/{{model}}/{{selector}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/choose_k/{{model}}/{{selector}}/{{shard}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        spec=lambda w: spec.choose(plan),
    script:
        "../scripts/choose_k.py"


rule build_style_stores:
    input:
        model=f"{RUN}/models/{{model}}.json",
        splits=splits,
    output:
        directory(f"{RUN}/datastores/{{model}}/{{shard}}"),
    log:
        f"{RUN}/logs/build_style_stores/{{model}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/build_style_stores/{{model}}/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("build_style_stores"),
    params:
        spec=lambda w: spec.style_stores(plan, w.shard),
    script:
        "../scripts/build_style_stores.py"
