from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.knn.specs import SurveySpec
    from stylesteer.pipeline.knn.survey import write_survey

    started()
    write_survey(
        SurveySpec.model_validate_json(snakemake.params.spec),
        snakemake.input,
        archive=snakemake.params.archive,
        **snakemake.output,
    )
