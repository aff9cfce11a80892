"""Put a metric into the cache of `evaluate`."""

from stylesteer.pipeline.job import job

with job(snakemake):
    from stylesteer.base.storage import write_json
    from stylesteer.scores.per_sentence.external import EvaluateMetric, evaluate_scores

    metric = EvaluateMetric(**snakemake.params.metric)
    # Some download their own data only when they first compute.
    evaluate_scores(metric, ["The kettle is warm."], [["The kettle is hot."]])
    write_json(snakemake.output[0], "fetched metric", {"path": metric.path})
