# Downloads. They run where Snakemake does, since compute nodes may be offline.


rule fetch_model:
    output:
        f"{RUN}/models/{{model}}.json",
    log:
        f"{RUN}/logs/fetch_model/{{model}}.log",
    benchmark:
        f"{RUN}/timings/fetch_model/{{model}}.tsv"
    localrule: True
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
        file=one_of(plan.downloads),
    localrule: True
    params:
        file=lambda w: plan.downloads[w.file].model_dump_json(),
    script:
        "../scripts/fetch_corpus.py"
