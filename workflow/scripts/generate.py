from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.config import Jobs
    from stylesteer.pipeline.generate import write_outputs
    from stylesteer.pipeline.specs import GenerateSpec

    started()
    write_outputs(
        GenerateSpec.model_validate_json(snakemake.params.spec),
        dict(snakemake.input.items()),
        # Not a param, since a new batch size must not re-run anything.
        Jobs.model_validate(snakemake.config["jobs"]),
        snakemake.params.saved,
        snakemake.output[0],
    )
