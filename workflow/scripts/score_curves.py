"""Score the continuations at each weight, with the judges of `score_continuations`."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.knnlm.judging import write_scores
    from stylesteer.scores.records import open_scorer

    scorer = open_scorer(snakemake.params.scorers, inputs)
    write_scores(scorer, inputs["continuations"], snakemake.output[0])
