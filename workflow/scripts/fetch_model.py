from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.models.snapshots import pin

    started()
    pin(snakemake.params.name, snakemake.output[0])
