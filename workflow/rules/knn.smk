# The style kNN-LM: corpora, trained models, datastores, continuations and the survey.

from stylesteer.pipeline import knn_params as knn_calls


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
        call=lambda w: knn_calls.corpus(plan.knn, w.corpus),
    script:
        "../scripts/job.py"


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
        call=lambda w: call("knn.prepare.write_vocabulary"),
    script:
        "../scripts/job.py"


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
        call=lambda w: knn_calls.train(plan.knn, w.shard, "pretrained"),
        # Not an output: Snakemake would delete it just when it is needed.
        checkpoints=lambda w: f"{KNN}/checkpoints/pretrained.{w.shard}",
    script:
        "../scripts/job.py"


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
        call=lambda w: knn_calls.train(plan.knn, w.shard, "finetuned"),
        checkpoints=lambda w: f"{KNN}/checkpoints/finetuned.{w.shard}",
    script:
        "../scripts/job.py"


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
        call=lambda w: knn_calls.stores(plan.knn, w.shard),
    script:
        "../scripts/job.py"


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
        call=lambda w: knn_calls.evaluate(plan.knn, w.shard, "losses"),
    script:
        "../scripts/job.py"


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
        call=lambda w: knn_calls.evaluate(plan.knn, w.shard, "retrieval"),
    script:
        "../scripts/job.py"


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
        call=lambda w: knn_calls.generate(plan.knn, w.shard),
    script:
        "../scripts/job.py"


rule score_continuations:
    input:
        models=continuation_scorers,
        splits=lambda w: corpora(plan.knn.corpora),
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
        call=lambda w: knn_calls.score(plan.knn, SCORERS),
    script:
        "../scripts/job.py"


use rule continue_prompts as continue_at_weights with:
    output:
        f"{KNN}/curves/{{shard}}.parquet",
    log:
        f"{RUN}/logs/continue_at_weights/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/continue_at_weights/{{shard}}.tsv"
    resources:
        **resources_of("continue_at_weights"),
    params:
        call=lambda w: knn_calls.curves(plan.knn, w.shard),


use rule score_continuations as score_curves with:
    input:
        models=continuation_scorers,
        judges=[f"{KNN}/judges.json"],
        continuations=lambda w: expand(
            rules.continue_at_weights.output,
            shard=[*filter(plan.knn.baselines, plan.knn.shards())],
        ),
    output:
        f"{KNN}/curve_scores.parquet",
    log:
        f"{RUN}/logs/score_curves.log",
    benchmark:
        f"{RUN}/timings/score_curves.tsv"
    resources:
        **resources_of("score_curves"),
    params:
        call=lambda w: knn_calls.score(plan.knn, SCORERS, "curve_scores"),


rule write_survey:
    input:
        continuations=lambda w: expand(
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
        call=lambda w: knn_calls.survey(plan.knn),
        archive=lambda w: f"{KNN}/survey_keys",
    script:
        "../scripts/job.py"
