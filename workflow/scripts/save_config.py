from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.base.storage import write_text

    started()
    write_text(snakemake.output[0], snakemake.params.text)
