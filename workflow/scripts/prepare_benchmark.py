from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.config import Config
    from stylesteer.pipeline.prepare import write_splits
    from stylesteer.pipeline.specs import PrepareSpec

    started()
    write_splits(
        PrepareSpec.model_validate_json(snakemake.params.spec),
        # Not a param: the paths of the inputs already say when it matters.
        Config.model_validate(snakemake.config).data_dir,
        snakemake.params.download_dir,
        **snakemake.output,
    )
