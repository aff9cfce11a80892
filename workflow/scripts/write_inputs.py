"""List the test sentences, for someone else's system to rewrite."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    import pandas as pd

    from stylesteer.base.storage import write_text
    from stylesteer.corpora.stored import Splits
    from stylesteer.report.formats import to_csv

    splits = Splits(inputs["splits"])
    rows = [
        (benchmark, source, target, text)
        for benchmark, source, target in snakemake.params.directions
        for text in splits.texts(benchmark, "test", source, snakemake.params.sentences)
    ]
    frame = pd.DataFrame(rows, columns=["benchmark", "source", "target", "input"])
    write_text(snakemake.output[0], to_csv(frame))
