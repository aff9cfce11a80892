# Downloads. They run where Snakemake does, since compute nodes may be offline.

from stylesteer.corpora.sources import Dataset, File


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
        stamp=lambda w: str(folder_stamp(plan.models[w.model])),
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
        file=downloads_of(File),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        source=lambda w: plan.downloads[w.file].model_dump_json(),
    script:
        "../scripts/fetch_corpus.py"


rule fetch_dataset:
    output:
        f"{RUN}/downloads/{{file}}",
    log:
        f"{RUN}/logs/fetch_dataset/{{file}}.log",
    benchmark:
        f"{RUN}/timings/fetch_dataset/{{file}}.tsv"
    wildcard_constraints:
        file=downloads_of(Dataset),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        source=lambda w: plan.downloads[w.file].model_dump_json(),
    script:
        "../scripts/fetch_dataset.py"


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
        metric=lambda w: spec.metric(plan, w.scorer),
    script:
        "../scripts/fetch_metric.py"


# With no output, it runs whenever it is asked for.
rule fetch:
    input:
        [f"{RUN}/downloads/{path}" for path in plan.downloads],
        metrics(*plan.config.scorers.evaluate),
        models=snapshots(*plan.models.values()),
    log:
        f"{RUN}/logs/fetch.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/restore_models.py"
