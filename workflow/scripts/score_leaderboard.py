"""Score our outputs and the published ones of a benchmark, all cleaned in the same way."""

from stylesteer.pipeline.job import corpus_locator, job

with job(snakemake) as inputs:
    import pandas as pd

    from stylesteer.base.storage import read_frame
    from stylesteer.corpora.benchmark import Cleaning
    from stylesteer.corpora.stored import Splits
    from stylesteer.corpora.systems import Systems, read_systems
    from stylesteer.report.leaderboard_records import bleu_checks, leaderboard_records
    from stylesteer.rewriting.records import RecordsSpec
    from stylesteer.scores.records import open_scorer, score_records, write_scored
    from stylesteer.scores.score import SCORES

    params, name = snakemake.params, snakemake.wildcards.benchmark
    systems, splits = Systems(**params.systems), Splits(inputs["splits"])
    tables = read_systems(systems, corpus_locator(snakemake.config))
    ours = pd.concat(read_frame(path, "outputs")[0] for path in inputs["outputs"])
    ours = ours[(ours["benchmark"] == name) & ours["method"].isin(params.ours)]
    spec, cleaning = RecordsSpec(**params.published), Cleaning(**params.cleaning)
    records = leaderboard_records(spec, ours, tables, bool(systems.references), cleaning, splits)

    scorer = open_scorer(params.scorers, inputs)
    scored = score_records(scorer, records, [*map(SCORES.parse, params.further)])
    published = {"credit": systems.credit, "bleu": [*bleu_checks(systems, tables)]}
    header = {"benchmark": name, "published": published}
    write_scored(snakemake.output[0], "scores", scored, header, scorer, {name: scorer.judges[name]})
