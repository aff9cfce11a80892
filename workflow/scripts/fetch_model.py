"""Download a model, and note which revision the run uses."""

from stylesteer.pipeline.job import job

with job(snakemake):
    from dataclasses import asdict

    from stylesteer.base.storage import write_json
    from stylesteer.models.hub import fetch

    write_json(
        snakemake.output[0], "model snapshot", asdict(fetch(snakemake.params.name, recheck=True))
    )
