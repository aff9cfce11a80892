# Downloads. They run where Snakemake does, since compute nodes may be offline.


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
        call=lambda w: download("fetch.pin_model", name=plan.models[w.model]),
        stamp=lambda w: str(folder_stamp(plan.models[w.model])),
    script:
        "../scripts/job.py"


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
        call=lambda w: download("fetch.fetch_source", source=plan.downloads[w.file]),
    script:
        "../scripts/job.py"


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
        call=lambda w: download("fetch.fetch_metric", metric=METRICS[w.scorer]),
    script:
        "../scripts/job.py"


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
    params:
        call=lambda w: download("fetch.restore_models"),
    script:
        "../scripts/job.py"
