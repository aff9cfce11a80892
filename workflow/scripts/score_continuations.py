from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.knn.score import write_scores
    from stylesteer.pipeline.snapshots import read_snapshots
    from stylesteer.pipeline.specs import JudgesSpec
    from stylesteer.pipeline.splits import Splits

    started()
    write_scores(
        JudgesSpec.model_validate_json(snakemake.params.spec),
        read_snapshots(snakemake.input.models),
        Splits(snakemake.input.corpora),
        snakemake.input.continuations,
        **snakemake.output,
    )
