from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.corpora.stored import Splits
    from stylesteer.pipeline.controls import write_controls
    from stylesteer.pipeline.specs import GenerateSpec

    started()
    write_controls(
        GenerateSpec.model_validate_json(snakemake.params.spec),
        Splits(snakemake.input.splits),
        snakemake.output[0],
    )
