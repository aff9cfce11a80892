# The style kNN-LM: corpora, trained networks, datastores, continuations and the survey.


rule prepare_corpus:
    input:
        sources=lambda w: sources(plan.knn.entries[w.corpus]),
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
        corpus=lambda w: plain(settings.bare_corpus(plan.knn.entries[w.corpus])),
        sample=lambda w: settings.sample_digests(plan.knn.entries[w.corpus]),
        for_pretraining=lambda w: w.corpus == plan.knn.pretraining.name,
        seed=plan.config.seed,
        version=version("knn_corpora"),
    script:
        "../scripts/prepare_corpus.py"


rule build_vocabulary:
    input:
        corpora=lambda w: corpora(plan.knn.entries),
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
        version=version("knn_corpora"),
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
        variants=lambda w: settings.variants(plan, w.shard, "pretraining", "validation"),
        # Not an output: Snakemake would delete it just when it is needed.
        checkpoints=lambda w: f"{KNN}/checkpoints/pretrained.{w.shard}",
        version=version("knn_training"),
    script:
        "../scripts/pretrain.py"


rule finetune:
    input:
        base=base,
        parents=parents,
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
        variants=lambda w: settings.variants(plan, w.shard, "train", "validation"),
        checkpoints=lambda w: f"{KNN}/checkpoints/finetuned.{w.shard}",
        version=version("knn_training"),
    script:
        "../scripts/finetune.py"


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
        variants=lambda w: settings.variants(
            plan, w.shard, "train", "validation", search=plan.knn.settings.search
        ),
        version=version("knn_datastores"),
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
        variants=lambda w: settings.variants(plan, w.shard, "test"),
        version=version("knn_evaluation"),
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
        variants=lambda w: settings.variants(plan, w.shard, "test"),
        version=version("knn_evaluation"),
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
        variants=lambda w: settings.variants(plan, w.shard, continuations=plan.knn.without_curve),
        version=version("knn_continuations"),
    script:
        "../scripts/continue_prompts.py"


rule continue_at_weights:
    input:
        unpack(finetuned),
        stores=f"{KNN}/datastores/{{shard}}",
    output:
        f"{KNN}/curves/{{shard}}.parquet",
    log:
        f"{RUN}/logs/continue_at_weights/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/continue_at_weights/{{shard}}.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("continue_at_weights"),
    params:
        variants=lambda w: settings.variants(
            plan,
            w.shard,
            continuations=plan.knn.settings.continuations,
            variants=plan.knn.baselines(w.shard),
        ),
        version=version("knn_continuations"),
    script:
        "../scripts/continue_at_weights.py"


rule score_continuations:
    input:
        models=continuation_scorers,
        splits=lambda w: corpora(plan.knn.corpora),
        continuations=lambda w: by_shard("continuations", plan.knn.shards()),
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
        judges=lambda w: settings.judges(plan, plan.knn.corpora.values()),
        scorers=SCORERS.calibrated,
        judges_version=version("judges"),
        version=version("knn_scores"),
    script:
        "../scripts/score_continuations.py"


rule score_curves:
    input:
        models=continuation_scorers,
        judges=f"{KNN}/judges.json",
        continuations=lambda w: by_shard("curves", filter(plan.knn.baselines, plan.knn.shards())),
    output:
        f"{KNN}/curve_scores.parquet",
    log:
        f"{RUN}/logs/score_curves.log",
    benchmark:
        f"{RUN}/timings/score_curves.tsv"
    conda:
        ENVIRONMENT
    threads: THREADS
    resources:
        **resources_of("score_curves"),
    params:
        scorers=SCORERS.calibrated,
        version=version("knn_scores"),
    script:
        "../scripts/score_curves.py"


rule write_survey:
    input:
        continuations=lambda w: by_shard(
            "continuations", plan.knn.shards(plan.knn.settings.backbones[0].name)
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
        survey=lambda w: plan.knn.settings.survey.model_dump(exclude={"answers"}),
        descriptions=lambda w: plan.knn.descriptions,
        offensive=lambda w: any(each.offensive for each in plan.knn.corpora.values()),
        seed=plan.config.seed,
        version=version("survey"),
    script:
        "../scripts/write_survey.py"
