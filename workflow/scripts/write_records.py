"""Gather one method's scored records from the files of its group."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    import pandas as pd

    from stylesteer.base.storage import read_frame, write_frame

    frames, headers = zip(*(read_frame(path, "scores") for path in inputs["scores"]), strict=True)
    records = pd.concat([each for each in frames if len(each)] or frames)
    own = records[records["method"] == snakemake.wildcards.method]
    write_frame(snakemake.output[0], "scores", own, headers[0])
