from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.specs import TableSpec
    from stylesteer.pipeline.tables import write_table

    started()
    write_table(
        TableSpec.model_validate_json(snakemake.params.spec),
        dict(snakemake.input.items()),
        dict(snakemake.output.items()),
    )
