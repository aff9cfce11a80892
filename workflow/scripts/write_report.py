"""Put a run's tables, figures and outputs on one page."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from pathlib import Path

    import pandas as pd
    import yaml

    from stylesteer.base.storage import read_frame, read_header, write_text
    from stylesteer.report.effects import effects
    from stylesteer.report.page import render
    from stylesteer.scores.summary import SENTENCE, first_seed

    params = snakemake.params
    headers = [read_header(path, "table summary") for path in inputs["summaries"]]
    tables = {header["name"]: header["table"] for header in headers}
    records, gains = pd.DataFrame(columns=SENTENCE), None
    if frames := [read_frame(path, "scores")[0] for path in inputs["scores"]]:
        scores = pd.concat(frames, ignore_index=True)
        records, gains = first_seed(scores), effects(scores, params.seed, params.methods["own"])
    provenance = yaml.safe_load(Path(snakemake.input.provenance).read_bytes())
    run, figures = snakemake.config["run"], inputs["figures"]
    page = render(run, tables, figures, records, params.offensive, gains, provenance)
    write_text(snakemake.output[0], page)
