from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.fetching.metrics import download_metric
    from stylesteer.pipeline.config import EvaluateMetric

    started()
    download_metric(
        EvaluateMetric.model_validate_json(snakemake.params.metric), snakemake.output[0]
    )
