"""Download what the Hub's cache has lost of each model, at the same commit."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from pathlib import Path

    from stylesteer.models.hub import fetch
    from stylesteer.models.snapshots import read_snapshots

    for snapshot in read_snapshots(inputs["models"]).values():
        if not Path(snapshot.name).is_dir():
            fetch(snapshot.name, snapshot.revision)
