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
        call=lambda w: calls.generate(plan, w.model, w.group, w.shard),
        # Not an output: Snakemake would delete it just when it is needed.
        completions=lambda w: f"{RUN}/completions",
    script:
        "../scripts/job.py"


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
        call=lambda w: calls.controls(plan, w.model, w.group, w.shard),
    script:
        "../scripts/job.py"


rule trace_layers:
    input:
        model=f"{RUN}/models/{{model}}.json",
        splits=[f"{RUN}/data/{plan.directions[0][0]}/splits.parquet"],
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
        call=lambda w: calls.trace(plan),
    script:
        "../scripts/job.py"
