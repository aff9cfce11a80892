"""Write a page for each rater, and apart from them the key."""

from stylesteer.pipeline.job import job

with job(snakemake) as inputs:
    import pandas as pd

    from stylesteer.base.storage import read_frame
    from stylesteer.knnlm.settings import Survey
    from stylesteer.report.survey_pages import write_survey

    params, out = snakemake.params, snakemake.output
    records = pd.concat(read_frame(path, "continuations")[0] for path in inputs["continuations"])
    shown = params.descriptions, params.offensive
    write_survey(records, Survey(**params.survey), *shown, params.seed, out.pages, out.key)
