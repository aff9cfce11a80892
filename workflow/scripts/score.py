"""Score each output of a group of methods."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    import pandas as pd

    from stylesteer.base.storage import read_frame
    from stylesteer.scores.records import open_scorer, score_records, write_scored
    from stylesteer.scores.score import SCORES

    frames, headers = zip(*(read_frame(path, "outputs") for path in inputs["outputs"]), strict=True)
    scorer = open_scorer(snakemake.params.scorers, inputs)
    further = [*map(SCORES.parse, snakemake.params.further)]
    scored = score_records(scorer, pd.concat(frames, ignore_index=True), further)
    header = headers[0] | {"prompts": [e for each in headers for e in each.get("prompts", ())]}
    write_scored(snakemake.output[0], "scores", scored, header, scorer, scorer.judges)
