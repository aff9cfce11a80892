from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.config import EvaluateMetric
    from stylesteer.pipeline.fetch import download_metric

    started()
    download_metric(
        EvaluateMetric.model_validate_json(snakemake.params.metric), snakemake.output[0]
    )
