"""Get the judges of the kNN-LM's corpora ready, and score each continuation."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    from stylesteer.corpora.stored import Splits
    from stylesteer.knnlm.judging import write_scores
    from stylesteer.scores.judge_fitting import JudgeSpec, write_judges
    from stylesteer.scores.records import open_scorer

    specs = {name: JudgeSpec(**each) for name, each in snakemake.params.judges.items()}
    scorer = open_scorer(snakemake.params.scorers, inputs)
    write_judges(specs, scorer, Splits(inputs["splits"]), snakemake.output.judges)
    write_scores(scorer, inputs["continuations"], snakemake.output.scores)
