from stylesteer.pipeline.job import job

with job(snakemake) as started:
    from stylesteer.pipeline.config import Config
    from stylesteer.pipeline.knn.prepare import write_corpus
    from stylesteer.pipeline.knn.specs import CorpusSpec

    started()
    write_corpus(
        CorpusSpec.model_validate_json(snakemake.params.spec),
        Config.model_validate(snakemake.config).data_dir,
        snakemake.params.download_dir,
        snakemake.output[0],
    )
