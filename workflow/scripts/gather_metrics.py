from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.tables import write_metrics

    started()
    write_metrics(snakemake.input, snakemake.output[0])
