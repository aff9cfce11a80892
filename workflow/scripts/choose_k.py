from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.specs import ChooseSpec
    from stylesteer.pipeline.tuning import write_choice

    started()
    write_choice(
        ChooseSpec.model_validate_json(snakemake.params.spec),
        snakemake.wildcards.selector,
        snakemake.input[0],
        snakemake.output[0],
    )
