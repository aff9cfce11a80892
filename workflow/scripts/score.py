from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.models.snapshots import read_snapshots
    from stylesteer.pipeline.score import write_scores
    from stylesteer.pipeline.specs import ScoreSpec

    started()
    write_scores(
        ScoreSpec.model_validate_json(snakemake.params.spec),
        read_snapshots(snakemake.input.models),
        snakemake.input.judges,
        snakemake.input.outputs,
        snakemake.output[0],
    )
