# The style models: what they learn with the model, k chosen on validation, and their packs.

from stylesteer.rewriting.built_in import built_in_methods
from stylesteer.steering.components.adapter import AdapterWeights
from stylesteer.steering.components.retrieval import StyleDatastore
from stylesteer.steering.statistics import Statistics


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
        styles=lambda w: settings.styles(
            plan, plan.benchmarks_of(w.shard), Statistics, described=False
        ),
        version=version("statistics"),
    script:
        "../scripts/collect_statistics.py"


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
        styles=lambda w: settings.styles(
            plan, plan.benchmarks_of(w.shard), StyleDatastore, described=False
        ),
        version=version("datastores"),
    script:
        "../scripts/build_style_stores.py"


# What a ranking or a plug-in's component learns.
rule fit_artefact:
    input:
        model=f"{RUN}/models/{{model}}.json",
        splits=splits,
    output:
        f"{RUN}/{{artefact}}/{{model}}/{{shard}}.safetensors",
    log:
        f"{RUN}/logs/fit_artefact/{{artefact}}/{{model}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/fit_artefact/{{artefact}}/{{model}}/{{shard}}.tsv"
    wildcard_constraints:
        artefact=one_of({*plan.artefacts} - {Statistics.name, AdapterWeights.name}),
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("fit_artefact"),
    params:
        styles=lambda w: settings.fitting(plan, w.shard, plan.artefacts[w.artefact]),
        plugins=lambda w: plugin_digests([], inspect.getfile(plan.artefacts[w.artefact])),
        version=version("statistics"),
    script:
        "../scripts/fit_artefact.py"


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
        styles=lambda w: settings.styles(
            plan, plan.benchmarks_of(w.shard), AdapterWeights, Selector
        ),
        generation=lambda w: plain(plan.config_in(w.shard).generation),
        seed=plan.config.seed,
        # Not an output: Snakemake would delete it just when it is needed.
        checkpoints=lambda w: f"{RUN}/checkpoints",
        version=version("adapters"),
    script:
        "../scripts/train_adapters.py"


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
        styles=lambda w: settings.styles(plan, plan.benchmarks_of(w.shard), described=False),
        version=version("neurons"),
    script:
        "../scripts/describe_neurons.py"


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
        by=lambda w: plain(plan.tuned_in(w.shard)),
        plugins=plugin_digests(plan.tuned_by),
        version=version("tuning"),
    script:
        "../scripts/choose_k.py"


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
        styles=lambda w: settings.styles(plan, [w.benchmark], *plan.artefacts.values()),
        scorers=lambda w: scorers_in(shard_of(w.benchmark)),
        checker=lambda w: plan.config_in(shard_of(w.benchmark)).checker,
        settings=lambda w: settings.pack_settings(plan, w.benchmark),
        methods=plan.config.model_dump(mode="json", exclude={"methods": {*plan.imported}})[
            "methods"
        ],
        plugins=plugin_digests([], *map(inspect.getfile, plan.artefacts.values())),
        version=version("packs"),
    script:
        "../scripts/export_pack.py"
