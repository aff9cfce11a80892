from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.knn.prepare import write_vocabulary

    started()
    write_vocabulary(snakemake.input, snakemake.output[0])
