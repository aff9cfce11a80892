from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.snapshots import restore

    started()
    restore(snakemake.input.models)
