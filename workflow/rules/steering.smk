# The style models: what they learn with the model, k chosen on validation, and their packs.

FIT_RULES = {"statistics": "collect_statistics", "datastores": "build_style_stores"}

for kind in [each for each in plan.artefacts.values() if not (each.uses_encoder or each.trained)]:
    name = FIT_RULES.get(kind.name, f"fit_{kind.name}")
    path = artefact_path(kind, "{model}", "{shard}")

    rule:
        name:
            name
        input:
            model=f"{RUN}/models/{{model}}.json",
            splits=splits,
        output:
            directory(path) if issubclass(kind, FolderArtefact) else path,
        log:
            f"{RUN}/logs/{name}/{{model}}/{{shard}}.log",
        benchmark:
            f"{RUN}/timings/{name}/{{model}}/{{shard}}.tsv"
        conda:
            ENVIRONMENT
        threads: THREADS
        resources:
            **resources_of(name),
        params:
            call=lambda w, kind=kind: calls.fit(plan, kind, w.shard),
        script:
            "../scripts/job.py"


rule train_adapters:
    input:
        unpack(lambda w: learnt(w.model, w.shard, [built_in_methods()["pair-writer"]])),
    output:
        f"{RUN}/adapters/{{model}}/{{shard}}.safetensors",
    log:
        f"{RUN}/logs/train_adapters/{{model}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/train_adapters/{{model}}/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("train_adapters"),
    params:
        call=lambda w: calls.train_adapters(plan, w.shard),
        # Not an output: Snakemake would delete it just when it is needed.
        checkpoints=lambda w: f"{RUN}/checkpoints",
    script:
        "../scripts/job.py"


rule describe_neurons:
    input:
        unpack(lambda w: learnt(w.model, w.shard, [built_in_methods()["zero-source"]])),
    output:
        f"{RUN}/neurons/{{model}}/{{shard}}.safetensors",
    log:
        f"{RUN}/logs/describe_neurons/{{model}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/describe_neurons/{{model}}/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("describe_neurons"),
    params:
        call=lambda w: calls.neurons(plan, w.shard),
    script:
        "../scripts/job.py"


rule choose_k:
    input:
        scores=f"{RUN}/scores/{{model}}/sweep.{{ranking}}/{{shard}}.parquet",
    output:
        f"{RUN}/tuning/{{model}}/{{ranking}}/{{shard}}.json",
    log:
        f"{RUN}/logs/choose_k/{{model}}/{{ranking}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/choose_k/{{model}}/{{ranking}}/{{shard}}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        call=lambda w: call("tuning.write_choice", ranking=w.ranking, by=plan.tuned_by),
    script:
        "../scripts/job.py"


rule export_pack:
    input:
        unpack(pack_parts),
    output:
        f"{RUN}/packs/{{benchmark}}.pack",
    log:
        f"{RUN}/logs/export_pack/{{benchmark}}.log",
    benchmark:
        f"{RUN}/timings/export_pack/{{benchmark}}.tsv"
    wildcard_constraints:
        benchmark=one_of(plan.benchmarks),
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("export_pack"),
    params:
        call=lambda w: calls.export(plan, w.benchmark),
    script:
        "../scripts/job.py"
