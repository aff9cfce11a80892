# Judges, and the scores of each output.

SCORERS = plan.config.scorers


rule prepare_judges:
    input:
        models=lambda w: snapshots(SCORERS.perplexity, *classifiers(w.shard)),
        splits=splits,
    output:
        f"{RUN}/judges/{{shard}}.json",
    log:
        f"{RUN}/logs/prepare_judges/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/prepare_judges/{{shard}}.tsv"
    threads: THREADS
    params:
        spec=lambda w: spec.judges(plan, w.shard),
    script:
        "../scripts/prepare_judges.py"


rule score:
    input:
        models=lambda w: snapshots(SCORERS.similarity, SCORERS.perplexity, *classifiers(w.shard)),
        judges=f"{RUN}/judges/{{shard}}.json",
        outputs=lambda w: [
            f"{RUN}/outputs/{w.model}/{w.group}/{shard}.parquet"
            for shard in plan.shards(w.shard, fine=True)
        ],
    output:
        f"{RUN}/scores/{{model}}/{{group}}/{{shard}}.parquet",
    log:
        f"{RUN}/logs/score/{{model}}/{{group}}/{{shard}}.log",
    benchmark:
        f"{RUN}/timings/score/{{model}}/{{group}}/{{shard}}.tsv"
    threads: THREADS
    params:
        spec=lambda w: spec.score(plan),
    script:
        "../scripts/score.py"
