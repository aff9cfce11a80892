"""Compute one further score of a table's outputs. Adding one leaves the others as they are."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    import pandas as pd

    from stylesteer.base.storage import read_frame, write_frame
    from stylesteer.scores.records import by_language, open_scorers
    from stylesteer.scores.score import SCORES
    from stylesteer.scores.summary import SENTENCE

    score = SCORES.parse(snakemake.params.score)
    scorers = open_scorers(snakemake.params.scorers, inputs)
    frames = (read_frame(path, "scores")[0] for path in inputs["scores"])
    records = pd.concat([each for each in frames if len(each)], ignore_index=True)
    parts = by_language(scorers, records)
    values = pd.concat(score.values(scorer.score(rows, [score])) for scorer, rows in parts)
    measured = records[SENTENCE].assign(name=score.label, value=values)
    header = {"other_models": [parts[0][0].snapshot(name).identity for name in score.all_models]}
    write_frame(snakemake.output[0], "measure", measured, header)
