# The style kNN-LM: corpora, trained models, datastores, continuations and the survey.

from stylesteer.pipeline.knn import params as knn_spec


rule prepare_corpus:
    input:
        lambda w: sources(plan.knn.entries[w.corpus]),
    output:
        f"{KNN}/data/{{corpus}}.parquet",
    log:
        f"{RUN}/logs/prepare_corpus/{{corpus}}.log",
    benchmark:
        f"{RUN}/timings/prepare_corpus/{{corpus}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        **resources_of("prepare_corpus"),
    params:
        spec=lambda w: knn_spec.corpus(plan, w.corpus),
        download_dir=lambda w: str(plan.download_dir),
    script:
        "../scripts/prepare_corpus.py"


rule build_vocabulary:
    input:
        lambda w: corpora(plan.knn.entries),
    output:
        f"{KNN}/vocabulary.json",
    log:
        f"{RUN}/logs/build_vocabulary.log",
    benchmark:
        f"{RUN}/timings/build_vocabulary.tsv"
    conda:
        ENVIRONMENT
    resources:
        **resources_of("build_vocabulary"),
    params:
        code=lambda w: knn_spec.vocabulary(),
    script:
        "../scripts/build_vocabulary.py"


rule pretrain:
    input:
        base=base,
        vocabulary=lambda w: [] if base(w) else [f"{KNN}/vocabulary.json"],
        corpora=lambda w: corpora([plan.knn.pretraining.name]),
    output:
        directory(f"{KNN}/pretrained/{{shard}}"),
    log:
        f"{RUN}/logs/pretrain/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/pretrain/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("pretrain"),
    params:
        spec=lambda w: knn_spec.train(plan, w.shard, "pretrained"),
        # Not an output: Snakemake would delete it just when it is needed.
        workshop=lambda w: f"{KNN}/checkpoints/pretrained.{w.shard}",
    script:
        "../scripts/train.py"


rule finetune:
    input:
        base=base,
        parents=lambda w: [parents(w)],
        corpora=lambda w: corpora(plan.knn.corpora_of(w.shard)),
    output:
        directory(f"{KNN}/finetuned/{{shard}}"),
    log:
        f"{RUN}/logs/finetune/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/finetune/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("finetune"),
    params:
        spec=lambda w: knn_spec.train(plan, w.shard, "finetuned"),
        workshop=lambda w: f"{KNN}/checkpoints/finetuned.{w.shard}",
    script:
        "../scripts/train.py"


rule build_datastores:
    input:
        unpack(finetuned),
    output:
        directory(f"{KNN}/datastores/{{shard}}"),
    log:
        f"{RUN}/logs/build_datastores/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/build_datastores/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("build_datastores"),
    params:
        spec=lambda w: knn_spec.stores(plan, w.shard),
    script:
        "../scripts/build_datastores.py"


rule evaluate_models:
    input:
        unpack(finetuned),
        parents=parents,
        pretraining=lambda w: corpora([plan.knn.pretraining.name]),
    output:
        f"{KNN}/losses/{{shard}}.parquet",
    log:
        f"{RUN}/logs/evaluate_models/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/evaluate_models/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("evaluate_models"),
    params:
        spec=lambda w: knn_spec.evaluate(plan, w.shard),
    script:
        "../scripts/evaluate_models.py"


rule evaluate_datastores:
    input:
        unpack(finetuned),
        stores=f"{KNN}/datastores/{{shard}}",
    output:
        f"{KNN}/retrieval/{{shard}}.parquet",
    log:
        f"{RUN}/logs/evaluate_datastores/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/evaluate_datastores/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("evaluate_datastores"),
    params:
        spec=lambda w: knn_spec.evaluate(plan, w.shard),
    script:
        "../scripts/evaluate_datastores.py"


rule continue_prompts:
    input:
        unpack(finetuned),
        stores=f"{KNN}/datastores/{{shard}}",
    output:
        f"{KNN}/continuations/{{shard}}.parquet",
    log:
        f"{RUN}/logs/continue_prompts/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/continue_prompts/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("continue_prompts"),
    params:
        spec=lambda w: knn_spec.generate(plan, w.shard),
    script:
        "../scripts/continue_prompts.py"


rule score_continuations:
    input:
        models=lambda w: snapshots(plan.config.scorers.perplexity, *plan.knn.classifiers),
        corpora=lambda w: corpora(plan.knn.corpora),
        continuations=lambda w: expand(rules.continue_prompts.output, shard=plan.knn.shards()),
    output:
        judges=f"{KNN}/judges.json",
        scores=f"{KNN}/scores.parquet",
    log:
        f"{RUN}/logs/score_continuations.log",
    benchmark:
        f"{RUN}/timings/score_continuations.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("score_continuations"),
    params:
        spec=lambda w: knn_spec.judges(plan),
        code=lambda w: knn_spec.score(),
    script:
        "../scripts/score_continuations.py"


rule write_survey:
    input:
        lambda w: expand(
            rules.continue_prompts.output,
            shard=plan.knn.shards(plan.knn.settings.backbones[0].name),
        ),
    output:
        pages=directory(f"{RUN}/survey"),
        key=f"{KNN}/survey_key.parquet",
    log:
        f"{RUN}/logs/write_survey.log",
    benchmark:
        f"{RUN}/timings/write_survey.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        spec=lambda w: knn_spec.survey(plan),
        archive=lambda w: f"{KNN}/survey_keys",
    script:
        "../scripts/write_survey.py"
