from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.preflight.scorers import try_scorers
    from stylesteer.pipeline.specs import PreflightSpec

    started()
    try_scorers(
        PreflightSpec.model_validate_json(snakemake.params.spec),
        dict(snakemake.input.items()),
        snakemake.output[0],
    )
