# Downloads. They run where Snakemake does, since compute nodes may be offline. They have no result
# version: fetching again might bring other files.


rule fetch_model:
    output:
        f"{RUN}/models/{{model}}.json",
    log:
        f"{RUN}/logs/fetch_model/{{model}}.log",
    benchmark:
        f"{RUN}/timings/fetch_model/{{model}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        name=lambda w: plan.models[w.model],
        folder_digest=lambda w: folder_stamp(plan.models[w.model]),
    script:
        "../scripts/fetch_model.py"


rule fetch_corpus:
    output:
        f"{RUN}/downloads/{{file}}",
    log:
        f"{RUN}/logs/fetch_corpus/{{file}}.log",
    benchmark:
        f"{RUN}/timings/fetch_corpus/{{file}}.tsv"
    wildcard_constraints:
        file=one_of(plan.downloads),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        source=lambda w: plain(plan.downloads[w.file]),
    script:
        "../scripts/fetch_corpus.py"


rule fetch_metric:
    output:
        f"{RUN}/downloads/metrics/{{scorer}}.json",
    log:
        f"{RUN}/logs/fetch_metric/{{scorer}}.log",
    benchmark:
        f"{RUN}/timings/fetch_metric/{{scorer}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        metric=lambda w: plain(METRICS[w.scorer]),
    script:
        "../scripts/fetch_metric.py"


# With no output, it runs whenever it is asked for.
rule fetch:
    input:
        [f"{RUN}/downloads/{path}" for path in plan.downloads_of(plan.default_targets)],
        metrics(*METRICS),
        models=snapshots(*plan.usual_models.values()),
    log:
        f"{RUN}/logs/fetch.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/fetch.py"
