"""Gather the figures of all tables that were built with the current settings."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.report.writing import write_metrics

    write_metrics(inputs["summaries"], snakemake.output[0])
