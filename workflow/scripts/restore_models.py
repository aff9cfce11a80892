from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.models.snapshots import restore

    started()
    restore(snakemake.input.models)
