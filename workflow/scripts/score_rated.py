"""Score the rewrites of a set that people have rated."""

from stylesteer.pipeline.job import corpus_locator, job

with job(snakemake) as inputs:
    from stylesteer.corpora.ratings import RatedSet, read_rated
    from stylesteer.scores.records import open_scorer, write_scored
    from stylesteer.scores.score import SCORES

    params = snakemake.params
    entry, half, count = RatedSet(**params.rated), params.part["half"], params.part["sentences"]
    records = read_rated(entry, corpus_locator(snakemake.config), half, count)
    records = records.assign(benchmark=entry.name, stop="eos", flagged=False)
    # These sets have no human rewrites, so BLEU and chrF are against the source.
    records["references"] = [[text] for text in records["input"]]

    scorer = open_scorer(params.scorers, inputs)
    judges = {name: each for name, each in scorer.judges.items() if name == entry.benchmark}
    own = entry.model_dump(include={"opposite"}, exclude_none=True) | {"dtype": params.dtype}
    scorer.judges = {entry.name: judges.get(entry.benchmark, {}) | own}
    names = ["meaning", *params.content, "bleu", "chrf", *["joint", "faithful"] * bool(judges)]
    scored = scorer.score(records, map(SCORES.parse, names))
    header = entry.model_dump(include={"name", "corpus", "credit", "benchmark"}) | {"half": half}
    write_scored(snakemake.output[0], "rated scores", scored, header, scorer, judges)
