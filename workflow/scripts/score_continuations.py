from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.corpora.stored import Splits
    from stylesteer.models.snapshots import read_snapshots
    from stylesteer.pipeline.knn.score import write_scores
    from stylesteer.pipeline.specs import JudgesSpec

    started()
    write_scores(
        JudgesSpec.model_validate_json(snakemake.params.spec),
        read_snapshots(snakemake.input.models),
        Splits(snakemake.input.corpora),
        snakemake.input.continuations,
        **snakemake.output,
    )
