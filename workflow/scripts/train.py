from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.knn.specs import UnitsSpec
    from stylesteer.pipeline.knn.train import Job, write_models

    started()
    spec = UnitsSpec.model_validate_json(snakemake.params.spec)
    paths = {name: list(each) for name, each in snakemake.input.items()}
    write_models(Job(spec=spec, workshop=snakemake.params.workshop, **paths), snakemake.output[0])
