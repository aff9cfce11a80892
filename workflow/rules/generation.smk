# Outputs of a group of methods, on the test sentences or, for a sweep, on validation.


rule generate:
    input:
        unpack(lambda w: learnt(w.model, w.shard, plan.methods_of(w.group).values())),
    output:
        f"{RUN}/outputs/{{model}}/{{group}}/{{shard}}.parquet",
    log:
        f"{RUN}/logs/generate/{{model}}/{{group}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/generate/{{model}}/{{group}}/{{shard}}.tsv"
    wildcard_constraints:
        group=one_of({*plan.groups, *plan.sweeps} - {*plan.control_groups, *plan.imported}),
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("generate"),
    params:
        records=lambda w: plain(settings.records(plan, w.model, w.group, w.shard)),
        styles=lambda w: settings.styles(plan, plan.benchmarks_of(w.shard), *learnt_in_job(w.group)),
        generation=lambda w: plain(plan.config_in(w.shard).generation),
        plugins=lambda w: plugin_digests(plan.methods_of(w.group)),
        # Not an output: Snakemake would delete it just when it is needed.
        completions=lambda w: f"{RUN}/completions",
        version=version("outputs"),
    script:
        "../scripts/generate.py"


rule write_controls:
    input:
        splits=splits,
    output:
        f"{RUN}/outputs/{{model}}/{{group}}/{{shard}}.parquet",
    log:
        f"{RUN}/logs/write_controls/{{model}}/{{group}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/write_controls/{{model}}/{{group}}/{{shard}}.tsv"
    wildcard_constraints:
        group=one_of(plan.control_groups),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        records=lambda w: plain(settings.records(plan, w.model, w.group, w.shard)),
        version=version("outputs"),
    script:
        "../scripts/write_controls.py"


rule trace_layers:
    input:
        model=f"{RUN}/models/{{model}}.json",
        splits=f"{RUN}/data/{FIRST.name}/splits.parquet",
    output:
        f"{RUN}/traces/{{model}}.json",
    log:
        f"{RUN}/logs/trace_layers/{{model}}.log",
    benchmark:
        f"{RUN}/timings/trace_layers/{{model}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("trace_layers"),
    params:
        direction=FIRST.directions[0],
        words=lambda w: [FIRST.describe(style) for style in FIRST.directions[0][1:]],
        generation=plain(plan.config_of(FIRST).generation),
        version=version("traces"),
    script:
        "../scripts/trace_layers.py"
